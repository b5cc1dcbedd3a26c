//! Saves keep opening, and a damaged one never does.

use daiku::{Blueprint, Command, Hinge, OpeningId, Piece, PieceId, Side, Vec3, World};

use crate::scenes::{front, one_wall, rect};

const WORLD: &[u8] = include_bytes!("../samples/version-1.daiku");
const BLUEPRINT: &[u8] = include_bytes!("../samples/version-1.blueprint");
const WORLD_2: &[u8] = include_bytes!("../samples/version-2.daiku");
const BLUEPRINT_2: &[u8] = include_bytes!("../samples/version-2.blueprint");
const PLOTS_2: &[u8] = include_bytes!("../samples/version-2-plots.daiku");
const HOUSE_2: &[u8] = include_bytes!("../samples/version-2-house.daiku");
const HOUSE_BLUEPRINT_2: &[u8] = include_bytes!("../samples/version-2-house.blueprint");
const CAMP_2: &[u8] = include_bytes!("../samples/version-2-camp.daiku");
const CAMP_BLUEPRINT_2: &[u8] = include_bytes!("../samples/version-2-camp.blueprint");

/// The body of a file.
fn body(file: &[u8]) -> &[u8] {
    &file[16..file.len() - 4]
}

/// A file of the same kind as another, with this version and body and a right checksum.
fn sealed(like: &[u8], version: u16, body: &[u8]) -> Vec<u8> {
    let mut bytes = [&like[..6], &version.to_le_bytes(), &(body.len() as u64).to_le_bytes(), body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn section(tag: u32, is_required: bool, content: &[u8]) -> Vec<u8> {
    postcard::to_allocvec(&(tag, is_required, content)).unwrap()
}

/// The samples were saved from this script, which uses every field of the format. Never save them again.
#[test]
fn the_samples_of_version_1_open_whole() {
    let (world, built) = (
        World::from_bytes(WORLD).unwrap(),
        daiku::script::build(include_bytes!("../samples/version-1.jsonl")).unwrap(),
    );
    assert_eq!((world.settings(), world.next_id()), (built.settings(), built.next_id()));
    assert!(world.pieces().eq(built.pieces()) && world.openings().eq(built.openings()));
    // Version 1 kept a height field as its triangles, and it stays a mesh.
    for ((id, saved), (built_id, made)) in world.all_scenery().zip(built.all_scenery()) {
        assert_eq!((id, saved.pose, saved.supports), (built_id, made.pose, made.supports));
        assert_eq!((saved.vertices(), saved.triangles()), (made.vertices(), made.triangles()));
    }
    assert_eq!((world.piece_count(), world.opening_count(), world.all_scenery().len()), (12, 5, 2));
    assert_eq!(world.to_bytes(), WORLD);
    assert_eq!(world.building_hash(), 0x1aed05ccd424720a1f72f737b1f85a49);
    assert_eq!(Blueprint::from_bytes(BLUEPRINT).unwrap(), built.copy([-1, 0, -1], [2, 1, 2]).unwrap());
}

/// The samples were saved from this script, which uses sections 0 to 4. Never save them again.
#[test]
fn the_samples_of_version_2_open_whole() {
    let world = World::from_bytes(WORLD_2).unwrap();
    let built = daiku::script::build(include_bytes!("../samples/version-2.jsonl")).unwrap();
    assert_eq!((world.settings(), world.next_id()), (built.settings(), built.next_id()));
    assert!(world.pieces().eq(built.pieces()) && world.openings().eq(built.openings()));
    assert!(world.settings().rules.unique_free_walls);
    let hinges: Vec<_> = world.pieces().filter_map(|(_, piece)| piece.door_hinge()).collect();
    assert_eq!(hinges, [Hinge::LowU, Hinge::HighU]);
    assert_eq!(world.pieces_cut_by(OpeningId(9)), [PieceId(6)]);
    let uphill = [5, 10].map(|id| world.opening_pose(OpeningId(id)).unwrap().transform_vector(Vec3::Y));
    crate::scenes::assert_near(uphill[1], [-uphill[0].x, uphill[0].y, uphill[0].z], 1e-9);
    assert_eq!((&world.to_bytes()[..], WORLD_2[6]), (WORLD_2, 2));
    assert_eq!(world.building_hash(), 0x620e_f96d_2177_e64d_350c_9f91_4327_0742);

    let blueprint = Blueprint::from_bytes(BLUEPRINT_2).unwrap();
    assert_eq!(blueprint, built.copy([0; 3], [1, 1, 0]).unwrap());
    assert_eq!((&blueprint.to_bytes()[..], BLUEPRINT_2[6]), (BLUEPRINT_2, 2));
}

fn load_with_island(bytes: &[u8]) -> daiku::Result<World> {
    World::from_bytes_with(bytes, |_| daiku::Scenery::height_field(&[0.0, 1.0, 2.0, 3.0], 2, 4.0).ok())
}

/// The sample was saved from this script, which uses sections 5 to 9. Never save it again.
#[test]
fn the_sample_with_plots_and_terrain_opens_whole() {
    let world = load_with_island(PLOTS_2).unwrap();
    let built = daiku::script::build(include_bytes!("../samples/version-2-plots.jsonl")).unwrap();
    assert_eq!((world.settings(), world.next_id()), (built.settings(), built.next_id()));
    assert!(world.pieces().eq(built.pieces()) && world.openings().eq(built.openings()));
    assert!(world.plots().eq(built.plots()) && world.all_scenery().eq(built.all_scenery()));
    assert_eq!((world.plots().len(), world.piece_count(), world.all_scenery().len()), (2, 4, 3));
    assert_eq!(world.to_bytes(), PLOTS_2);
}

#[test]
fn the_samples_of_a_house_open_whole() {
    let built = daiku::script::build(include_bytes!("../samples/version-2-house.jsonl")).unwrap();
    let copied = built.copy([-1; 3], [1; 3]).unwrap();
    let world = World::from_bytes(HOUSE_2).unwrap();
    assert!(world.pieces().eq(built.pieces()) && world.openings().eq(built.openings()));
    assert!(world.pieces().all(|(id, _)| world.figure(id) == built.figure(id)));
    assert_eq!((world.piece_count(), world.opening_count(), &world.to_bytes()[..]), (8, 4, HOUSE_2));
    assert_eq!(Blueprint::from_bytes(HOUSE_BLUEPRINT_2).unwrap(), copied);
    assert_eq!(copied.to_bytes(), HOUSE_BLUEPRINT_2);
}

/// The samples were saved from this script, which uses sections 18 to 21. Never save them again.
#[test]
fn the_samples_of_a_camp_open_whole() {
    let built = daiku::script::build(include_bytes!("../samples/version-2-camp.jsonl")).unwrap();
    let world = World::from_bytes(CAMP_2).unwrap();
    assert!(
        world.pieces().eq(built.pieces()) && world.openings().eq(built.openings()) && world.props().eq(built.props())
    );
    assert!(world.pieces().all(|(id, _)| world.stability(id) == built.stability(id)));
    assert_eq!((world.settings(), world.piece_count(), &world.to_bytes()[..]), (built.settings(), 5, CAMP_2));
    let copied = built.copy([0; 3], [0, 1, 0]).unwrap();
    assert_eq!(Blueprint::from_bytes(CAMP_BLUEPRINT_2).unwrap(), copied);
    assert_eq!(copied.to_bytes(), CAMP_BLUEPRINT_2);
}

#[test]
fn a_section_from_a_newer_release_is_passed_over_unless_it_is_required() {
    let with = |file, extra: Vec<u8>| sealed(file, 2, &[body(file), &extra].concat());
    assert_eq!(World::from_bytes(&with(WORLD_2, section(900, false, b"note"))).unwrap().to_bytes(), WORLD_2);
    assert_eq!(Blueprint::from_bytes(&with(BLUEPRINT_2, section(900, false, b""))).unwrap().to_bytes(), BLUEPRINT_2);
    let refusal = Blueprint::from_bytes(&with(BLUEPRINT_2, section(900, true, b""))).unwrap_err();
    assert!(refusal.to_string().starts_with("it is from a newer release"), "{refusal}");

    let rows = || section(0, true, body(WORLD));
    assert_eq!(World::from_bytes(&sealed(WORLD, 2, &rows())).unwrap().to_bytes(), WORLD);
    let cases = [
        (vec![rows(), section(900, true, b"")], "it is from a newer release: it needs section 900"),
        (vec![section(0, true, b"rows of a new kind"), section(900, true, b"")], "it is from a newer release"),
        (vec![rows(), section(1, true, &[1, 77])], "it is from a newer release: it needs rule 77"),
        (vec![], "it has no section of rows"),
        (vec![rows(), rows()], "its section 0 is repeated"),
        (vec![section(1, true, &[1, 0]), rows()], "its section 0 is repeated or out of order"),
        (vec![rows(), section(1, true, &[1, 0, 0])], "it has 1 bytes after"),
        (vec![rows(), section(2, true, &[1, 99])], "a section names piece 99"),
        (vec![rows(), section(2, true, &[1, 3])], "it gives a hinge to piece 3"),
        (vec![rows(), section(3, true, &[1, 3, 1])], "a section names opening 3"),
        (vec![rows(), vec![2, 1, 255, 255, 255, 255, 15]], "its content makes no sense"),
    ];
    for (sections, cause) in cases {
        let refusal = World::from_bytes(&sealed(WORLD, 2, &sections.concat())).unwrap_err();
        assert!(refusal.code() == "corrupt" && refusal.to_string().starts_with(cause), "{cause}: {refusal}");
    }
}

#[test]
fn a_save_that_breaks_its_own_rule_on_free_walls_is_refused() {
    let mut world = World::default();
    let wall = Piece::free_wall([0.0; 3], [1.0, 0.0, 2.0], 3.0);
    world.apply(Command::Group(vec![Command::Place(wall); 2])).unwrap();
    let sections = [section(0, true, body(&world.to_bytes())), section(1, true, &[1, 0])];
    assert_eq!(World::from_bytes(&sealed(WORLD, 2, &sections.concat())).unwrap_err().code(), "corrupt");
}

#[test]
fn wrong_sections_under_a_right_checksum_are_refused_or_usable() {
    let spoilt = |file: &'static [u8]| {
        let good = body(file);
        let cut = (0..good.len()).map(|at| good[..at].to_vec());
        let changed =
            (0..good.len()).flat_map(|at| [0, 1, 3, 127, 255].map(|b| [&good[..at], &[b], &good[at + 1..]].concat()));
        cut.chain(changed).map(|body| sealed(file, 2, &body))
    };
    let mut opened = 0;
    for world in spoilt(WORLD_2).filter_map(|bytes| World::from_bytes(&bytes).ok()) {
        assert_eq!(World::from_bytes(&world.to_bytes()).unwrap().digest(), world.digest());
        opened += 1;
    }
    for world in
        spoilt(PLOTS_2).chain(spoilt(HOUSE_2)).chain(spoilt(CAMP_2)).filter_map(|bytes| load_with_island(&bytes).ok())
    {
        assert_eq!(load_with_island(&world.to_bytes()).unwrap().digest(), world.digest());
        opened += 1;
    }
    for blueprint in spoilt(BLUEPRINT_2).filter_map(|bytes| Blueprint::from_bytes(&bytes).ok()) {
        let mut world = World::default();
        if world.apply(Command::Paste(daiku::Paste::new(blueprint, [0; 3]).with_turns(1))).is_ok() {
            assert_eq!(World::from_bytes(&world.to_bytes()).unwrap().digest(), world.digest());
            opened += 1;
        }
    }
    assert!(opened > 100, "{opened}");
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let world: fn(&[u8]) -> Option<&str> = |bytes| World::from_bytes(bytes).err().map(|refusal| refusal.code());
    let blueprint: fn(&[u8]) -> Option<&str> = |bytes| Blueprint::from_bytes(bytes).err().map(|refusal| refusal.code());
    for (good, refusal) in [(WORLD, world), (BLUEPRINT, blueprint), (WORLD_2, world), (BLUEPRINT_2, blueprint)] {
        let mut bytes = good.to_vec();
        for at in 0..good.len() {
            assert_eq!(refusal(&good[..at]), Some("corrupt"), "cut at {at}");
            for _ in 0..255 {
                bytes[at] = bytes[at].wrapping_add(1);
                assert_eq!(refusal(&bytes), Some("corrupt"), "changed at {at}");
            }
            bytes[at] = good[at];
        }
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let resealed = |at: usize, byte: u8| {
        let mut bytes = WORLD[..WORLD.len() - 4].to_vec();
        bytes[at] = byte;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    };
    let mut altered = WORLD.to_vec();
    altered[40] ^= 1;
    let cases = [
        (&WORLD[..99], "truncated"),
        (&altered, "checksum"),
        (&resealed(6, 3), "newer"),
        (BLUEPRINT, "is a blueprint"),
        (b"hello", "not a saved world"),
    ];
    for (bytes, cause) in cases {
        assert!(World::from_bytes(bytes).unwrap_err().to_string().contains(cause), "{cause}");
    }
    // Content that is wrong under a right checksum is refused or usable, and never panics.
    let opened =
        (16..WORLD.len() - 4).flat_map(|at| [0, 1, 127, 255].map(|byte| World::from_bytes(&resealed(at, byte)).ok()));
    for world in opened.flatten() {
        assert_eq!(World::from_bytes(&world.to_bytes()).unwrap().digest(), world.digest());
    }
}

#[test]
fn a_failed_save_leaves_the_old_one_and_no_litter() {
    let (folder, (mut world, wall)) = (tempfile::tempdir().unwrap(), one_wall());
    let path = folder.path().join("my house.daiku");
    world.save(&path).unwrap();
    world.cut(wall, rect(3.0, 2.0, 1.0, 1.0)).unwrap();
    world.save(&path).unwrap();
    for bad in [path.join("inside"), folder.path().to_owned(), folder.path().join("no/such/folder")] {
        assert_eq!([world.save(&bad).unwrap_err().code(), World::load(&bad).unwrap_err().code()], ["io"; 2]);
    }
    assert_eq!(World::load(&path).unwrap().digest(), world.digest());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_building_hash_knows_the_building_and_not_its_history() {
    let building_hash = |commands: &[Command]| {
        let mut world = World::default();
        world.apply(Command::Group(commands.to_vec())).unwrap();
        world.building_hash()
    };
    let place = Command::Place;
    let cut = |piece: Piece, opening| Command::Cut { piece: piece.site.into(), opening };
    let (ends, twin) = ([[0.0; 3], [6.0, 0.0, 0.0]], Piece::wall([0, 0, -1], Side::PosZ));
    let square = daiku::Opening::new(daiku::Shape::polygon([[1.0, 1.0], [1.0, 2.0], [2.0, 2.0], [2.0, 1.0]]), [0.0; 3]);
    let [one, other] = [0, 1].map(|i| Piece::free_wall(ends[i], ends[1 - i], 3.0));
    let window = || rect(1.5, 1.5, 1.0, 1.0);
    assert_eq!(
        building_hash(&[place(front()), cut(front(), window())]),
        building_hash(&[place(twin), cut(twin, square)])
    );
    assert_eq!(building_hash(&[place(one), cut(one, window())]), building_hash(&[place(other), cut(other, window())]));
    assert_ne!(
        building_hash(&[place(one), cut(one, window())]),
        building_hash(&[place(one), cut(one, rect(4.5, 1.5, 1.0, 1.0))])
    );
}

#[test]
fn a_save_clears_away_what_a_killed_save_left_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let yesterday = std::time::SystemTime::now() - std::time::Duration::from_secs(24 * 60 * 60);
    let leave = |name: &str, is_old: bool| {
        let path = folder.path().join(name);
        std::fs::write(&path, "half a save").unwrap();
        if is_old {
            std::fs::File::options().write(true).open(&path).unwrap().set_modified(yesterday).unwrap();
        }
        path
    };
    let old = leave(".daiku-1-0.tmp", true);
    let of_no_process = leave(".daiku-4000000000-0.tmp", false);
    let others = [leave(".daiku-notes.tmp", true), leave("house.tmp", true), leave(".daiku-1-0.tmp.bak", true)];
    World::default().save(folder.path().join("house.daiku")).unwrap();
    assert!(!old.exists() && others.iter().all(|path| path.exists()));
    assert_eq!(of_no_process.exists(), !cfg!(unix));
}
