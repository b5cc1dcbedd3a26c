//! The tools, worked by a pointer and buttons, with no engine.

mod grid;
mod houses;
mod openings;
mod player;
mod random;
mod trim;
