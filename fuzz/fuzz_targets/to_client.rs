//! Any bytes as a server's frames. They must leave the client's world usable.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (_, _, mut client) = daiku_fuzz::joined();
    let _ = client.submit(daiku::Command::Place(daiku::Piece::floor([9, 0, 9])));
    for frame in daiku_fuzz::frames(bytes) {
        if client.receive(frame).is_err() {
            client.connected();
        }
        client.advance(0.1);
        client.step(daiku::Input::walk([1.0, 0.0, 0.0]), 0.0);
        client.others().for_each(drop);
    }
    let mut world = client.confirmed().clone();
    world.set_partial(false);
    daiku_fuzz::exercise(world);
});
