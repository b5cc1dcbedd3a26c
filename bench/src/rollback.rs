//! Checkpoints and rollbacks, in a small town and a large one.

use daiku::Piece;
use daiku_bench::town::Town;

use crate::timing::{self, duration, least, once};

const SMALL: usize = 1000;
const GUESSES: usize = 200;

/// The time for a checkpoint, a wall, and the rollback: for walls in one corner, and for walls all over the town.
fn guess_and_take_back(pieces: usize, corner: i32) -> [f64; 2] {
    let mut town = Town::new(pieces, 0.3);
    let anywhere = town.new_walls(GUESSES * timing::ROUNDS);
    town.side = corner;
    let nearby = town.new_walls(GUESSES);
    let world = &mut town.world;
    [nearby, anywhere].map(|walls| {
        // In a large town, each round takes other walls, so that it does not find them in a cache.
        let mut walls = walls.iter().cycle();
        let mut guess = |wall: &Piece| {
            let checkpoint = world.checkpoint();
            world.place(*wall).expect("the slot is free");
            assert_eq!(world.rollback(&checkpoint).removed().count(), 1);
        };
        least(|| once(|| walls.by_ref().take(GUESSES).for_each(&mut guess)).0) / GUESSES as f64
    })
}

pub fn measure(large: usize) {
    let sizes = [SMALL, large].map(|pieces| format!("{pieces} pieces"));
    timing::heading("A checkpoint, a wall and a rollback", &["where", &sizes[0], &sizes[1], "growth"]);
    let corner = Town::new(SMALL, 0.0).side;
    let [small, large] = [SMALL, large].map(|pieces| guess_and_take_back(pieces, corner));
    for (i, place) in ["in one district", "anywhere"].into_iter().enumerate() {
        println!("| {place} | {} | {} | {:.2}× |", duration(small[i]), duration(large[i]), large[i] / small[i]);
    }
}
