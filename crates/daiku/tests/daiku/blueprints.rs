//! Copy and paste.

use daiku::{Blueprint, Command, Filter, Material, MaterialId, Paste, Piece, Refusal, Vec3, World};
use fastrand::Rng;

use crate::scenes::{self, front, one_wall, void, world_with};

fn paste(blueprint: &Blueprint, cell: [i32; 3], turns: u8, mirror: bool) -> Command {
    Command::Paste(Paste::new(blueprint.clone(), cell).with_turns(turns).with_mirror(mirror))
}

#[test]
fn a_pasted_building_is_the_original_turned_and_mirrored() {
    let mut rng = Rng::with_seed(11);
    let mut filter = Filter::default();
    (filter.ground, filter.scenery, filter.doors) = (false, false, false);
    for (turns, mirror) in (0..4).flat_map(|turns| [(turns, false), (turns, true)]) {
        let world = scenes::jumble(&mut rng, 120);
        let blueprint = Blueprint::from_bytes(&world.copy([-3, 0, -3], [3, 3, 4]).unwrap().to_bytes()).unwrap();
        let mut pasted = void();
        pasted.apply(paste(&blueprint, [10, 0, 20], turns, mirror)).unwrap();
        assert_eq!((pasted.piece_count(), pasted.opening_count()), (world.piece_count(), world.opening_count()));
        let ghost = Paste::new(blueprint, [10, 0, 20]).with_turns(turns).with_mirror(mirror).pieces().unwrap();
        assert!(ghost.iter().eq(pasted.pieces().map(|(_, piece)| piece)));

        let turn = |v: Vec3| {
            (0..turns).fold(Vec3::new(if mirror { -v.x } else { v.x }, v.y, v.z), |v, _| Vec3::new(v.z, v.y, -v.x))
        };
        let half = if turns % 2 == 0 { Vec3::new(21.0, 0.0, 24.0) } else { Vec3::new(24.0, 0.0, 21.0) };
        let carry = |p: Vec3| turn(p - Vec3::new(3.0, 0.0, 6.0)) + Vec3::new(60.0, 0.0, 120.0) + half;
        let differs = |_: &usize| {
            let (from, dir) = (scenes::point(&mut rng), scenes::direction(&mut rng));
            match (
                world.filtered(filter).ray(from, dir, 30.0),
                pasted.filtered(filter).ray(carry(from), turn(dir), 30.0),
            ) {
                // At a corner, the other wall may now hold the joint, and show its rim there.
                (Some(a), Some(b)) => {
                    (a.distance - b.distance).abs() > 0.01
                        || (a.part != b.part && ![a.part, b.part].contains(&Some(daiku::Part::Rim)))
                }
                (a, b) => a.is_some() != b.is_some(),
            }
        };
        let differing = (0..4000).filter(differs).count();
        assert!(differing < 12, "{differing} rays differ after {turns} turns, mirrored: {mirror}");
    }
}

#[test]
fn four_turns_and_two_mirrors_lead_back() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..10 {
        let again = |world: &World, turns, mirror| {
            let mut next = void();
            next.apply(paste(&world.copy([-3, 0, -3], [3, 3, 3]).unwrap(), [-3, 0, -3], turns, mirror)).unwrap();
            next
        };
        let world = scenes::jumble(&mut rng, 100);
        assert_eq!(again(&world, 0, false).building_hash(), world.building_hash());
        assert_eq!(again(&again(&world, 0, true), 0, true).building_hash(), world.building_hash());
        assert_eq!(again(&again(&world, 1, false), 3, false).building_hash(), world.building_hash());
    }
}

#[test]
fn a_paste_is_whole_or_not_at_all() {
    let mut world = World::default();
    [front(), Piece::floor([0, 1, 0]).with_material(MaterialId::STONE)]
        .into_iter()
        .for_each(|piece| assert!(world.place(piece).is_ok()));
    let (blueprint, digest) = (world.copy([0; 3], [0; 3]).unwrap(), world.digest());
    assert_eq!(world.apply(paste(&blueprint, [0; 3], 1, false)).unwrap_err().code(), "occupied");
    assert_eq!(world.apply(paste(&blueprint, [5, 3, 5], 0, false)), Err(Refusal::Unsupported));
    assert_eq!(world.apply(paste(&blueprint, [i32::MAX; 3], 0, false)).unwrap_err().code(), "too_large");
    assert_eq!(world.digest(), digest);
    assert_eq!(one_wall().0.copy([5; 3], [6; 3]).unwrap_err().code(), "not_found");

    let mut other =
        world_with(|settings| settings.materials = vec![Material::new("Stone", 1.0), Material::new("wood", 1.0)]);
    other.apply(Command::Paste(Paste::new(blueprint.clone(), [0; 3]).with_owner(9))).unwrap();
    assert_eq!(other.pieces().map(|(_, piece)| (piece.material.0, piece.owner)).collect::<Vec<_>>(), [(1, 9), (0, 9)]);
    for mut unfit in
        [world_with(|settings| settings.materials.truncate(1)), world_with(|settings| settings.cell[1] = 3.0)]
    {
        assert_eq!(unfit.apply(paste(&blueprint, [0; 3], 0, false)).unwrap_err().code(), "invalid");
    }
}

#[test]
fn a_room_beside_itself_can_share_the_wall_and_rules_may_differ() {
    for (from_confined, to_confined) in [(false, true), (true, false)] {
        let mut world = world_with(|settings| settings.rules.confine = from_confined);
        for side in daiku::Side::ALL {
            let wall = world.place(Piece::wall([0; 3], side)).unwrap();
            world.cut(wall, daiku::Opening::new(daiku::Shape::circle(0.5), [3.0, 2.0, 3.0])).unwrap();
        }
        let room = world.copy([0; 3], [0; 3]).unwrap();
        let mut row = world_with(|settings| settings.rules.confine = to_confined);
        for i in 0..2 {
            row.apply(Command::Paste(Paste::new(room.clone(), [i, 0, 0]).with_skip_occupied(true))).unwrap();
        }
        assert_eq!((row.piece_count(), row.opening_count()), (7, 7));
        assert_eq!([row.ray([-1.0, 2.0, 3.0], Vec3::X, 20.0), row.ray([9.0, 2.0, -1.0], Vec3::Z, 20.0)], [None; 2]);
    }
}
