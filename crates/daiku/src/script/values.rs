//! Values as a script spells them, coming in and going out.

use serde_json::{Value, json};

use super::fields::{Fields, excerpt, same_word, unknown};
use crate::refusal::{at_most, require};
use crate::{Facing, Fill, Flight, Hinge, Kind, Part, Refusal, Result, Shape, Side, Site, Vec3, limits};

pub(super) trait FromJson: Sized {
    fn from_json(value: &Value) -> Result<Self>;
}

pub(super) fn expected(what: &str, found: &Value) -> Refusal {
    Refusal::Invalid(format!("expected {what}, not {}", excerpt(found)))
}

impl FromJson for Value {
    fn from_json(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

impl FromJson for f64 {
    fn from_json(value: &Value) -> Result<Self> {
        value.as_f64().ok_or_else(|| expected("a number", value))
    }
}

impl FromJson for bool {
    fn from_json(value: &Value) -> Result<Self> {
        value.as_bool().ok_or_else(|| expected("true or false", value))
    }
}

impl FromJson for String {
    fn from_json(value: &Value) -> Result<Self> {
        value.as_str().map(str::to_owned).ok_or_else(|| expected("a string", value))
    }
}

macro_rules! whole_numbers {
    ($($integer:ty),*) => {$(
        impl FromJson for $integer {
            fn from_json(value: &Value) -> Result<Self> {
                let whole = value.as_u64().map(i128::from).or(value.as_f64().filter(|n| n.fract() == 0.0).map(|n| n as i128));
                let whole = whole.ok_or_else(|| expected("a whole number", value))?;
                require!(whole >= 0 || Self::MIN != 0, Invalid, "{value} is negative");
                Self::try_from(whole).map_err(|_| Refusal::TooLarge(format!("{value} is too large")))
            }
        }
    )*};
}
whole_numbers!(i32, u32, u64);

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(value: &Value) -> Result<Self> {
        value.as_array().ok_or_else(|| expected("a list", value))?.iter().map(T::from_json).collect()
    }
}

impl<T: FromJson, const N: usize> FromJson for [T; N] {
    fn from_json(value: &Value) -> Result<Self> {
        let wrong = || expected(&format!("a list of {N}"), value);
        value.as_array().filter(|list| list.len() == N).ok_or_else(wrong)?;
        Vec::from_json(value)?.try_into().map_err(|_| wrong())
    }
}

impl FromJson for Vec3 {
    fn from_json(value: &Value) -> Result<Self> {
        <[f64; 3]>::from_json(value).map(Self::from)
    }
}

impl FromJson for Shape {
    fn from_json(value: &Value) -> Result<Self> {
        let (mut fields, names) = (Fields::from_json(value)?, ["rect", "circle", "arch", "polygon", "svg", "size"]);
        fields.allow("a shape", &names)?;
        let shape = match fields.one_of(&names[..5])? {
            "rect" => fields.take("rect").map(|[width, height]: [f64; 2]| Self::rect(width, height)),
            "circle" => fields.take("circle").map(Self::circle),
            "arch" => fields.take("arch").map(|[width, height]: [f64; 2]| Self::arch(width, height)),
            "polygon" => {
                let points: Vec<[f64; 2]> = fields.take("polygon")?;
                at_most("points in a shape", points.len().saturating_sub(1), limits::POINTS_IN_A_SHAPE)?;
                Ok(Self::polygon(points))
            }
            _ => Self::svg(&fields.take::<String>("svg")?, fields.take("size")?),
        }?;
        fields.finish().map(|()| shape)
    }
}

/// A type whose values are fixed words.
pub(super) trait Word: Copy + PartialEq + 'static {
    const WHAT: &str;
    const WORDS: &[(&str, Self)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, value)| *value == self).map_or("", |(word, _)| word)
    }
}

impl<T: Word> FromJson for T {
    fn from_json(value: &Value) -> Result<Self> {
        // Word processors turn a hyphen into a minus or a dash.
        let typed = String::from_json(value)?.replace(['−', '–'], "-");
        let found = Self::WORDS.iter().find(|(word, _)| same_word(&typed, word)).map(|&(_, value)| value);
        found.ok_or_else(|| Refusal::Invalid(unknown(Self::WHAT, &typed, Self::WORDS.iter().map(|(word, _)| *word))))
    }
}

macro_rules! words {
    ($kind:ty, $what:literal: $($word:literal $value:ident),*) => {
        impl Word for $kind {
            const WHAT: &str = $what;
            const WORDS: &[(&str, Self)] = &[$(($word, Self::$value)),*];
        }
    };
}
words!(Kind, "a kind of piece": "wall" Wall, "floor" Floor, "ramp" Ramp, "roof" Roof, "free_wall" FreeWall);
words!(Side, "a side": "-x" NegX, "+x" PosX, "-z" NegZ, "+z" PosZ);
words!(Fill, "a fill": "open" Open, "glass" Glass, "door" Door);
words!(Facing, "a facing": "positive" Positive, "negative" Negative);
words!(Hinge, "a hinge": "low_u" LowU, "high_u" HighU, "low_v" LowV, "high_v" HighV);
words!(Part, "a part": "front" Front, "back" Back, "rim" Rim, "lining" Lining, "glass" Glass, "door" Door);
words!(Flight, "a flight": "half_left" HalfLeft, "half_right" HalfRight, "l_left" LLeft, "l_right" LRight, "u_left" ULeft, "u_right" URight);
words!(Permission, "a rule": "allow" Allow, "refuse" Refuse);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Permission {
    Allow,
    Refuse,
}

/// A number without the noise in its last digits: to a nanometre, or to a micrometre if it came from an `f32`.
pub(super) fn tidy(number: f64, per_unit: f64) -> f64 {
    if number.abs() < 1e6 { (number * per_unit).round() / per_unit + 0.0 } else { number }
}

pub(super) fn point(point: Vec3) -> Value {
    json!(point.map(|c| tidy(c, 1e9)))
}

/// The fields that `place` takes.
pub(super) fn site(site: Site) -> Value {
    let mut fields = match site {
        Site::Wall { cell, side } | Site::Ramp { cell, side } => json!({ "cell": cell, "side": side.word() }),
        Site::Floor { cell } | Site::Roof { cell } => json!({ "cell": cell }),
        Site::FreeWall(wall) => {
            json!({ "from": wall.start(), "to": wall.end(), "height": wall.height(), "thickness": wall.thickness() })
        }
    };
    fields["kind"] = site.kind().word().into();
    fields
}
