//! Any bytes as a save or a blueprint. What loads must be usable, and must save and load again.
#![no_main]

use daiku::{Blueprint, Command, Paste, Scenery, World};

/// Mends the length and the checksum, or hardly any input would get past them.
fn resealed(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut sealed = bytes.get(..bytes.len().checked_sub(4)?)?.to_vec();
    let length = sealed.len().checked_sub(16)? as u64;
    sealed[8..16].copy_from_slice(&length.to_le_bytes());
    sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
    Some(sealed)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = World::from_bytes(bytes);
    let Some(sealed) = resealed(bytes) else { return };
    if let Ok(world) = World::from_bytes_with(&sealed, |_| Scenery::height_field(&[0.0; 4], 2, 4.0).ok()) {
        daiku_fuzz::exercise(world);
    }
    if let Ok(blueprint) = Blueprint::from_bytes(&sealed) {
        let (mut world, turns) = (World::default(), bytes.len() as u8);
        let _ = world
            .apply(Command::Paste(Paste::new(blueprint, [1, 0, -2]).with_turns(turns).with_mirror(turns & 4 != 0)));
        daiku_fuzz::exercise(world);
    }
});
