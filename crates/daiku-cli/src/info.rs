//! `daiku info`.

use std::collections::BTreeMap;

use daiku::{Blueprint, Fill, World};

/// A count, then how it divides, such as `5 (3 wall, 2 floor)`.
fn tally<'a>(names: impl Iterator<Item = &'a str>) -> (usize, String) {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_insert(0) += 1);
    let parts: Vec<_> = counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
    (counts.values().sum(), parts.join(", "))
}

fn with_total((total, parts): (usize, String)) -> String {
    if total == 0 { "0".into() } else { format!("{total} ({parts})") }
}

fn table(rows: &[(&str, String)]) -> String {
    rows.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name:<10} {value}\n")).collect()
}

pub fn of_world(world: &World) -> String {
    let (settings, pieces): (_, Vec<_>) = (world.settings(), world.pieces().map(|(_, piece)| piece).collect());
    let [x, y, z] = settings.cell;
    let cells = || pieces.iter().filter_map(|piece| piece.site.cell());
    let corner = |pick: fn(i32, i32) -> i32| cells().reduce(|a, b| [0, 1, 2].map(|axis| pick(a[axis], b[axis])));
    let fill = |fill| match fill {
        Fill::Glass => "glass",
        Fill::Door => "door",
        _ => "open",
    };
    let triangles: usize = world.all_scenery().map(|(_, scenery)| scenery.triangles().len()).sum();
    table(&[
        ("grid", format!("{x} × {y} × {z} m cells, {} m thick", settings.thickness)),
        ("ground", settings.ground.map_or("none".into(), |height| format!("at {height} m"))),
        ("support", if settings.support { "on" } else { "off" }.into()),
        ("pieces", with_total(tally(pieces.iter().map(|piece| piece.site.kind().name())))),
        (
            "materials",
            tally(pieces.iter().map(|piece| settings.materials[usize::from(piece.material.0)].name.as_str())).1,
        ),
        ("cells", corner(i32::min).zip(corner(i32::max)).map_or(String::new(), |(lo, hi)| format!("{lo:?} to {hi:?}"))),
        ("openings", with_total(tally(world.openings().map(|(_, opening)| fill(opening.fill))))),
        ("scenery", with_total((world.all_scenery().len(), format!("{triangles} triangles")))),
        ("hash", format!("{:032x}", world.building_hash())),
        ("digest", format!("{:032x}", world.digest())),
    ])
}

pub fn of_blueprint(blueprint: &Blueprint) -> String {
    let [x, y, z] = blueprint.size();
    table(&[
        ("blueprint", format!("{x} × {y} × {z} cells")),
        ("pieces", blueprint.piece_count().to_string()),
        ("openings", blueprint.opening_count().to_string()),
    ])
}
