//! A tick and a ray take no memory.

use daiku::{Input, Walker};
use daiku_bench::memory::{Counting, measure};
use daiku_bench::town::Town;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn ticks_and_rays_allocate_nothing() {
    let (town, calls, _) = measure(|| Town::new(2000, 0.3));
    assert!(calls > 0, "the allocator is not counting");
    let (walks, rays) = (town.walks(200), town.rays(20_000));
    let (hits, calls, _) = measure(|| {
        for &(feet, velocity) in &walks {
            let mut walker = Walker::at(feet);
            (0..300).for_each(|tick| {
                drop(walker.step(&town.world, Input::walk(velocity).with_jump(tick % 90 == 0), 1.0 / 60.0))
            });
        }
        rays.iter().filter(|&&(from, dir)| town.world.ray(from, dir, 100.0).is_some()).count()
    });
    assert!(hits > 10_000, "{hits}");
    assert_eq!(calls, 0);
}
