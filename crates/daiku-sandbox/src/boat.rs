//! Sails the village's boat.

use bevy::prelude::*;
use bevy_daiku::prelude::*;

use crate::player::Respawn;
use crate::scenes::voyage;
use crate::session::Session;

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, sail.before(DaikuSystems::Walk));
}

fn sail(
    (time, session): (Res<Time>, Res<Session>),
    mut respawns: MessageReader<Respawn>,
    mut building: Single<&mut Building, Without<Online>>,
    mut seconds: Local<f32>,
) {
    *seconds = if respawns.read().count() > 0 { 0.0 } else { *seconds + time.delta_secs() };
    let pose = voyage::pose_at(*seconds);
    if let Some(boat) =
        session.level.boat.filter(|&id| building.plot(id).is_some_and(|it| it.vehicle && it.pose != pose))
        && let Err(why) = building.move_plot(boat, pose)
    {
        warn_once!("the boat cannot sail: {why}");
    }
}
