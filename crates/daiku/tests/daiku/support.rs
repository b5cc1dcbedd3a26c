//! What stands, what falls, and damage.

use daiku::{Command, Edit, Material, MaterialId, Piece, Pose, Refusal, Side, World};

use crate::scenes::{front, one_wall, quad, rect, world_with};

#[test]
fn a_piece_needs_an_edge_not_a_corner() {
    let (world, _) = one_wall();
    let stands = |piece| world.check(&Command::Place(piece)).is_ok();
    assert!(
        [Piece::floor([0, 1, -1]), Piece::roof([0, 1, 0]), Piece::ramp([0, 1, 0], Side::PosZ)].into_iter().all(stands)
    );
    assert!(
        ![Piece::floor([1, 1, 0]), Piece::wall([0, 1, 0], Side::NegX), Piece::ramp([0, 1, 0], Side::NegZ)]
            .into_iter()
            .any(stands)
    );
    assert_eq!([4.0, 4.01].map(|y| stands(Piece::free_wall([1.0, y, -1.0], [2.0, y, 1.0], 1.0))), [true, false]);
}

#[test]
fn what_falls_is_reported_nearest_first_and_edits_do_not_weaken() {
    let (mut world, base) = one_wall();
    let floors: Vec<_> = (0..4).map(|k| world.place(Piece::floor([0, 1, k])).unwrap()).collect();
    let sign = world.place(Piece::free_wall([1.0, 4.1, 8.0], [3.0, 4.1, 9.0], 1.0)).unwrap();
    world.cut(sign, daiku::Opening::new(daiku::Shape::circle(0.2), [2.0, 4.6, 8.5])).unwrap();
    assert!(
        world.apply(Command::Edit { piece: base.into(), edit: Edit::tiles(1..=6) }).unwrap().collapsed().is_empty()
    );
    let changes = world.remove(base).unwrap();
    let fell: Vec<_> = changes.collapsed().iter().map(|fallen| (fallen.piece, fallen.distance)).collect();
    assert_eq!(fell, [(floors[0], 1), (floors[1], 2), (floors[2], 3), (sign, 3), (floors[3], 4)]);
    assert_eq!((changes.removed().count(), world.piece_count(), world.opening_count()), (6, 0, 0));
}

#[test]
fn the_search_has_no_cap() {
    let (mut world, first) = one_wall();
    (0..10_000).for_each(|i| assert!(world.place(Piece::floor([i, 1, 0])).is_ok()));
    let last = world.place(Piece::wall([9999, 0, 0], Side::NegZ)).unwrap();
    assert!(world.remove(first).unwrap().collapsed().is_empty());
    assert_eq!(world.remove(last).unwrap().collapsed().last().unwrap().distance, 10_000);
}

#[test]
fn terrain_holds_pieces_up_and_furniture_does_not() {
    let mut world = world_with(|settings| settings.ground = None);
    let slab = quad([[-9.0, 1.0, -9.0], [9.0, 1.0, -9.0], [9.0, 1.0, 9.0], [-9.0, 1.0, 9.0]]);
    world.add_scenery(slab.clone().with_support(false)).unwrap();
    assert_eq!(world.place(front()), Err(Refusal::Unsupported));
    let scenery = world.add_scenery(slab).unwrap();
    let pieces = [front(), Piece::floor([0, 1, 0])].map(|piece| world.place(piece).unwrap());
    let lower = |y| Command::MoveScenery { scenery, pose: Pose::at([0.0, y, 0.0]) };
    assert!(world.apply(lower(-1.0)).unwrap().collapsed().is_empty());
    for command in [lower(-1.1), Command::RemoveScenery(scenery)] {
        assert_eq!(
            world.check(&command).unwrap().collapsed().iter().map(|fallen| fallen.piece).collect::<Vec<_>>(),
            pieces
        );
    }
}

#[test]
fn with_support_off_nothing_falls() {
    let mut world = world_with(|settings| settings.support = false);
    let pieces = [9, 10].map(|j| world.place(Piece::wall([0, j, 0], Side::NegZ)).unwrap());
    assert_eq!(world.remove(pieces[0]).unwrap().removed().collect::<Vec<_>>(), [pieces[0]]);
}

#[test]
fn damage_repair_and_a_new_material_keep_the_openings() {
    let (mut world, wall) = one_wall();
    let (window, piece) = (world.cut(wall, rect(3.0, 2.0, 1.0, 1.0)).unwrap(), wall.into());
    let steps = [
        (Command::Damage { piece, amount: 100.0 }, 50.0),
        (Command::Repair { piece, amount: 25.0 }, 75.0),
        (Command::SetMaterial { piece, material: MaterialId::METAL }, 250.0),
        (Command::Repair { piece, amount: 1e9 }, 500.0),
    ];
    for (command, health) in steps {
        assert!(world.apply(command).unwrap().reshaped().is_empty());
        assert_eq!((world.health(wall), world.openings_in(wall)), (Some(health), vec![window]));
    }
    for command in [
        Command::Damage { piece, amount: -1.0 },
        Command::Damage { piece, amount: f64::NAN },
        Command::SetMaterial { piece, material: MaterialId(3) },
    ] {
        assert_eq!(world.apply(command).unwrap_err().code(), "invalid");
    }
    assert_eq!(world.apply(Command::Damage { piece, amount: 500.0 }).unwrap().removed().count(), 1);
}

#[test]
fn bad_settings_and_sites_are_refused() {
    let refusal = |change: fn(&mut daiku::Settings)| {
        let mut settings = daiku::Settings::default();
        change(&mut settings);
        World::new(settings).unwrap_err().to_string()
    };
    assert!(refusal(|settings| settings.cell[1] = 0.0).contains("cell"));
    assert!(refusal(|settings| settings.thickness = 2.0).contains("quarter"));
    assert!(refusal(|settings| settings.materials.push(Material::new("Wood", 1.0))).contains("two materials"));
    let free = |to, height| Piece::free_wall([0.0; 3], to, height);
    let cases = [
        (Piece::wall([i32::MAX, 0, 0], Side::PosX), "too_large"),
        (Piece::floor([0, i32::MIN, 0]), "too_large"),
        (free([-1e12, 0.0, 0.0], 1.0), "too_large"),
        (free([0.0; 3], 1.0), "invalid"),
        (free([1.0, 1.0, 0.0], 1.0), "invalid"),
        (free([1.0, 0.0, 0.0], f64::NAN), "invalid"),
        (free([1.0, 0.0, 0.0], 1.0).with_thickness(0.0), "invalid"),
    ];
    for (piece, code) in cases {
        assert_eq!(World::default().place(piece).unwrap_err().code(), code, "{piece:?}");
    }
}
