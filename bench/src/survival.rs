//! What strength, props and breaches cost as they grow.

use daiku::{Blast, Command, Material, Piece, Pose, Prop, Settings, Side, World};
use daiku_bench::memory;

use crate::timing::{self, duration, each};

/// A block four storeys high, of about so many pieces, and a cell in its middle.
fn block(pieces: i32) -> (World, [i32; 3]) {
    let mut settings = Settings::default();
    settings.materials = vec![Material::new("wood", 150.0).with_reach(30.0, 30.0)];
    let mut world = World::new(settings).expect("the settings are sound");
    let side = (pieces / 12).isqrt();
    let cells = (0..side * side * 4).map(|i| [i % side, i / side / side, i / side % side]);
    let all = cells.flat_map(|cell| [Piece::floor(cell), Piece::wall(cell, Side::NegX), Piece::wall(cell, Side::NegZ)]);
    world.apply(Command::Batch(all.map(Command::Place).collect())).expect("a batch leaves out what it cannot do");
    (world, [side / 2, 0, side / 2])
}

/// Takes away a wall on the ground, which strains those above it, and builds it again.
fn undermine(pieces: i32) -> f64 {
    let (mut world, cell) = block(pieces);
    let wall = Piece::wall(cell, Side::NegX);
    each(&[(); 200], |()| {
        assert!(world.remove(wall.site).expect("it stands").stabilities().len() >= 3);
        world.place(wall)
    }) / 2.0
}

/// Carves one more small hole in a wall that has had so many.
fn breach(earlier: u32) -> f64 {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut blast =
        || Command::Blast(Blast::new([6.0 * rng.f64(), 4.0 * rng.f64(), 0.0], 0.03, 0.0).with_carving(true));
    let mut world = World::default();
    world.place(Piece::wall([0; 3], Side::NegZ)).expect("it stands on the ground");
    for _ in 0..earlier {
        world.apply(blast()).expect("the blast is sound");
    }
    let blasts: Vec<Command> = (0..20).map(|_| blast()).collect();
    each(&blasts, |blast| world.clone().apply(blast.clone()))
}

fn bytes_for_a_prop() -> usize {
    const COUNT: u32 = 100_000;
    let chest = Prop::new("chest").with_box([0.0, 0.3, 0.0], [0.5, 0.3, 0.3]);
    let (_world, _, bytes) = memory::measure(|| {
        let mut world = World::default();
        world.define(chest.clone()).expect("it is sound");
        for i in 0..COUNT {
            let pose = Pose::at([2.0 * f64::from(i % 300), 0.0, 2.0 * f64::from(i / 300)]).turned(f64::from(i));
            world.place(chest.piece(pose)).expect("it has room");
        }
        world
    });
    bytes as usize / COUNT as usize
}

pub fn measure() {
    timing::heading("Survival", &["work", "small", "large", "growth"]);
    let row = |work: &str, small: f64, large: f64| {
        println!("| {work} | {} | {} | {:.2}× |", duration(small), duration(large), large / small);
    };
    row("an edit with strength, in one building of 1,000 pieces and of 100,000", undermine(1_000), undermine(100_000));
    row("a breach in a wall that has had 50, and 1,000", breach(50), breach(1_000));
    println!("\nEach of 100,000 props of one kind takes {} bytes.", bytes_for_a_prop());
}
