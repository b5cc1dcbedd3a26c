//! The JSON and the binary chunk of a .glb, or the JSON that is all of a .gltf.

use super::corrupt;
use super::document::Document;
use crate::limits;
use crate::refusal::{Refusal, Result, at_most, require};

const HEADER_BYTES: usize = 12;

pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    // This heeds a byte order mark. Names may be in any other encoding, since they are not read.
    let (text, ..) = encoding_rs::UTF_8.decode(json);
    // Some writers pad the JSON with zeros instead of spaces.
    let text = text.trim_end_matches('\0');
    let objects = text.bytes().filter(|byte| matches!(byte, b'{' | b'[')).count();
    at_most("objects and lists in a glTF file", objects, limits::GLTF_OBJECTS)?;
    let document: Document = serde_json::from_str(text).map_err(|error| {
        // Version 1 has other types under the same names.
        let version = serde_json::from_str(text).ok().and_then(|head: Head| head.asset.require_version_2().err());
        version.unwrap_or_else(|| corrupt(error))
    })?;
    document.asset.require_version_2()?;
    Ok((document, binary))
}

#[derive(serde::Deserialize)]
struct Head {
    asset: super::document::Asset,
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let truncated = || Refusal::Corrupt("it is truncated, or its header is damaged".into());
    let mut rest = word(bytes, 8).and_then(|length| bytes.get(HEADER_BYTES..length)).ok_or_else(truncated)?;
    let version = word(bytes, 4).unwrap_or_default();
    require!(version == 2, Corrupt, "it is glTF version {version}, and only version 2 can be read");
    let mut json = None;
    let mut binary = None;
    while let Some((header, body)) = rest.split_first_chunk::<8>() {
        let (chunk, after) = word(header, 0).and_then(|length| body.split_at_checked(length)).ok_or_else(truncated)?;
        match &header[4..] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = if json.is_some() && binary.is_some() { &[] } else { after };
    }
    Ok((json.ok_or_else(|| corrupt("it has no JSON chunk"))?, binary))
}
