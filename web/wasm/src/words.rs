//! The words by which JavaScript names tools, buttons and the like.

use daiku::{Fill, Kind, Refusal, Result};
use daiku_tools::trim::TrimKind;
use daiku_tools::{Button, Tool};

pub trait Word: Copy + PartialEq + 'static {
    const WHAT: &str;
    const WORDS: &[(&str, Self)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, value)| *value == self).map_or("", |(word, _)| word)
    }

    fn from_word(typed: &str) -> Result<Self> {
        let found = Self::WORDS.iter().find(|(word, _)| *word == typed).map(|&(_, value)| value);
        found.ok_or_else(|| {
            let known: Vec<_> = Self::WORDS.iter().map(|(word, _)| *word).collect();
            Refusal::Invalid(format!("{typed:.60} is not {}: use one of {}", Self::WHAT, known.join(", ")))
        })
    }

    /// Words with spaces between them.
    fn from_words(typed: &str) -> Result<Vec<Self>> {
        typed.split_whitespace().map(Self::from_word).collect()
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

words!(Kind, "a kind of piece on the grid": "wall" Wall, "floor" Floor, "ramp" Ramp, "roof" Roof);
words!(Fill, "a fill": "open" Open, "glass" Glass, "door" Door);
words!(Tool, "a tool":
    "hand" Hand, "wall" Wall, "floor" Floor, "ramp" Ramp, "roof" Roof, "free_wall" FreeWall, "opening" Opening,
    "tiles" Tiles, "demolish" Demolish, "copy" Copy, "room" Room, "tower" Tower, "bend" Bend, "room_floor" RoomFloor,
    "room_roof" RoomRoof, "stairs" Stairs, "corner" Corner, "paint" Paint, "prop" Prop, "base" Base
);
words!(Button, "a button":
    "use" Use, "cancel" Cancel, "variant" Variant, "fill" Fill, "snap" Snap, "grow" Grow, "shrink" Shrink,
    "widen" Widen, "narrow" Narrow, "turn" Turn, "turn_back" TurnBack
);
words!(TrimKind, "a kind of trim":
    "post" Post, "quoins" Quoins, "studs" Studs, "beam" Beam, "plinth" Plinth, "sill" Sill, "shutters" Shutters,
    "glazing_bars" GlazingBars, "handle" Handle, "ridge_cap" RidgeCap, "steps" Steps
);

const _: () = assert!(Tool::WORDS.len() == Tool::ALL.len() && TrimKind::WORDS.len() == TrimKind::ALL.len());
