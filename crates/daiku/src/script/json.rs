//! JSON that is read where it lies, straight into the type that is wanted.
//!
//! A tree of `serde_json::Value`s can take a hundred times the memory of its text. So `serde_json` checks a line and
//! decodes its numbers and strings, and the only thing kept beside the text is where each list and object ends.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Unexpected, Visitor};
use serde_json::{Number, Value};

use super::spelling::{EXCERPT_CHARS, excerpt, first_chars};
use crate::refusal::{Refusal, Result, require};

/// The text of one valid JSON object.
pub(super) struct Document<'a> {
    text: &'a str,
    /// The first byte of each list and object and the byte after its last, in order of the first. Stepping over one
    /// takes a look-up, so reading takes no longer for being deeply nested.
    containers: Vec<[u32; 2]>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        if u32::try_from(text.len()).is_err() {
            return Err(de::Error::custom("it is longer than 4 GiB"));
        }
        let mut reader = serde_json::Deserializer::from_str(text);
        if text.starts_with('"') {
            // `deserialize_map` would refuse it too, but would copy all of it into the error.
            reader.deserialize_any(ValidObject)?;
        } else {
            reader.deserialize_map(ValidObject)?;
        }
        reader.end()?;
        Ok(Self { text, containers: containers(text.as_bytes()) })
    }

    pub fn root(&self) -> Json<'_> {
        self.value_at(self.text.len() - self.text.trim_start().len())
    }

    fn value_at(&self, start: usize) -> Json<'_> {
        let bytes = self.text.as_bytes();
        let end = match bytes[start] {
            b'"' => string_end(bytes, start),
            b'[' | b'{' => {
                let index = self.containers.partition_point(|&[first, _]| (first as usize) < start);
                self.containers[index][1] as usize
            }
            _ => start + bytes[start..].iter().take_while(|&&byte| !is_between_values(byte)).count(),
        };
        Json { document: self, start, end }
    }
}

fn is_between_values(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b':' | b']' | b'}')
}

/// The byte after the closing quote of a valid string.
fn string_end(bytes: &[u8], opening_quote: usize) -> usize {
    let mut at = opening_quote + 1;
    while bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

/// Matches the brackets and braces of valid JSON.
fn containers(bytes: &[u8]) -> Vec<[u32; 2]> {
    let mut containers = Vec::new();
    let mut unclosed = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let next = if byte == b'"' { string_end(bytes, at) } else { at + 1 };
        if matches!(byte, b'[' | b'{') {
            unclosed.push(containers.len());
            containers.push([at as u32, 0]);
        } else if matches!(byte, b']' | b'}')
            && let Some(index) = unclosed.pop()
        {
            containers[index][1] = next as u32;
        }
        at = next;
    }
    containers
}

/// One value in a [`Document`]. It prints as an excerpt of its compact form.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    document: &'a Document<'a>,
    start: usize,
    end: usize,
}

/// A name in an object, and its value.
pub(super) type Member<'a> = (Cow<'a, str>, Json<'a>);

impl<'a> Json<'a> {
    fn text(self) -> &'a str {
        &self.document.text[self.start..self.end]
    }

    pub fn is_null(self) -> bool {
        self.text() == "null"
    }

    pub fn as_number(self) -> Option<Number> {
        let is_number = self.text().starts_with(|c: char| c == '-' || c.is_ascii_digit());
        if is_number { self.text().parse().ok() } else { None }
    }

    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let inside = self.text().strip_prefix('"')?.strip_suffix('"')?;
        if inside.contains('\\') { serde_json::from_str(self.text()).ok().map(Cow::Owned) } else { Some(inside.into()) }
    }

    pub fn items(self) -> Result<Children<'a>> {
        self.children('[').ok_or_else(|| expected("a list", self))
    }

    /// An object's members as they were written, with any repeated names.
    pub fn members(self) -> Result<impl Iterator<Item = Member<'a>> + Clone> {
        let mut children = self.children('{').ok_or_else(|| expected("an object", self))?;
        Ok(std::iter::from_fn(move || Some((children.next()?.as_str()?, children.next()?))))
    }

    fn children(self, opening: char) -> Option<Children<'a>> {
        self.text().starts_with(opening).then_some(Children { parent: self, at: self.start + 1 })
    }

    /// Reads it as the value of a field, which a refusal names.
    pub fn read<T: FromJson>(self, field: &str) -> Result<T> {
        T::from_json(self).map_err(|refusal| refusal.within(field))
    }

    /// Writes as `serde_json` would, but only as far as an excerpt shows.
    fn write_start(self, out: &mut String) {
        let is_enough = |out: &String| out.chars().count() > EXCERPT_CHARS;
        let quoted = |text: &str| Value::from(first_chars(text, EXCERPT_CHARS)).to_string();
        if is_enough(out) {
            return;
        }
        if let Some(items) = self.children('[') {
            out.push('[');
            for (index, item) in items.take(EXCERPT_CHARS).enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                item.write_start(out);
            }
            out.push(']');
        } else if self.text().starts_with('{')
            && let Ok(members) = self.members()
        {
            out.push('{');
            for (index, (name, value)) in first_by_name(members, EXCERPT_CHARS).into_iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                out.push_str(&quoted(&name));
                out.push(':');
                value.write_start(out);
            }
            out.push('}');
        } else if let Some(text) = self.as_str() {
            out.push_str(&quoted(&text));
        } else if let Some(number) = self.as_number() {
            out.push_str(&number.to_string());
        } else {
            out.push_str(self.text());
        }
    }
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut start = String::new();
        self.write_start(&mut start);
        f.write_str(&excerpt(&start))
    }
}

/// The items of a list, or the names and values of an object by turns.
#[derive(Clone)]
pub(super) struct Children<'a> {
    parent: Json<'a>,
    at: usize,
}

impl<'a> Iterator for Children<'a> {
    type Item = Json<'a>;

    fn next(&mut self) -> Option<Json<'a>> {
        let Json { document, end, .. } = self.parent;
        let start = (self.at..end).find(|&at| !is_between_values(document.text.as_bytes()[at]))?;
        let child = document.value_at(start);
        self.at = child.end;
        Some(child)
    }
}

/// The first members in the order of their names. A name that is repeated has its last value.
pub(super) fn first_by_name<'a>(members: impl Iterator<Item = Member<'a>>, count: usize) -> Vec<Member<'a>> {
    let mut first = BTreeMap::new();
    for (name, value) in members {
        first.insert(name, value);
        if first.len() > count {
            first.pop_last();
        }
    }
    first.into_iter().collect()
}

/// Any value, checked and thrown away. `IgnoredAny` would let through bad escapes, endless numbers and any depth.
struct Valid;

impl<'de> Deserialize<'de> for Valid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Valid {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self, A::Error> {
        while object.next_entry::<Self, Self>()?.is_some() {}
        Ok(self)
    }
}

/// As [`Valid`], for an object alone.
struct ValidObject;

impl<'de> Visitor<'de> for ValidObject {
    type Value = Valid;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Valid, E> {
        Err(E::invalid_type(Unexpected::Str(first_chars(text, EXCERPT_CHARS)), &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Valid, A::Error> {
        Valid.visit_map(object)
    }
}

/// A type that a field can hold.
pub(super) trait FromJson: Sized {
    fn from_json(value: Json) -> Result<Self>;
}

pub(super) fn expected(what: &str, found: Json) -> Refusal {
    Refusal::Invalid(format!("expected {what}, not {found}"))
}

impl FromJson for f64 {
    fn from_json(value: Json) -> Result<Self> {
        value.as_number().and_then(|number| number.as_f64()).ok_or_else(|| expected("a number", value))
    }
}

impl FromJson for bool {
    fn from_json(value: Json) -> Result<Self> {
        value.text().parse().map_err(|_| expected("true or false", value))
    }
}

impl FromJson for String {
    fn from_json(value: Json) -> Result<Self> {
        value.as_str().map(Cow::into_owned).ok_or_else(|| expected("a string", value))
    }
}

/// A number with no fraction, however it is written. One past the range of an `i128` is that range's end.
pub(super) fn whole_number(value: Json) -> Option<i128> {
    let number = value.as_number()?;
    if let Some(exact) = number.as_u64() {
        return Some(exact.into());
    }
    let rounded = number.as_f64()?;
    (rounded.fract() == 0.0).then_some(rounded as i128)
}

macro_rules! whole_numbers {
    ($($integer:ty),*) => {$(
        impl FromJson for $integer {
            fn from_json(value: Json) -> Result<Self> {
                let whole = whole_number(value).ok_or_else(|| expected("a whole number", value))?;
                require!(whole >= 0 || Self::MIN != 0, Invalid, "{value} is negative");
                Self::try_from(whole).map_err(|_| Refusal::TooLarge(format!("{value} is too large")))
            }
        }
    )*};
}
whole_numbers!(i32, u32, u64);

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(value: Json) -> Result<Self> {
        value.items()?.map(T::from_json).collect()
    }
}

impl<T: FromJson, const N: usize> FromJson for [T; N] {
    fn from_json(value: Json) -> Result<Self> {
        let wrong_length = || expected(&format!("a list of {N}"), value);
        if value.children('[').map(Iterator::count) != Some(N) {
            return Err(wrong_length());
        }
        Vec::from_json(value)?.try_into().map_err(|_| wrong_length())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_text(random: &mut fastrand::Rng, depth: u32) -> String {
        let strings = [r#""""#, r#""a""#, r#""\u0061""#, r#""b\\""#, r#""\"],{:""#, r#""壁\n""#];
        let long = format!("\"{}\"", "é".repeat(random.usize(50..70)));
        let scalars = ["null", "true", "false", "0", "-0", "1.50", "1E3", "-7", "18446744073709551616", &long];
        let space = [" ", "", "\t", "\r\n"][random.usize(..4)];
        let count = if random.u8(..20) == 0 { 70 } else { random.usize(..4) };
        let inner = |random: &mut fastrand::Rng| random_text(random, depth - 1);
        match random.u8(..if depth == 0 { 2 } else { 5 }) {
            0 => format!("{space}{}", strings[random.usize(..strings.len())]),
            1 => format!("{}{space}", scalars[random.usize(..scalars.len())]),
            2 => format!("[{}{space}]", (0..count).map(|_| inner(random)).collect::<Vec<_>>().join(",")),
            _ => {
                let member = |_| format!("{}{space}:{}", strings[random.usize(..strings.len())], inner(random));
                format!("{{{space}{}}}", (0..count).map(member).collect::<Vec<_>>().join(","))
            }
        }
    }

    fn tree(json: Json) -> Value {
        if let Ok(items) = json.items() {
            items.map(tree).collect()
        } else if let Ok(members) = json.members() {
            members.map(|(name, value)| (name, tree(value))).collect()
        } else {
            serde_json::from_str(json.text()).unwrap()
        }
    }

    #[test]
    fn it_reads_and_quotes_what_a_tree_of_values_would() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let text = format!("{{\"\":{}}}", random_text(&mut random, 3));
            let twin: Value = serde_json::from_str(&text).unwrap();
            let document = Document::parse(&text).unwrap();
            assert_eq!(tree(document.root()), twin, "{text}");
            assert_eq!(document.root().to_string(), excerpt(&twin.to_string()), "{text}");
        }
    }

    #[test]
    fn it_refuses_what_a_tree_of_values_would() {
        let deep = "[".repeat(200);
        for value in ["1e999", r#""\ud800""#, r#"{"\x":1}"#, "[1,]", "01", "1}", &deep] {
            let text = format!("{{\"a\":{value}}}");
            let twin = serde_json::from_str::<Value>(&text).unwrap_err();
            assert_eq!(Document::parse(&text).err().map(|error| error.to_string()), Some(twin.to_string()));
        }
    }
}
