//! The work that commands take, as the budget counts it. Nothing here is timed.

use daiku::{Command, Fill, Opening, Piece, Shape, Side, World};

use crate::oracle;
use crate::scenes::{one_wall, portholes};

#[test]
fn a_command_is_refused_just_past_its_work_and_changes_nothing() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut world = World::default();
    for _ in 0..500 {
        let command = crate::scenes::any_command(&mut rng, &world);
        world.set_budget(None);
        let Ok(work) = world.work(&command) else { continue };
        let (digest, unlimited) = (world.digest(), world.check(&command));
        world.set_budget(Some(work - 1));
        let refusal = world.apply(command.clone()).unwrap_err();
        assert!(refusal.code() == "too_large" && refusal.to_string().contains("budget"), "{refusal}");
        assert_eq!(world.digest(), digest);
        world.set_budget(Some(work));
        assert_eq!(world.apply(command), unlimited);
    }
}

#[test]
fn the_budget_covers_a_collapse_and_outlasts_a_rollback() {
    let (mut world, post) = one_wall();
    let deck = (0..2500).map(|i| Command::Place(Piece::floor([i % 50, 1, i / 50])));
    world.apply(Command::Group(deck.collect())).unwrap();
    let unlimited = world.checkpoint();
    world.set_budget(Some(1000));
    world.rollback(&unlimited);
    assert_eq!(world.remove(post).unwrap_err().code(), "too_large");
    assert!(world.remove(Piece::floor([20, 1, 20]).site).is_ok());
}

#[test]
fn many_cuts_in_one_step_take_work_in_step_with_their_number() {
    let (world, wall) = one_wall();
    let [few, many] = [100, 400].map(|count| world.work(&Command::Group(portholes(wall, count))).unwrap());
    assert!(many < 6 * few, "{few} and {many}");
}

#[test]
fn tagging_an_opening_takes_the_same_work_at_any_size() {
    let work = |radius: f64| {
        let (mut world, wall) = one_wall();
        let opening = world.cut(wall, Opening::new(Shape::circle(radius), [radius + 2.0, 2.0, 0.0])).unwrap();
        world.work(&Command::TagOpening { opening, data: Some(1), style: None }).unwrap()
    };
    assert_eq!(work(1.0), work(120.0));
}

#[test]
fn a_free_wall_at_a_shared_end_takes_work_in_step_with_the_walls_there() {
    let work = |count: u16| {
        let spoke = |share: f64| {
            let (sin, cos) = (share * std::f64::consts::TAU).sin_cos();
            Command::Place(Piece::free_wall([0.0; 3], [20.0 * cos, 0.0, 20.0 * sin], 3.0))
        };
        let mut world = World::default();
        world.apply(Command::Group((0..count).map(|i| spoke(f64::from(i) / f64::from(count))).collect())).unwrap();
        world.work(&spoke(0.1234)).unwrap()
    };
    let [few, many] = [50, 200].map(work);
    assert!(many < 6 * few, "{few} and {many}");
}

#[test]
fn nested_panes_fill_their_hole_once() {
    let (mut world, wall) = one_wall();
    let pane = |i: u8| Opening::new(Shape::circle(0.3 + 0.01 * f64::from(i)), [3.0, 2.0, 0.0]).with_fill(Fill::Glass);
    world.apply(Command::Group((0..150).map(|i| Command::cut(wall, pane(i))).collect())).unwrap();
    let geometry = world.geometry(wall).unwrap();
    let glass: f64 = geometry.panes().iter().map(|pane| oracle::volume(&pane.mesh) / 0.02).sum();
    let hole = 24.0 - oracle::volume(&geometry.mesh()) / 0.2;
    assert!((glass - hole).abs() < 1e-3 && hole > 9.9, "{glass} m² of glass in a hole of {hole}");
    let frames: f64 = geometry.frames().iter().map(|frame| oracle::volume(&frame.mesh) / 0.06).sum();
    assert!((frames - std::f64::consts::PI * (1.88f64.powi(2) - 1.79f64.powi(2))).abs() < 0.02, "{frames}");
}

#[test]
fn a_shape_over_many_walls_cuts_each_as_it_would_alone() {
    let mut world = World::default();
    let walls: Vec<_> = (0..36).map(|i| world.place(Piece::wall([i % 6, i / 6, 0], Side::NegZ)).unwrap()).collect();
    // A comb, with a hundred slanted teeth that run across all of them.
    let tooth = |i: i32| {
        [[-17.0, 0.0], [17.0, 0.3], [17.0, 0.4], [-17.0, 0.1]].map(|[u, v]| [u, v + 0.2 * f64::from(i) - 10.0])
    };
    let comb = (0..100).flat_map(tooth).chain([[-17.5, 9.9], [-17.5, -10.0]]);
    world.cut(walls[6], Opening::new(Shape::polygon(comb), [18.0, 12.0, 0.0]).with_fill(Fill::Glass)).unwrap();
    let geometries: Vec<_> = walls.iter().map(|&id| world.geometry(id).unwrap()).collect();
    let solid: f64 = geometries.iter().map(|geometry| oracle::volume(&geometry.mesh()) / 0.2).sum();
    let glass: f64 = geometries.iter().flat_map(|g| g.panes()).map(|pane| oracle::volume(&pane.mesh) / 0.02).sum();
    let hole = 100.0 * 34.0 * 0.1 + 0.5 * 19.9;
    assert!((36.0 * 24.0 - solid - hole).abs() < 0.05 && (glass - hole).abs() < 0.05, "{solid} and {glass}");
}

#[test]
fn the_work_of_plain_commands_is_as_the_manual_says() {
    let mut world = World::default();
    let work = world.work(&Command::Place(crate::scenes::front())).unwrap();
    let post = world.place(crate::scenes::front()).unwrap();
    for cell in 0..900 {
        world.place(daiku::Piece::floor([cell / 30, 1, cell % 30])).unwrap();
    }
    assert_eq!((work, world.work(&Command::remove(post)).unwrap() / 900), (3, 4));
}
