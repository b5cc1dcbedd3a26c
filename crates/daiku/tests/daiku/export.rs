//! Exports, as Khronos's validator sees them.

use daiku::{ExportOptions, World};
use fastrand::Rng;

/// Prints what the validator finds in each file that is an error or a warning, then `checked`.
const VALIDATE: &str = "
    const files = process.argv.slice(1).map(name => new Uint8Array(require('fs').readFileSync(name)));
    Promise.all(files.map(bytes => require('gltf-validator').validateBytes(bytes, { maxIssues: 0 }))).then(reports => {
        for (const issue of reports.flatMap(report => report.issues.messages)) if (issue.severity < 2) console.log(issue);
        console.log('checked');
    });";

#[test]
#[ignore = "needs Node.js and gltf-validator, which `cargo xtask test` provides"]
fn the_validator_finds_no_error_and_no_warning() {
    let modules =
        std::env::var_os("DAIKU_NODE_MODULES").expect("DAIKU_NODE_MODULES names the folder that has gltf-validator");
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(14));
    let worlds = [
        World::default(),
        World::from_bytes(include_bytes!("../samples/version-1.daiku")).unwrap(),
        crate::scenes::jumble(&mut rng, 200),
        crate::scenes::any_jumble(&mut rng, 300),
        daiku::script::build(include_bytes!("../samples/version-2-camp.jsonl")).unwrap(),
        daiku::script::build(include_bytes!("../../../../examples/villa.jsonl")).unwrap(),
    ];
    let mut node = std::process::Command::new("node");
    node.env("NODE_PATH", modules).args(["-e", VALIDATE]);
    for (i, (world, colliders)) in worlds.iter().flat_map(|world| [(world, false), (world, true)]).enumerate() {
        let path = folder.path().join(format!("{i}.glb"));
        world.export(&path, ExportOptions::default().with_colliders(colliders)).unwrap();
        node.arg(path);
    }
    let output = node.output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).trim(),
        "checked",
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn colliders_are_named_for_godot() {
    let (mut world, wall) = crate::scenes::one_wall();
    world.cut(wall, crate::scenes::rect(3.0, 2.0, 1.0, 1.0)).unwrap();
    let count = |colliders| {
        String::from_utf8_lossy(&world.to_glb(ExportOptions::default().with_colliders(colliders)).unwrap())
            .matches("-convcolonly\"")
            .count()
    };
    assert_eq!([count(false), count(true)], [0, 4]);
}
