//! Splits a script into lines, however it was saved: UTF-8 or UTF-16, with any line ending.

use std::borrow::Cow;
use std::io::{self, BufRead};
use std::ops::Range;

use serde::de::IgnoredAny;

use crate::limits;
use crate::refusal::{Refusal, Result};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

/// A line that holds more than spaces or a comment, and its number.
pub(super) type Line = (u64, Result<String>);

/// It never reads past the end of a line, so a program can wait for each reply before it sends more.
pub(super) struct Lines<R> {
    input: R,
    encoding: Option<Encoding>,
    /// Bytes that were read to tell the encoding, last first.
    peeked: Vec<u8>,
    after_return: bool,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, encoding: None, peeked: Vec::new(), after_return: false, number: 0 }
    }

    fn byte(&mut self) -> io::Result<Option<u8>> {
        match self.peeked.pop() {
            Some(byte) => Ok(Some(byte)),
            None => io::Read::bytes(&mut self.input).next().transpose(),
        }
    }

    fn encoding(&mut self) -> io::Result<Encoding> {
        if let Some(encoding) = self.encoding {
            return Ok(encoding);
        }
        let start = [self.byte()?, self.byte()?];
        self.peeked.extend(start.into_iter().rev().flatten());
        Ok(*self.encoding.insert(match start {
            [Some(0xff), Some(0xfe)] | [Some(1..), Some(0)] => Encoding::Utf16 { big_endian: false },
            [Some(0xfe), Some(0xff)] | [Some(0), Some(1..)] => Encoding::Utf16 { big_endian: true },
            _ => Encoding::Utf8,
        }))
    }

    /// The next line's bytes, UTF-16 with its low byte first. It stops keeping them once they are past the limit.
    fn raw(&mut self, encoding: Encoding) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        loop {
            let Some(first) = self.byte()? else { return Ok((!bytes.is_empty()).then_some(bytes)) };
            let (unit, width) = match encoding {
                Encoding::Utf8 => ([first, 0], 1),
                Encoding::Utf16 { big_endian: false } => ([first, self.byte()?.unwrap_or(0)], 2),
                Encoding::Utf16 { big_endian: true } => ([self.byte()?.unwrap_or(0), first], 2),
            };
            let follows_return = self.after_return;
            self.after_return = unit == [b'\r', 0];
            match unit {
                [b'\n', 0] if follows_return => {}
                [b'\n' | b'\r', 0] => return Ok(Some(bytes)),
                _ if bytes.len() > limits::LINE_BYTES => {}
                _ => bytes.extend(&unit[..width]),
            }
        }
    }

    pub fn next(&mut self) -> io::Result<Option<Line>> {
        let encoding = self.encoding()?;
        while let Some(bytes) = self.raw(encoding)? {
            self.number += 1;
            if bytes.len() > limits::LINE_BYTES {
                let refusal =
                    Refusal::TooLarge(format!("the line is longer than the limit of {} bytes", limits::LINE_BYTES));
                return Ok(Some((self.number, Err(refusal))));
            }
            let (text, is_sound) = decode(&bytes, encoding);
            // A byte order mark may start any line of files that were joined, and DOS may end one with Ctrl-Z.
            let text =
                text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            if !is_sound {
                let refusal = Refusal::Invalid("the line is not UTF-8 or UTF-16 text: save the script as UTF-8".into());
                return Ok(Some((self.number, Err(refusal))));
            }
            return Ok(Some((self.number, Ok(text.to_owned()))));
        }
        Ok(None)
    }
}

/// A line's text with any faults replaced, and whether it had none.
fn decode(bytes: &[u8], encoding: Encoding) -> (Cow<'_, str>, bool) {
    if encoding == Encoding::Utf8 {
        let text = String::from_utf8_lossy(bytes);
        let is_sound = matches!(text, Cow::Borrowed(_));
        return (text, is_sound);
    }
    let units = bytes.as_chunks::<2>().0.iter().map(|&unit| u16::from_le_bytes(unit));
    let mut characters = char::decode_utf16(units);
    let text = characters.clone().map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    (text, characters.all(|decoded| decoded.is_ok()))
}

/// Whether a line looks like the start of JSON in another layout: an array, or an object that goes on.
pub(super) fn opens_other_layout(text: &str) -> bool {
    text.starts_with('[') || serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof())
}

/// Lines that together are valid JSON: objects, or arrays of them.
pub(super) struct Joined {
    text: String,
    /// Where each line starts in the text, and its number.
    starts: Vec<(usize, u64)>,
}

fn values(text: &str) -> serde_json::StreamDeserializer<'_, serde_json::de::StrRead<'_>, IgnoredAny> {
    serde_json::Deserializer::from_str(text).into_iter()
}

impl Joined {
    pub fn new(lines: &[Line]) -> Option<Self> {
        let mut joined = Self { text: String::new(), starts: Vec::new() };
        for (number, text) in lines {
            joined.starts.push((joined.text.len(), *number));
            joined.text += text.as_ref().ok()?;
            joined.text += "\n";
        }
        if values(&joined.text).any(|value| value.is_err()) {
            return None;
        }
        let last = joined.spans().last()?;
        let is_only_objects = joined.next_value(last.end) == joined.text.len();
        is_only_objects.then_some(joined)
    }

    /// Each object's text, with the number of the line where it starts.
    pub fn objects(&self) -> impl Iterator<Item = Line> {
        self.spans().map(|span| {
            let (_, number) = self.starts[self.starts.partition_point(|&(start, _)| start <= span.start) - 1];
            (number, Ok(self.text[span].to_owned()))
        })
    }

    /// Where the objects lie, up to the first value that is not one.
    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        std::iter::successors(self.object_from(0), |previous| self.object_from(previous.end))
    }

    fn object_from(&self, from: usize) -> Option<Range<usize>> {
        let start = self.next_value(from);
        if !self.text[start..].starts_with('{') {
            return None;
        }
        let mut stream = values(&self.text[start..]);
        stream.next()?.ok()?;
        Some(start..start + stream.byte_offset())
    }

    /// Steps over spaces and the punctuation of arrays.
    fn next_value(&self, from: usize) -> usize {
        let rest = self.text[from..].trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '[' | ',' | ']'));
        self.text.len() - rest.len()
    }
}
