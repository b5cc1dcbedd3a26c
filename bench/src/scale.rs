//! What has no peer: memory, removal, collapse and threads.

use daiku::{Command, Piece, Side, Site, World};
use daiku_bench::memory;
use daiku_bench::town::Town;

use crate::timing::{self, duration, least, once};
use crate::towns::walk;

/// One connected building of `n` cells each way, with every wall and floor.
fn block(n: i32) -> World {
    let mut world = World::default();
    for (j, i, k) in (0..n).flat_map(|j| (0..n * n).map(move |c| (j, c % n, c / n))) {
        for piece in
            [Piece::wall([i, j, k], Side::NegX), Piece::wall([i, j, k], Side::NegZ), Piece::floor([i, j + 1, k])]
        {
            world.place(piece).expect("what is under it stands");
        }
    }
    world
}

/// The time to remove a piece, and how many fell. It is put back after each round.
fn removal(world: &mut World, site: Site) -> (f64, usize) {
    let mut fell = 0;
    let time = least(|| {
        let (time, changes) = once(|| world.apply(Command::Remove(site.into())).expect("the piece stands"));
        fell = changes.collapsed().len();
        world.apply(changes.inverse()).expect("nothing else has changed");
        time
    });
    (time, fell)
}

pub fn measure() {
    timing::heading("Scale", &["what", "figure"]);
    let (plain, _, bytes) = memory::measure(|| Town::new(100_000, 0.0));
    println!("| memory for an uncut piece, of 100,000 | {} bytes |", bytes / 100_000);
    println!("| an uncut piece in a save | {:.1} bytes |", plain.world.to_bytes().len() as f64 / 1e5);

    for n in [5, 33] {
        let mut world = block(n);
        let (time, _) = removal(&mut world, Site::Floor { cell: [n / 2; 3] });
        println!("| removing the middle of a building of {} pieces | {} |", world.piece_count(), duration(time));
    }
    for n in [32, 100, 316] {
        let (mut world, post) = (World::default(), Piece::wall([0, 0, 0], Side::NegZ));
        let floors = (0..n * n).map(|c| Piece::floor([c / n, 1, c % n]));
        [post].into_iter().chain(floors).for_each(|piece| drop(world.place(piece)));
        let (time, fell) = removal(&mut world, post.site);
        println!("| a collapse of {fell} pieces, for each | {} |", duration(time / fell as f64));
    }

    let town = Town::new(100_000, 0.3);
    let walks = town.walks(10_000);
    let crowd = |threads: usize| {
        std::thread::scope(|scope| {
            let world = &town.world;
            let share = |walks: &[_]| walks.iter().map(|start| walk(world, start, 30)).collect::<Vec<_>>();
            let workers: Vec<_> =
                walks.chunks(walks.len() / threads).map(|walks| scope.spawn(move || share(walks))).collect();
            workers.into_iter().flat_map(|worker| worker.join().expect("a walker never panics")).collect::<Vec<_>>()
        })
    };
    assert_eq!(crowd(1), crowd(2), "threads changed the result");
    let [one, two] = [1, 2].map(|threads| least(|| once(|| crowd(threads)).0));
    println!("| 10,000 walkers on two threads, against one | {:.2}× |", one / two);
}
