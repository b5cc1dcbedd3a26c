//! The core's modules import downward only, by the table in the architecture page.

use std::collections::HashMap;

use crate::{repository, sources};

#[test]
fn modules_import_from_their_own_floor_and_those_below() {
    let page = std::fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter_map(|row| {
        let cells: Vec<_> = row.split('|').collect();
        Some((cells.get(1)?.trim().parse::<u8>().ok()?, cells[2]))
    });
    let floors: HashMap<&str, u8> =
        rows.flat_map(|(floor, names)| names.split('`').skip(1).step_by(2).map(move |name| (name, floor))).collect();
    let (root, top) = (repository().join("crates/daiku/src"), *floors.values().max().unwrap());
    for (path, text) in sources(&root) {
        let module = path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if module == "lib" || path.ends_with("twins.rs") {
            continue;
        }
        let own = *floors.get(module).unwrap_or_else(|| panic!("the page does not name {module}"));
        let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
        for rest in code.filter(|line| !line.trim().starts_with("//")).flat_map(|line| line.split("crate::").skip(1)) {
            // A name from the crate's root could be anything, so it counts as the top floor.
            let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(floors.get(name).copied().unwrap_or(top) <= own, "{} imports {rest}", path.display());
        }
    }
}
