//! Values as a script spells them, coming in and going out.

use serde_json::{Value, json};

use super::fields::Fields;
use super::json::{FromJson, Json};
use super::spelling::{same_word, unknown};
use crate::math::without_negative_zero;
use crate::refusal::{at_most, require};
use crate::{
    Drawing, Facing, Figure, Fill, FillRule, Flight, Hinge, Kind, Material, Part, Piece, Refusal, Result, Shape, Side,
    Site, Target, Vec3, WhenBroken, World, limits,
};

/// Steps to the metre to which replies round what was worked out in double precision.
pub(super) const NANOMETRES: f64 = 1e9;
/// Steps to the metre to which replies round what came from single precision.
pub(super) const MICROMETRES: f64 = 1e6;
/// Numbers from this size up are not rounded, since an `f64` has no digits to spare there.
const LARGEST_TIDIED: f64 = 1e6;

impl FromJson for Vec3 {
    fn from_json(value: Json) -> Result<Self> {
        <[f64; 3]>::from_json(value).map(Self::from)
    }
}

impl FromJson for Shape {
    fn from_json(value: Json) -> Result<Self> {
        let mut fields = Fields::of_object(value)?;
        fields
            .allow("a shape", &["rect", "circle", "arch", "polygon", "loops", "svg", "drawing", "size", "fill_rule"])?;
        let shape = match fields.one_of(&["rect", "circle", "arch", "polygon", "loops", "svg", "drawing"])? {
            "rect" => {
                let [width, height] = fields.take("rect")?;
                Self::rect(width, height)
            }
            "circle" => Self::circle(fields.take("circle")?),
            "arch" => {
                let [width, height] = fields.take("arch")?;
                Self::arch(width, height)
            }
            "polygon" => {
                let points: Vec<[f64; 2]> = fields.take("polygon")?;
                at_most("points in a shape", points.len().saturating_sub(1), limits::POINTS_IN_A_SHAPE)?;
                Self::polygon(points)
            }
            "loops" => {
                let loops: Vec<Vec<[f64; 2]>> = fields.take("loops")?;
                Self::loops(loops, fields.or("fill_rule", FillRule::EvenOdd)?)
            }
            "svg" => {
                let path: String = fields.take("svg")?;
                Self::svg_filled(&path, fields.take("size")?, fields.or("fill_rule", FillRule::EvenOdd)?)?
            }
            _ => {
                let file: String = fields.take("drawing")?;
                let size = fields.take("size")?;
                require!(!file.is_empty(), Invalid, "drawing must not be empty");
                require!(!file.starts_with('<'), Invalid, "drawing is the name of an SVG file, not its text");
                Drawing::from_file(file)?.shape(size)?
            }
        };
        fields.finish()?;
        Ok(shape)
    }
}

impl FromJson for Material {
    fn from_json(value: Json) -> Result<Self> {
        let mut fields = Fields::of_object(value)?;
        fields.allow("a material", &["name", "health", "reach"])?;
        let material = Self::new(fields.take::<String>("name")?, fields.take("health")?);
        Ok(Self { reach: fields.optional("reach")?, ..material })
    }
}

/// Rows of heights, laid end to end.
pub(super) struct Heights {
    pub heights: Vec<f32>,
    pub columns: usize,
}

impl FromJson for Heights {
    fn from_json(value: Json) -> Result<Self> {
        let mut heights = Vec::new();
        let mut columns = None;
        let mut is_ragged = false;
        for row in value.items()? {
            let row_start = heights.len();
            for height in row.items()? {
                heights.push(f64::from_json(height)? as f32);
            }
            let length = heights.len() - row_start;
            is_ragged |= *columns.get_or_insert(length) != length;
        }
        require!(!is_ragged, Invalid, "the rows differ in length");
        Ok(Self { heights, columns: columns.unwrap_or(0) })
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
    fn from_json(value: Json) -> Result<Self> {
        // Word processors turn a hyphen into a minus or a dash.
        let typed = String::from_json(value)?.replace(['−', '–'], "-");
        let found = Self::WORDS.iter().find(|(word, _)| same_word(&typed, word)).map(|&(_, value)| value);
        found.ok_or_else(|| Refusal::Invalid(unknown(Self::WHAT, &typed, Self::WORDS.iter().map(|(word, _)| *word))))
    }
}

impl Word for Kind {
    const WHAT: &str = "a kind of piece";
    const WORDS: &[(&str, Self)] = &Self::NAMED;
}

macro_rules! words {
    ($kind:ty, $what:literal: $($word:literal $value:ident),*) => {
        impl Word for $kind {
            const WHAT: &str = $what;
            const WORDS: &[(&str, Self)] = &[$(($word, Self::$value)),*];
        }
    };
}
words!(Side, "a side": "-x" NegX, "+x" PosX, "-z" NegZ, "+z" PosZ);
words!(Fill, "a fill": "open" Open, "glass" Glass, "door" Door);
words!(FillRule, "a fill rule": "evenodd" EvenOdd, "nonzero" NonZero);
words!(Facing, "a facing": "positive" Positive, "negative" Negative);
words!(Hinge, "a hinge": "low_u" LowU, "high_u" HighU, "low_v" LowV, "high_v" HighV, "both_u" BothU, "both_v" BothV);
words!(Part, "a part": "front" Front, "back" Back, "rim" Rim, "lining" Lining, "glass" Glass, "door" Door);
words!(Flight, "a flight": "half_left" HalfLeft, "half_right" HalfRight, "l_left" LLeft, "l_right" LRight, "u_left" ULeft, "u_right" URight);
words!(WhenBroken, "what is left when it breaks": "wall" Wall, "open" Open);
words!(Permission, "a rule": "allow" Allow, "refuse" Refuse);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Permission {
    Allow,
    Refuse,
}

/// A number without the noise in its last digits: to [`NANOMETRES`] or to [`MICROMETRES`].
pub(super) fn tidy(number: f64, per_unit: f64) -> f64 {
    if number.abs() < LARGEST_TIDIED { without_negative_zero((number * per_unit).round() / per_unit) } else { number }
}

pub(super) fn point(point: Vec3) -> Value {
    json!(point.map(|c| tidy(c, NANOMETRES)))
}

/// A target as the fields `piece`, `scenery` and `ground`; and `body`, for an op that was given bodies.
pub(super) fn target(target: Target, has_bodies: bool) -> Value {
    let scenery = if let Target::Scenery(id) = target { Some(id) } else { None };
    let mut fields = json!({ "piece": target.piece(), "scenery": scenery, "ground": target == Target::Ground });
    if has_bodies {
        fields["body"] = json!(target.body());
    }
    fields
}

/// The fields that `place` takes.
pub(super) fn site(piece: &Piece, figure: Option<Figure>, world: &World) -> Value {
    let site = piece.site;
    let mut fields = match site {
        Site::Wall { cell, side } | Site::Ramp { cell, side } => json!({ "cell": cell, "side": side.word() }),
        Site::Floor { cell } | Site::Roof { cell } => json!({ "cell": cell }),
        Site::FreeWall(wall) => {
            let mut fields = json!({ "from": wall.start(), "to": wall.end(), "height": wall.height(), "thickness": wall.thickness() });
            if !wall.is_rectangle() {
                fields["bulge"] = wall.bulge().into();
                fields["end_height"] = wall.end_height().into();
            }
            fields
        }
        Site::Stairs(it) => json!({ "from": it.foot(), "to": it.head(), "width": it.width(), "riser": it.riser() }),
        Site::Prop(it) => {
            let pose = it.pose();
            let mut fields = json!({ "prop": world.prop_of(piece).map(|prop| prop.name()), "at": pose.position });
            match pose.rotation {
                [0.0, _, 0.0, _] => fields["turn"] = tidy(pose.turn(), MICROMETRES).into(),
                rotation => fields["rotation"] = json!(rotation),
            }
            if it.is_mirrored() {
                fields["mirror"] = true.into();
            }
            fields
        }
        Site::Slab(_) | Site::FreeRoof(_) => figure.map_or(json!({}), |it| match it.pitch() {
            Some(pitch) => json!({ "outline": it.points(), "pitch": pitch, "eaves": it.eaves(), "gables": it.gables(), "thickness": it.thickness() }),
            None => json!({ "points": it.points(), "holes": it.holes(), "thickness": it.thickness() }),
        }),
    };
    fields["kind"] = site.kind().word().into();
    if let Some(plot) = piece.plot() {
        fields["plot"] = plot.0.into();
    }
    if piece.footing() > 0.0 {
        fields["footing"] = piece.footing().into();
    }
    fields
}
