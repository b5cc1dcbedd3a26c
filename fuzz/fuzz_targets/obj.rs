//! Any bytes as an OBJ file. Scenery that is accepted must be usable, and must save and load again.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(scenery) = daiku::Scenery::from_obj(bytes) {
        daiku_fuzz::exercise_scenery(scenery);
    }
});
