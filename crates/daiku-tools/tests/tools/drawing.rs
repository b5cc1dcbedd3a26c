use daiku::{Command, Fill, Hinge, Opening, Piece, Shape, Side, Vec3, World};
use daiku_tools::{Mount, pieces_to_redraw};

#[test]
fn damage_redraws_nothing_and_a_style_redraws_what_it_is_on() {
    let mut world = World::default();
    let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
    let opening = world.cut(wall, Opening::new(Shape::circle(0.5), [3.0, 2.0, 0.0])).unwrap();
    let mut redrawn = |command| {
        let changes = world.apply(command).unwrap();
        pieces_to_redraw(&world, &changes)
    };
    assert_eq!(redrawn(Command::Damage { piece: wall.into(), amount: 1.0 }), []);
    assert_eq!(redrawn(Command::TagOpening { opening, data: Some(5), style: None }), []);
    assert_eq!(redrawn(Command::TagOpening { opening, data: None, style: Some(5) }), [wall]);
    assert_eq!(redrawn(Command::remove(wall)), [wall]);
}

#[test]
fn models_face_out_and_each_leaf_fills_its_half() {
    let mut world = World::default();
    let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
    let door = Opening::new(Shape::rect(2.0, 2.0), [2.0, 1.5, 0.0]).with_fill(Fill::Door).with_hinge(Hinge::BothU);
    world.cut(wall, door).unwrap();
    let geometry = world.geometry(wall).unwrap();
    let holds = |mount: Mount, at: [f64; 3], size: [f64; 2]| {
        let front = geometry.pose().transform_vector(mount.pose.transform_vector(Vec3::Z));
        let miss = geometry.pose().transform_point(mount.pose.position) - Vec3::from(at);
        mount.size == size && miss.length() < 1e-9 && (front + Vec3::Z).length() < 1e-9
    };
    assert!(holds(Mount::of_wall(&world, wall).unwrap(), [3.0, 0.0, 0.0], [6.0, 4.0]));
    let leaves: Vec<_> = geometry.panes().iter().map(|pane| Mount::of_pane(&world, wall, pane).unwrap()).collect();
    for x in [1.5, 2.5] {
        assert!(leaves.iter().any(|&leaf| holds(leaf, [x, 1.5, 0.0], [1.0, 2.0])), "{leaves:?}");
    }
}
