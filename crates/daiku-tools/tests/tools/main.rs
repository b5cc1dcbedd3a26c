//! The tools, worked by a pointer and buttons, with no engine.

mod drawing;
mod grid;
mod houses;
mod openings;
mod player;
mod random;
mod trim;
