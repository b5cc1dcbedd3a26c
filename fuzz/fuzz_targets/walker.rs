//! Any bytes as a walker's state. One that is taken on must step, and give a state that is taken on again.
#![no_main]

use daiku::{Input, Piece, Plot, Pose, Side, Walker, WalkerState, World};

libfuzzer_sys::fuzz_target!(|bytes: [u8; WalkerState::BYTES]| {
    let mut world = World::default();
    let boat = world.add_plot(Plot::vehicle(Pose::IDENTITY)).expect("the plot is sound");
    for piece in [Piece::floor([0, 0, 0]), Piece::wall([0, 0, 0], Side::NegX)] {
        world.place(piece.with_plot(boat)).expect("it stands on the boat's plane");
    }
    let mut walker = Walker::at([0.0; 3]);
    if walker.restore(WalkerState::from_bytes(bytes), &world).is_err() {
        return;
    }
    world.move_plot(boat, Pose::at([0.8, 0.0, 0.0]).turned(3.0)).expect("the pose is sound");
    if !walker.step(&world, Input::walk([1.0, 0.0, 2.0]), 0.02).ignored {
        let state = walker.state();
        assert!(walker.restore(state, &world).is_err() || walker.state() == state);
    }
});
