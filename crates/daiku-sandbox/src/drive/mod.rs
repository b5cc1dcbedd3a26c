//! Plays the game without a window or a player: for screenshots, tours and tests.

mod camera;
mod puppet;
mod tour;

pub use camera::check_picture_path;
pub use puppet::Puppet;
pub use tour::play_tour;
