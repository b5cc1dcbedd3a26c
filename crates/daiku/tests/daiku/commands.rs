//! Commands as bytes, and in other `serde` formats, from senders that cannot be trusted.

use daiku::{
    Blueprint, Command, Door, Edit, Figure, Fill, Flight, MaterialId, Opening, OpeningId, Part, Paste, Piece, PieceId,
    PieceRef, Plot, PlotId, Pose, Scenery, SceneryId, Shape, Vec3, World, limits,
};
use fastrand::Rng;

use crate::scenes::{self, front, quad};

const SAMPLE: &[u8] = include_bytes!("../samples/version-1.command");

/// A group of every kind of command in version 1.
fn every_kind() -> Command {
    let blueprint = Blueprint::from_bytes(include_bytes!("../samples/version-1.blueprint")).unwrap();
    let piece = PieceRef::Id(PieceId(300));
    let opening = OpeningId(7);
    let scenery = SceneryId(8);
    let cut = |shape| Command::cut(front().site, Opening::new(shape, [3.0, 2.0, 0.0]).with_fill(Fill::Glass));
    let building = [
        Command::Place(front()),
        cut(Shape::rect(1.0, 2.0)),
        Command::AddScenery(quad([[9.0, 0.0, 0.0], [9.0, 0.0, 1.0], [10.0, 0.0, 1.0], [10.0, 0.0, 0.0]])),
    ];
    let undo = World::default().apply(Command::Group(building.to_vec())).unwrap().inverse();
    let triangle = [[0.0; 3], [4.0, 0.0, 0.0], [0.0, 0.0, 3.0]];
    let roof = Figure::roof(triangle, 30.0).with_eaves(0.5).with_gables([1]);
    let others = [
        Command::Place(Piece::free_wall([0.0; 3], [1.0, 0.0, 2.0], 3.0)),
        Command::Remove(piece),
        Command::Edit { piece, edit: Edit::tiles([1, 5]) },
        Command::Edit { piece, edit: Edit::Flight(Flight::LRight) },
        Command::Damage { piece, amount: 1.5 },
        Command::Repair { piece, amount: 2.5 },
        Command::SetMaterial { piece, material: MaterialId::METAL },
        Command::Tag { piece, data: Some(u64::MAX), style: None },
        cut(Shape::circle(0.5)),
        cut(Shape::polygon([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])),
        cut(Shape::svg("M0 0h2v2z", [1.0, 1.0]).unwrap()),
        Command::MoveOpening { opening, at: Vec3::X },
        Command::ReshapeOpening { opening, shape: Shape::arch(1.0, 2.0), rotate: 30.0 },
        Command::RemoveOpening(opening),
        Command::DamageOpening { opening, amount: 3.5 },
        Command::RepairOpening { opening, amount: 4.5 },
        Command::TagOpening { opening, data: None, style: Some(2) },
        Command::SetFill { opening, fill: Fill::Door },
        Command::SwingDoor { door: Door::Opening(opening), open: true },
        Command::MoveScenery { scenery, pose: Pose::at([1.0, 2.0, 3.0]) },
        Command::RemoveScenery(scenery),
        Command::Paste(Paste::new(blueprint, [1, 0, -2]).with_turns(3).with_mirror(true)),
        undo,
        Command::AddPlot(Plot::vehicle(Pose::at([1.0, 2.0, 3.0])).with_cell([3.0; 3])),
        Command::Place(Piece::floor([1, 2, 3]).with_plot(PlotId(9)).with_footing(2.0)),
        Command::remove(PieceRef::InPlot(PlotId(9), front().site)),
        Command::MovePlot { plot: PlotId(9), pose: Pose::IDENTITY },
        Command::RemovePlot(PlotId(9)),
        Command::AddScenery(Scenery::height_field(&[0.0, 1.0, 2.0, 3.0], 2, 4.0).unwrap().with_key("isle")),
        Command::SetHeights { scenery, from: [1, 0], columns: 1, heights: vec![2.0, 3.0] },
        Command::Place(Piece::free_wall([0.0; 3], [1.0, 0.0, 2.0], 3.0).with_bulge(0.5).with_end_height(2.0)),
        Command::PlaceFigure { piece: roof.piece().with_paint(Part::Rim, 4), figure: roof },
        Command::PlaceWithWell { piece: Piece::stairs([0.0; 3], [4.0, 3.0, 0.0], 1.0), headroom: 2.0 },
        Command::MovePiece { piece, to: front().site },
        Command::SetFigure { piece, figure: Figure::slab(triangle).with_hole(triangle).with_thickness(0.3) },
        Command::MoveCorner { plot: Some(PlotId(9)), corner: Vec3::X, to: Vec3::Z },
        Command::Paint { piece, part: Part::Back, style: Some(7) },
        Command::OpenDoor { door: Door::Piece(PieceId(3)), from: Vec3::Y },
        Command::Define(crate::camp::beam()),
        Command::Place(crate::camp::beam().piece(Pose::at(Vec3::X).turned(30.0))),
        Command::Blast(daiku::Blast::new(Vec3::Y, 2.0, 50.0).with_carving(true)),
    ];
    Command::Group(building.into_iter().chain(others).collect())
}

fn groups(depth: usize) -> Command {
    (0..depth).fold(Command::Place(front()), |inner, _| Command::Group(vec![inner]))
}

/// If this fails, the `serde` form of something in a command has changed, and the bytes need a new version.
#[test]
fn the_sample_of_version_1_reads_and_is_written_the_same() {
    assert_eq!(Command::from_bytes(SAMPLE).unwrap(), every_kind());
    assert_eq!(every_kind().to_bytes(), SAMPLE);
    assert_eq!(Command::Place(front()).to_bytes().len(), 31);
    assert_eq!(Command::remove(PieceId(1)).to_bytes().len(), 4);
}

#[test]
fn json_without_the_fields_that_came_later_still_reads() {
    let json = serde_json::to_string(&every_kind()).unwrap();
    let later = [
        r#","hinged_at_high_u":false"#,
        r#","tied_facet":0"#,
        r#","spared":[]"#,
        r#","old_overlaps":[]"#,
        r#","plot":null"#,
        r#","footing":0"#,
        r#","carries":false"#,
        r#","heights":null"#,
        r#","key":null"#,
        r#","plots":[]"#,
        r#","props":[]"#,
        r#","when_broken":"Wall""#,
        r#","is_breach":false"#,
        r#","heights":[]"#,
    ];
    assert!(later.iter().all(|field| json.contains(field)));
    let released = later.iter().fold(json, |json, field| json.replace(field, ""));
    assert_eq!(serde_json::from_str::<Command>(&released).unwrap(), every_kind());
}

#[test]
fn commands_and_their_inverses_do_the_same_after_being_bytes() {
    let mut rng = Rng::with_seed(3);
    let mut sender = World::default();
    let mut receiver = World::default();
    for _ in 0..500 {
        let command = scenes::any_command(&mut rng, &sender);
        let received = Command::from_bytes(&command.to_bytes()).unwrap();
        assert_eq!(received, command);
        let outcome = sender.apply(command);
        assert_eq!(receiver.apply(received), outcome);
        if let Ok(changes) = outcome {
            assert_eq!(Command::from_bytes(&changes.inverse().to_bytes()).unwrap(), changes.inverse());
        }
    }
    assert!(sender.piece_count() > 10 && sender.digest() == receiver.digest());
}

#[test]
fn a_refusal_of_bytes_names_its_cause() {
    let assert_refused = |bytes: &[u8], code: &str, cause: &str| {
        let refusal = Command::from_bytes(bytes).unwrap_err();
        assert!(refusal.code() == code && refusal.to_string().contains(cause), "{cause}: {refusal}");
    };
    for length in 0..SAMPLE.len() {
        assert_refused(&SAMPLE[..length], "corrupt", "truncated");
    }
    assert_refused(&[SAMPLE, &[0]].concat(), "corrupt", "1 bytes after its end");
    assert_refused(&[&[2], &SAMPLE[1..]].concat(), "corrupt", "version 2");
    assert_refused(&[1, 127], "corrupt", "newer release");
    assert_refused(&vec![1; limits::COMMAND_BYTES + 1], "too_large", "bytes in a command");
    assert_refused(&groups(limits::GROUP_DEPTH + 1).to_bytes(), "too_large", "levels of groups");
}

#[test]
fn changed_bytes_are_refused_or_are_a_command_like_any_other() {
    let mut read = 0;
    for at in 0..SAMPLE.len() {
        for byte in [0, 1, 127, 255] {
            let mut bytes = SAMPLE.to_vec();
            bytes[at] = byte;
            let Ok(command) = Command::from_bytes(&bytes) else { continue };
            let written = command.to_bytes();
            assert_eq!(Command::from_bytes(&written).unwrap().to_bytes(), written, "{byte} at {at}");
            read += 1;
        }
    }
    assert!(read > SAMPLE.len());
}

#[test]
fn groups_are_read_as_deep_as_they_are_applied_and_no_deeper() {
    let group_of_one = &postcard::to_allocvec(&groups(1)).unwrap()[..2];
    assert!(postcard::from_bytes::<Command>(&group_of_one.repeat(100_000)).is_err());

    let too_deep = groups(limits::GROUP_DEPTH + 1);
    let refusal = World::default().apply(too_deep.clone()).unwrap_err();
    let error = serde_json::from_str::<Command>(&serde_json::to_string(&too_deep).unwrap()).unwrap_err();
    assert!(error.to_string().starts_with(&refusal.to_string()), "{error}");

    // Neither those refusals nor a group's earlier members count against what comes next.
    let deepest = Command::Group(vec![Command::Group(Vec::new()), groups(limits::GROUP_DEPTH - 1)]);
    World::default().apply(deepest.clone()).unwrap();
    assert_eq!(Command::from_bytes(&deepest.to_bytes()).unwrap(), deepest);
    assert_eq!(serde_json::from_str::<Command>(&serde_json::to_string(&deepest).unwrap()).unwrap(), deepest);
}
