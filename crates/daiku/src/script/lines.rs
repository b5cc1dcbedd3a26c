//! Splits a script into lines, however it was saved: UTF-8 or UTF-16, with any line ending.

use std::io::{self, BufRead};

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
        self.peeked.pop().map_or_else(|| io::Read::bytes(&mut self.input).next().transpose(), |byte| Ok(Some(byte)))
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
            match (unit, std::mem::replace(&mut self.after_return, unit == [b'\r', 0])) {
                ([b'\n', 0], true) => {}
                ([b'\n' | b'\r', 0], _) => return Ok(Some(bytes)),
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
            let (text, is_sound) = if encoding == Encoding::Utf8 {
                (String::from_utf8_lossy(&bytes).into_owned(), std::str::from_utf8(&bytes).is_ok())
            } else {
                let units: Vec<u16> = bytes.as_chunks::<2>().0.iter().map(|&unit| u16::from_le_bytes(unit)).collect();
                (String::from_utf16_lossy(&units), String::from_utf16(&units).is_ok())
            };
            // A byte order mark may start any line of files that were joined, and DOS may end one with Ctrl-Z.
            let text =
                text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
            if !text.is_empty() && !text.starts_with('#') {
                let unsound =
                    || Refusal::Invalid("the line is not UTF-8 or UTF-16 text: save the script as UTF-8".into());
                return Ok(Some((self.number, is_sound.then(|| text.to_owned()).ok_or_else(unsound))));
            }
        }
        Ok(None)
    }
}

/// Whether a line looks like the start of JSON in another layout: an array, or an object that goes on.
pub(super) fn opens_other_layout(text: &str) -> bool {
    text.starts_with('[') || serde_json::from_str::<serde::de::IgnoredAny>(text).is_err_and(|error| error.is_eof())
}

/// If the lines together are valid JSON, objects or arrays of them, each object's text on the line where it starts.
pub(super) fn relaid(lines: &[Line]) -> Option<Vec<Line>> {
    let (mut whole, mut starts) = (String::new(), Vec::new());
    for (_, text) in lines {
        starts.push(whole.len());
        whole += text.as_ref().ok()?;
        whole += "\n";
    }
    let values = |text| serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    values(&whole).try_for_each(|value| value.map(drop)).ok()?;
    let (mut rest, mut objects) = (&whole[..], Vec::new());
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '[' | ',' | ']'));
        if !rest.starts_with('{') {
            return (rest.is_empty() && !objects.is_empty()).then_some(objects);
        }
        let mut stream = values(rest);
        stream.next()?.ok()?;
        let line = lines[starts.partition_point(|&start| start <= whole.len() - rest.len()) - 1].0;
        objects.push((line, Ok(rest[..stream.byte_offset()].to_owned())));
        rest = &rest[stream.byte_offset()..];
    }
}
