//! What wraps every save and blueprint: a mark, a version, a length and a checksum. It is the same in every version.

use crate::limits;
use crate::refusal::{Result, at_most, require};

const MARK: &[u8; 5] = b"DAIKU";
/// The version that is written, and the newest that is read.
const VERSION: u16 = 1;
const HEADER: usize = 16;
const CHECKSUM: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    World = b'W' as isize,
    Blueprint = b'B' as isize,
}

impl Content {
    fn name(self) -> &'static str {
        if self == Self::World { "saved world" } else { "blueprint" }
    }
}

/// Whether a file starts as a save or a blueprint does.
pub(crate) fn is_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(MARK)
}

pub(super) fn seal(content: Content, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u64).to_le_bytes();
    let mut bytes = [MARK, &[content as u8][..], &VERSION.to_le_bytes(), &length, body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The body, if the envelope is whole and holds what is wanted.
pub(super) fn open(content: Content, bytes: &[u8]) -> Result<&[u8]> {
    let (name, size) = (content.name(), bytes.len());
    at_most("bytes in a file", size, limits::FILE_BYTES)?;
    require!(is_ours(bytes) || MARK.starts_with(bytes), Corrupt, "it is not a {name}: it does not start with DAIKU");
    require!(size >= HEADER + CHECKSUM, Corrupt, "it is truncated: it has only {size} bytes");
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte));
    let expected = number(&bytes[8..HEADER]) + (HEADER + CHECKSUM) as u128;
    require!(size as u128 >= expected, Corrupt, "it is truncated: it has {size} of {expected} bytes");
    require!(size as u128 == expected, Corrupt, "it has been altered: it has {size} bytes, and should have {expected}");
    let (sealed, checksum) = bytes.split_at(size - CHECKSUM);
    require!(number(checksum) == crc32fast::hash(sealed).into(), Corrupt, "it has been altered: its checksum is wrong");
    let version = number(&bytes[6..8]);
    let is_known = (1..=VERSION.into()).contains(&version);
    require!(
        is_known,
        Corrupt,
        "it is from a newer release: its format is version {version}, and this reads up to {VERSION}"
    );
    let other = if content == Content::World { Content::Blueprint } else { Content::World };
    require!(bytes[5] != other as u8, Corrupt, "it is a {}, not a {name}", other.name());
    require!(bytes[5] == content as u8, Corrupt, "it is not a {name}");
    Ok(&sealed[HEADER..])
}
