//! What wraps every save and blueprint: a mark, a version, a length and a checksum. It is the same in every version.

use std::ops::Range;

use crate::limits;
use crate::refusal::{Result, at_most, require};

const MARK: &[u8; 5] = b"DAIKU";
/// The newest version that is read.
const VERSION: u16 = 2;
// Where the header has its fields, after the mark.
const CONTENT_AT: usize = 5;
const VERSION_AT: Range<usize> = 6..8;
const LENGTH_AT: Range<usize> = 8..16;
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

/// Whether a file starts as one with this content does.
pub(super) fn claims_to_hold(content: Content, bytes: &[u8]) -> bool {
    is_ours(bytes) && bytes.get(CONTENT_AT) == Some(&(content as u8))
}

pub(super) fn seal(content: Content, version: u16, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u64).to_le_bytes();
    let mut bytes = [MARK, &[content as u8][..], &version.to_le_bytes(), &length, body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A number of up to 8 bytes, in a type so wide that adding to it cannot overflow.
fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// The version and the body, if the envelope is whole and holds what is wanted.
pub(super) fn open(content: Content, bytes: &[u8]) -> Result<(u16, &[u8])> {
    let name = content.name();
    let size = bytes.len();
    at_most("bytes in a file", size, limits::FILE_BYTES)?;
    require!(is_ours(bytes) || MARK.starts_with(bytes), Corrupt, "it is not a {name}: it does not start with DAIKU");
    require!(size >= HEADER + CHECKSUM, Corrupt, "it is truncated: it has only {size} bytes");
    let expected = little_endian(&bytes[LENGTH_AT]) + (HEADER + CHECKSUM) as u128;
    require!(size as u128 >= expected, Corrupt, "it is truncated: it has {size} of {expected} bytes");
    require!(size as u128 == expected, Corrupt, "it has been altered: it has {size} bytes, and should have {expected}");
    let (sealed, checksum) = bytes.split_at(size - CHECKSUM);
    require!(
        little_endian(checksum) == crc32fast::hash(sealed).into(),
        Corrupt,
        "it has been altered: its checksum is wrong"
    );
    let version = little_endian(&bytes[VERSION_AT]);
    let is_known = (1..=VERSION.into()).contains(&version);
    require!(
        is_known,
        Corrupt,
        "it is from a newer release: its format is version {version}, and this reads up to {VERSION}"
    );
    let other = if content == Content::World { Content::Blueprint } else { Content::World };
    require!(bytes[CONTENT_AT] != other as u8, Corrupt, "it is a {}, not a {name}", other.name());
    require!(bytes[CONTENT_AT] == content as u8, Corrupt, "it is not a {name}");
    Ok((version as u16, &sealed[HEADER..]))
}
