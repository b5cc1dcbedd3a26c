//! A replica that is sent results is the same as one that is sent commands.

use daiku::{Command, Excerpt, Opening, Piece, PieceId, Plot, PlotId, Shape, Side, World};
use fastrand::Rng;

use crate::{camp, scenes};

#[test]
fn mirrored_results_give_the_same_world_and_the_same_changes() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let (mut world, command): (_, fn(&mut Rng, &World) -> Command) =
            if seed % 2 == 0 { (World::default(), scenes::command) } else { (camp::with_strength(), camp::command) };
        let mut replica = World::new(world.settings().clone()).unwrap();
        replica.mirror(&Excerpt::of_setting(&world)).unwrap();
        for round in 0..200 {
            let Ok(changes) = world.apply(command(&mut rng, &world)) else { continue };
            let mirrored = replica.mirror(&Excerpt::of(&world, &changes)).unwrap();
            assert!(
                mirrored.placed().eq(changes.placed()) && mirrored.cut().eq(changes.cut()),
                "seed {seed}, round {round}"
            );
            assert_eq!((mirrored.collapsed(), mirrored.reshaped()), (changes.collapsed(), changes.reshaped()));
        }
        assert_eq!(replica.digest(), world.digest(), "seed {seed}");
        for (id, _) in world.pieces() {
            let seen = |world: &World| (world.geometry(id).unwrap().key(), world.stability(id));
            assert_eq!(seen(&replica), seen(&world));
        }
    }
}

#[test]
fn an_excerpt_that_does_not_fit_is_refused_whole() {
    let (mut world, mut other) = (World::default(), World::default());
    let changes =
        world.apply(Command::Group((0..2).map(|x| Command::Place(Piece::floor([x, 0, 0]))).collect())).unwrap();
    other.place(Piece::floor([9, 0, 0])).unwrap();
    other.add_plot(Plot::default()).unwrap();
    let before = other.digest();
    assert_eq!(other.mirror(&Excerpt::of(&world, &changes)).unwrap_err().code(), "invalid");
    assert_eq!(other.digest(), before);
}

#[test]
fn a_command_is_renumbered_and_stamped_at_any_depth() {
    let command = |plot, piece, owner| {
        let wall = Piece::wall([0; 3], Side::NegZ).with_plot(PlotId(plot)).with_owner(owner);
        let window = Opening::new(Shape::circle(1.0), [0.0; 3]).with_owner(owner);
        Command::Batch(vec![Command::Place(wall), Command::Group(vec![Command::cut(PieceId(piece), window)])])
    };
    let mut changed = command(1, 2, 0);
    changed.renumber(|id| id + 10);
    changed.stamp_owner(7);
    assert_eq!((changed.id_count(), changed), (2, command(11, 12, 7)));
}
