//! A drawing's bytes as XML.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use roxmltree::{Document, Error, ParsingOptions};
use rustc_hash::FxHashSet;

use crate::limits;
use crate::refusal::{Refusal, Result, at_most, require};

/// Comments and the white space between elements are nodes too.
const MOST_NODES: usize = 8 * limits::DRAWING_ELEMENTS;
/// How many references `roxmltree` follows within one entity.
const NESTED_REFERENCES: usize = 256;
/// The parser's time grows with the square of an element's attributes, and its memory with the namespaces in scope.
const MOST_ATTRIBUTES: usize = 512;
const MOST_PREFIXES: usize = 128;

/// The text, in the encoding that its byte order mark or its declaration gives.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    require!(!bytes.starts_with(&[0x1f, 0x8b]), Corrupt, "it is compressed: save it as plain SVG, not as SVGZ");
    let encoding = match bytes {
        [b'<', 0, ..] => UTF_16LE,
        [0, b'<', ..] => UTF_16BE,
        // A declaration that can be read a byte at a time is not in UTF-16, whatever it says.
        _ => declared_encoding(bytes).map_or(UTF_8, Encoding::output_encoding),
    };
    Ok(encoding.decode(bytes).0)
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    Encoding::for_label_no_replacement(rest.split(['"', '\'']).nth(1)?.as_bytes())
}

pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    at_most("bytes that a drawing's entities may stand for", entity_bytes(text), limits::DRAWING_BYTES)?;
    at_most("attributes on an element", text.split('<').map(attributes_in).max().unwrap_or(0), MOST_ATTRIBUTES)?;
    at_most("namespaces in a drawing", prefixes(text), MOST_PREFIXES)?;
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES as u32, ..Default::default() };
    // Pasting often leaves a blank line before the declaration.
    let text = if text.trim_start().starts_with("<?xml") { text.trim_start() } else { text };
    Document::parse_with_options(text.trim_end_matches(['\0', '\u{1a}']), options).map_err(|error| match error {
        Error::NodesLimitReached => super::weight::too_many_elements(),
        _ => Refusal::Corrupt(format!("it is not XML: {:.200}", error.to_string())),
    })
}

/// How many quoted values there are in the tag that some text starts with.
fn attributes_in(mut tag: &str) -> usize {
    let mut count = 0;
    while let Some(at) = tag.find(['"', '\'', '>']).filter(|_| count > 0 || !tag.starts_with(['!', '?'])) {
        let (mark, rest) = tag[at..].split_at(1);
        let Some((_, after)) = rest.split_once(mark).filter(|_| mark != ">") else { break };
        count += 1;
        tag = after;
    }
    count
}

/// How many different prefixes are declared for namespaces.
fn prefixes(text: &str) -> usize {
    let names = text.split("xmlns:").skip(1).filter_map(|rest| rest.split('=').next());
    names.collect::<FxHashSet<_>>().len()
}

/// At most how much text the references to entities could make. Illustrator writes entities, so they are allowed.
fn entity_bytes(text: &str) -> usize {
    let references = |text: &str| {
        let is_built_in =
            |rest: &&str| ["#", "amp;", "lt;", "gt;", "quot;", "apos;"].iter().any(|b| rest.starts_with(b));
        text.split('&').skip(1).filter(|rest| !is_built_in(rest)).count()
    };
    let mut count = 0;
    let mut longest = 0;
    let mut nests = false;
    for (at, _) in text.match_indices("<!ENTITY") {
        let Some(start) = text[at..].find(['"', '\'']).map(|offset| at + offset) else { break };
        let value = text[start + 1..].split(&text[start..=start]).next().unwrap_or_default();
        count += 1;
        longest = longest.max(start - at + value.len());
        nests |= references(value) > 0;
        if longest.saturating_mul(count) > limits::DRAWING_BYTES {
            return longest.saturating_mul(count);
        }
    }
    // Each reference searches the list of entities, too.
    let each = (longest + count).saturating_mul(if nests { NESTED_REFERENCES } else { 1 });
    references(text).saturating_mul(each)
}
