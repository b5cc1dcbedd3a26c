//! Short messages for the player.

use bevy::prelude::*;

/// Something that has just happened, or failed to.
#[derive(Message, Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
}

impl Notice {
    pub fn news(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_problem: false }
    }

    pub fn problem(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_problem: true }
    }
}

impl From<Result<String, String>> for Notice {
    fn from(outcome: Result<String, String>) -> Self {
        outcome.map_or_else(Self::problem, Self::news)
    }
}
