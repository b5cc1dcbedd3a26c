//! Any bytes as a command. What is read must be written and read again, and must leave a world usable.
#![no_main]

use std::sync::LazyLock;

use daiku::{Command, World};

/// A world with every kind of piece and opening, and with scenery, so that small ids name something.
static WORLD: LazyLock<World> = LazyLock::new(|| {
    World::from_bytes(include_bytes!("../../crates/daiku/tests/samples/version-1.daiku")).expect("the sample loads")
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
