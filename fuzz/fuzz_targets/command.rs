//! Any bytes as a command. What is read must be written and read again, and must leave a world usable.
#![no_main]

use std::sync::LazyLock;

use daiku::{Blueprint, Command, Paste, Piece, Plot, Pose, Scenery, World};

/// A world with every kind of piece and opening, and with plots and scenery, so that small ids name something.
static WORLD: LazyLock<World> = LazyLock::new(|| {
    let sample = include_bytes!("../../crates/daiku/tests/samples/version-1.daiku");
    let mut world = World::from_bytes(sample).expect("the sample loads");
    for plot in [Plot::default(), Plot::vehicle(Pose::IDENTITY.turned(30.0)).with_cell([3.0; 3])] {
        let plot = world.add_plot(plot).expect("the plot is sound");
        let _ = world.place(Piece::floor([0, 0, 0]).with_plot(plot).with_footing(3.0));
    }
    let house = World::from_bytes(include_bytes!("../../crates/daiku/tests/samples/version-2-house.daiku"));
    let house = house.and_then(|house| house.copy([-1; 3], [1; 3])).expect("the sample loads");
    let _ = world.apply(Command::Paste(Paste::new(house, [9, -1, 0])));
    let camp = Blueprint::from_bytes(include_bytes!("../../crates/daiku/tests/samples/version-2-camp.blueprint"));
    let _ = world.apply(Command::Paste(Paste::new(camp.expect("the sample loads"), [-9, 0, 0])));
    world.add_scenery(Scenery::height_field(&[0.5; 12], 4, 3.0).expect("it has whole rows")).expect("it is sound");
    world
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(command) = Command::from_bytes(bytes) else { return };
    // Bytes are compared, since a command that holds NaN does not equal itself.
    let written = command.to_bytes();
    assert_eq!(Command::from_bytes(&written).expect("a command's own bytes are read").to_bytes(), written);

    let mut world = WORLD.clone();
    if world.apply(command).is_ok() {
        daiku_fuzz::exercise(world);
    } else {
        assert_eq!(world.to_bytes(), WORLD.to_bytes(), "a refused command changes nothing");
    }
});
