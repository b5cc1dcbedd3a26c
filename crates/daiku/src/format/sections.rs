//! A body as tagged sections, so that a release can add to a save without another version.
//!
//! Each section is a tag, whether it is required, a length and that many bytes. The first holds the rows of version 1,
//! and a body that needs no other is written as version 1: those rows alone.

use super::choices::section;
use super::envelope::{self, Content};
use super::rows::{Reader, Writer};
use crate::refusal::{Refusal, Result, require};

/// A body that is being written.
pub(super) struct SectionWriter(Vec<(u32, Writer)>);

impl SectionWriter {
    pub fn new(rows: Writer) -> Self {
        Self(vec![(section::ROWS, rows)])
    }

    /// Adds a required section that is a list, unless the list is empty.
    pub fn list<T>(&mut self, tag: u32, items: impl Iterator<Item = T>, mut row: impl FnMut(&mut Writer, T)) {
        let items: Vec<T> = items.collect();
        if items.is_empty() {
            return;
        }
        let mut writer = Writer::default();
        writer.count(items.len());
        for item in items {
            row(&mut writer, item);
        }
        self.0.push((tag, writer));
    }

    /// The whole file, in the oldest version that can hold it.
    pub fn seal(mut self, content: Content) -> Vec<u8> {
        if let [(_, rows)] = &self.0[..] {
            return envelope::seal(content, 1, &rows.0);
        }
        self.0.sort_by_key(|&(tag, _)| tag);
        let mut body = Writer::default();
        for (tag, Writer(bytes)) in self.0 {
            let is_required = true;
            body.put(&(tag, is_required));
            body.count(bytes.len());
            body.0.extend(bytes);
        }
        envelope::seal(content, 2, &body.0)
    }
}

/// The sections of a file that this release knows.
pub(super) struct Sections<'a>(Vec<(u32, &'a [u8])>);

impl<'a> Sections<'a> {
    /// Opens a file of any version. A section whose tag is not `known` is passed over, unless it is required.
    pub fn open(content: Content, bytes: &'a [u8], known: &[u32]) -> Result<Self> {
        let (version, body) = envelope::open(content, bytes)?;
        if version == 1 {
            return Ok(Self(vec![(section::ROWS, body)]));
        }
        let mut reader = Reader(body);
        let mut sections = Vec::new();
        let mut last_tag = None;
        while !reader.0.is_empty() {
            let (tag, is_required): (u32, bool) = reader.take().map_err(senseless)?;
            let bytes = reader.bytes().map_err(senseless)?;
            require!(last_tag < Some(tag), Corrupt, "its section {tag} is repeated or out of order");
            last_tag = Some(tag);
            if known.contains(&tag) {
                sections.push((tag, bytes));
            } else if is_required {
                return Err(from_a_newer_release("section", tag));
            }
        }
        Ok(Self(sections))
    }

    /// Reads the whole of the rows.
    pub fn rows<T>(&self, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        self.read(section::ROWS, read)?.ok_or_else(|| Refusal::Corrupt("it has no section of rows".into()))
    }

    /// Reads the whole of a section that is a list. One that is not there is empty.
    pub fn list<T>(
        &self,
        tag: u32,
        name: &str,
        limit: usize,
        mut row: impl FnMut(&mut Reader) -> Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.read(tag, |reader| reader.list(name, limit, |reader| row(reader)))?.unwrap_or_default())
    }

    fn read<T>(&self, tag: u32, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<Option<T>> {
        let Some(&(_, bytes)) = self.0.iter().find(|&&(other, _)| other == tag) else { return Ok(None) };
        let mut reader = Reader(bytes);
        let value = read(&mut reader).map_err(senseless)?;
        require!(reader.0.is_empty(), Corrupt, "it has {} bytes after its last row", reader.0.len());
        Ok(Some(value))
    }
}

/// Whatever is wrong in a body is corruption, unless it is past a limit.
pub(super) fn senseless(refusal: Refusal) -> Refusal {
    match refusal {
        Refusal::TooLarge(_) => refusal,
        other => Refusal::Corrupt(format!("its content makes no sense: {other}")),
    }
}

pub(super) fn from_a_newer_release(what: &str, number: u32) -> Refusal {
    Refusal::Corrupt(format!("it is from a newer release: it needs {what} {number}, which this one does not know"))
}
