//! A server with no window and no GPU: requests come in, changes go out, and a walker is stepped at a fixed rate.

use std::time::Duration;

use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use bevy_daiku::prelude::*;
use daiku::Command;

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))), DaikuPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (report, finish))
        .run()
}

fn setup(mut commands: Commands, mut requests: MessageWriter<Request>) {
    commands.spawn(Building::default());
    let mut input = WalkInput::default();
    input.velocity = vec3(0.0, 0.0, -3.0);
    let player = commands.spawn((Walker::at(vec3(3.0, 0.0, 2.0)), input, BuildHistory::default())).id();

    // A real server would read these from the network: a `Command` is serialisable.
    let wall = Piece::wall([0, 0, 0], Side::NegZ);
    let doorway = Opening::new(Shape::rect(1.2, 2.2), [3.0, 1.1, 0.0]);
    let commands =
        [Command::Place(wall), Command::Place(wall), Command::Cut { piece: wall.site.into(), opening: doorway }];
    requests.write_batch(commands.map(|command| Request::apply(player, command)));
}

fn report(mut changed: MessageReader<BuildingChanged>, mut refused: MessageReader<Refused>) {
    for BuildingChanged { changes, .. } in changed.read() {
        println!("changed: {} pieces, {} openings", changes.pieces().len(), changes.openings().len());
    }
    for Refused { refusal, .. } in refused.read() {
        println!("refused: {refusal}");
    }
}

fn finish(walker: Single<&Walker>, mut exit: MessageWriter<AppExit>) {
    if walker.feet().z < -1.0 {
        println!("the player walked through the doorway");
        exit.write(AppExit::Success);
    }
}
