//! The fields of one op, read by name in any letter case, with messages that say what to change.

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::values::FromJson;
use crate::refusal::{Refusal, Result, require};

/// Those that have not been read yet, with their names as typed.
pub(super) struct Fields(Vec<(String, Value)>);

/// Text from a script, cut short enough for a message.
pub(super) fn excerpt(text: impl ToString) -> String {
    let text = text.to_string();
    text.char_indices().nth(60).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

pub(super) fn same_word(typed: &str, word: &str) -> bool {
    typed.trim().eq_ignore_ascii_case(word)
}

/// A message for a word that is none of the known ones, with the nearest if any is near.
pub(super) fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let (typed, known) = (excerpt(typed), known.into_iter().collect::<Vec<_>>());
    let lower = typed.to_lowercase();
    let distance = |word: &&&str| {
        (strsim::damerau_levenshtein(&lower, &word.to_lowercase()), !word.starts_with(lower.get(..1).unwrap_or("")))
    };
    let nearest =
        known.iter().min_by_key(distance).filter(|word| distance(word).0 <= word.len().max(lower.len()).div_ceil(3));
    match nearest {
        Some(word) => format!("{typed:?} is not {what}: did you mean {word:?}?"),
        None if known.is_empty() || known.len() > 40 => format!("{typed:?} is not {what}"),
        None => format!("{typed:?} is not {what}: the choices are {}", known.join(", ")),
    }
}

impl Fields {
    pub fn parse(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(|error| {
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
            let cause = excerpt(error.to_string().replace(" at line 1 ", " at "));
            Refusal::Invalid(format!("the line is not an op ({cause}): {advice}"))
        })
    }

    /// Refuses a field that is not among the known ones.
    pub fn allow(&self, of: &str, known: &[&str]) -> Result<()> {
        for (i, (name, _)) in self.0.iter().enumerate() {
            let Some(known) = known.iter().find(|known| same_word(name, known)) else {
                return Err(Refusal::Invalid(unknown(&format!("a field of {of}"), name, known.iter().copied())));
            };
            require!(
                !self.0[..i].iter().any(|(earlier, _)| same_word(earlier, known)),
                Invalid,
                "{known} is given twice"
            );
        }
        Ok(())
    }

    /// Refuses a field that is known, but was not needed.
    pub fn finish(&self) -> Result<()> {
        let spare = self.0.iter().find(|(_, value)| !value.is_null());
        spare.map_or(Ok(()), |(name, _)| {
            Err(Refusal::Invalid(format!("{name} does not go with the other fields of this op")))
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(typed, value)| same_word(typed, name) && !value.is_null())
    }

    /// A field as it was written, `null` included.
    pub fn raw(&mut self, name: &str) -> Option<Value> {
        self.0.iter().position(|(typed, _)| same_word(typed, name)).map(|at| self.0.remove(at).1)
    }

    pub fn optional<T: FromJson>(&mut self, name: &str) -> Result<Option<T>> {
        self.raw(name)
            .filter(|value| !value.is_null())
            .map(|value| T::from_json(&value).map_err(|r| r.within(name)))
            .transpose()
    }

    pub fn or<T: FromJson>(&mut self, name: &str, default: T) -> Result<T> {
        Ok(self.optional(name)?.unwrap_or(default))
    }

    /// Overwrites a default if the field is given.
    pub fn set<T: FromJson>(&mut self, name: &str, place: &mut T) -> Result<()> {
        self.optional(name).map(|value| value.into_iter().for_each(|value| *place = value))
    }

    pub fn take<T: FromJson>(&mut self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| Refusal::Invalid(format!("the field {name} is missing")))
    }

    /// The first of these fields that is given. [`finish`](Self::finish) refuses any other.
    pub fn one_of<'n>(&self, names: &[&'n str]) -> Result<&'n str> {
        let found = names.iter().copied().find(|name| self.has(name));
        found.ok_or_else(|| Refusal::Invalid(format!("one of these fields is needed: {}", names.join(", "))))
    }
}

impl FromJson for Fields {
    fn from_json(value: &Value) -> Result<Self> {
        let object = value.as_object().ok_or_else(|| super::values::expected("an object", value))?;
        Ok(Self(object.clone().into_iter().collect()))
    }
}

/// Keeps a repeated name, where `serde_json` would silently take the last.
impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
