//! The fields of one op, read by name in any letter case, with messages that say what to change.

use super::json::{Document, FromJson, Json, Member, first_by_name};
use super::spelling::{excerpt, same_word, unknown};
use crate::refusal::{Refusal, Result, require};

/// How many of an object's fields are kept, besides its `op`. Nothing knows this many, so an object with more has an
/// unknown or a repeated one among these, and is refused for that.
pub(super) const MOST_FIELDS: usize = 64;

/// Those that have not been read yet, with their names as typed.
pub(super) struct Fields<'a>(Vec<Member<'a>>);

/// Checks that a line is one JSON object, and gives advice if it is not.
pub(super) fn parse_line(text: &str) -> Result<Document<'_>> {
    Document::parse(text).map_err(|error| {
        let advice = if text.starts_with('[') {
            "write one op to a line, with no array around them and no commas between"
        } else if error.is_eof() {
            "close it, and keep each op on one line"
        } else if text.contains(['“', '”', '\'']) {
            "use straight double quotes"
        } else if text.ends_with("},") {
            "take away the comma after it"
        } else if text.starts_with("//") {
            "start a comment with #"
        } else {
            "each line must be one JSON object, such as {\"op\":\"stats\"}"
        };
        let cause = excerpt(&error.to_string().replace(" at line 1 ", " at "));
        Refusal::Invalid(format!("the line is not an op ({cause}): {advice}"))
    })
}

fn names_the_op((name, _): &Member) -> bool {
    same_word(name, "op")
}

impl<'a> Fields<'a> {
    /// The fields of a line's own object, as they were written. A repeated name is kept, to be refused.
    pub fn of_line(line: &'a Document) -> Result<Self> {
        let mut members = line.root().members()?;
        let mut kept: Vec<_> = members.by_ref().take(MOST_FIELDS).collect();
        kept.extend(members.find(names_the_op));
        Ok(Self(kept))
    }

    /// The fields of an object inside a line, in the order of their names. A repeated name has its last value,
    /// since scripts that were accepted must stay so.
    pub fn of_object(object: Json<'a>) -> Result<Self> {
        let members = object.members()?;
        let mut kept = first_by_name(members.clone(), MOST_FIELDS);
        if kept.len() == MOST_FIELDS && !kept.iter().any(names_the_op) {
            kept.extend(first_by_name(members.filter(names_the_op), 1));
        }
        Ok(Self(kept))
    }

    /// Refuses a field that is not among the known ones, or is given twice.
    pub fn allow(&self, of: &str, known: &[&str]) -> Result<()> {
        let mut is_given = vec![false; known.len()];
        for (name, _) in &self.0 {
            let Some(index) = known.iter().position(|known| same_word(name, known)) else {
                return Err(Refusal::Invalid(unknown(&format!("a field of {of}"), name, known.iter().copied())));
            };
            require!(!is_given[index], Invalid, "{} is given twice", known[index]);
            is_given[index] = true;
        }
        Ok(())
    }

    /// Refuses a field that is known, but was not needed.
    pub fn finish(&self) -> Result<()> {
        match self.0.iter().find(|(_, value)| !value.is_null()) {
            Some((name, _)) => Err(Refusal::Invalid(format!("{name} does not go with the other fields of this op"))),
            None => Ok(()),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(typed, value)| same_word(typed, name) && !value.is_null())
    }

    /// A field as it was written, `null` included.
    pub fn nullable_json(&mut self, name: &str) -> Option<Json<'a>> {
        let index = self.0.iter().position(|(typed, _)| same_word(typed, name))?;
        Some(self.0.remove(index).1)
    }

    /// A field as it was written, unless it is `null`.
    pub fn optional_json(&mut self, name: &str) -> Option<Json<'a>> {
        self.nullable_json(name).filter(|value| !value.is_null())
    }

    /// A field that must be given, as it was written.
    pub fn take_json(&mut self, name: &str) -> Result<Json<'a>> {
        self.optional_json(name).ok_or_else(|| Refusal::Invalid(format!("the field {name} is missing")))
    }

    /// A field that must be given, and be a list of objects. The fields of each are read only when its turn comes.
    pub fn take_objects(&mut self, name: &str) -> Result<impl Iterator<Item = Self> + use<'a>> {
        let items = self.take_json(name)?.items().map_err(|refusal| refusal.within(name))?;
        if let Some(refusal) = items.clone().find_map(|item| item.members().err()) {
            return Err(refusal.within(name));
        }
        Ok(items.flat_map(Self::of_object))
    }

    pub fn optional<T: FromJson>(&mut self, name: &str) -> Result<Option<T>> {
        self.optional_json(name).map(|value| value.read(name)).transpose()
    }

    pub fn or<T: FromJson>(&mut self, name: &str, default: T) -> Result<T> {
        Ok(self.optional(name)?.unwrap_or(default))
    }

    /// Overwrites a default if the field is given.
    pub fn set<T: FromJson>(&mut self, name: &str, default: &mut T) -> Result<()> {
        if let Some(value) = self.optional(name)? {
            *default = value;
        }
        Ok(())
    }

    pub fn take<T: FromJson>(&mut self, name: &str) -> Result<T> {
        self.take_json(name)?.read(name)
    }

    /// The first of these fields that is given. [`finish`](Self::finish) refuses any other.
    pub fn one_of<'n>(&self, names: &[&'n str]) -> Result<&'n str> {
        let found = names.iter().copied().find(|name| self.has(name));
        found.ok_or_else(|| Refusal::Invalid(format!("one of these fields is needed: {}", names.join(", "))))
    }
}
