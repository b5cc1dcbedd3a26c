//! Random commands, undos, saves and loads, against a naive implementation that works everything out afresh.

use std::collections::BTreeMap;

use daiku::{Command, History, MaterialId, Opening, Piece, PieceId, Shape, Side, Site, Vec3, World};
use fastrand::Rng;

use crate::scenes;

/// A segment between two vertices of the grid.
type Segment = [[i32; 3]; 2];

/// A piece's outline, by the vertices of the grid.
fn outline(site: Site) -> [[i32; 3]; 4] {
    let [i, j, k] = site.cell().unwrap();
    let edge = |side: Side, y: i32| match side {
        Side::NegX | Side::PosX => [0, 1].map(|z| [i + i32::from(side == Side::PosX), j + y, k + z]),
        Side::NegZ | Side::PosZ => [0, 1].map(|x| [i + x, j + y, k + i32::from(side == Side::PosZ)]),
    };
    let [[a, b], [d, c]] = match site {
        Site::Wall { side, .. } => [edge(side, 0), edge(side, 1)],
        Site::Ramp { side, .. } => [edge(side.opposite(), 0), edge(side, 1)],
        _ => [edge(Side::NegX, 0), edge(Side::PosX, 0)],
    };
    [a, b, c, d]
}

fn meet(a: Site, b: Site) -> bool {
    let edges = |site| [0, 1, 2, 3].map(|i| [outline(site)[i], outline(site)[(i + 1) % 4]]);
    // An edge lies along a piece if both its ends are corners of it: one of its edges, or a wall's diagonal.
    let lies_on = |edge: Segment, site| edge.iter().all(|end| outline(site).contains(end));
    edges(a).into_iter().any(|edge| lies_on(edge, b)) || edges(b).into_iter().any(|edge| lies_on(edge, a))
}

fn share_a_slot(a: Site, b: Site) -> bool {
    match (a, b) {
        (Site::Ramp { .. } | Site::Roof { .. }, Site::Ramp { .. } | Site::Roof { .. }) => a.cell() == b.cell(),
        _ => a.kind() == b.kind() && outline(a).iter().all(|corner| outline(b).contains(corner)),
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Model {
    pieces: BTreeMap<u64, (Site, f64)>,
    /// Each is a square of 1 m, flat in a wall or floor, by the two corners of its box.
    openings: BTreeMap<u64, [Vec3; 2]>,
}

fn is_cut(site: Site, [lo, hi]: [Vec3; 2]) -> bool {
    let corners = outline(site).map(|[i, j, k]| Vec3::new(6.0 * f64::from(i), 4.0 * f64::from(j), 6.0 * f64::from(k)));
    let overlaps = |a: usize| {
        let (least, most) = (corners[0][a].min(corners[2][a]), corners[0][a].max(corners[2][a]));
        if least == most { lo[a] == least && hi[a] == least } else { lo[a] < hi[a] && lo[a] < most && least < hi[a] }
    };
    matches!(site, Site::Wall { .. } | Site::Floor { .. }) && (0..3).all(overlaps)
}

impl Model {
    /// Drops all that no chain of pieces joins to the ground, and the openings that cut nothing.
    fn settle(&mut self) {
        let mut standing: BTreeMap<_, _> =
            self.pieces.extract_if(.., |_, (site, _)| site.cell().unwrap()[1] <= 0).collect();
        loop {
            let held: Vec<_> = self
                .pieces
                .extract_if(.., |_, piece| standing.values().any(|other: &(Site, f64)| meet(piece.0, other.0)))
                .collect();
            if held.is_empty() {
                break;
            }
            standing.extend(held);
        }
        self.openings.retain(|_, &mut square| standing.values().any(|piece| is_cut(piece.0, square)));
        self.pieces = standing;
    }

    fn place(&mut self, id: u64, site: Site) -> Result<(), &'static str> {
        if self.pieces.values().any(|piece| share_a_slot(piece.0, site)) {
            return Err("occupied");
        }
        self.pieces.insert(id, (site, 150.0));
        self.settle();
        if self.pieces.contains_key(&id) { Ok(()) } else { Err("unsupported") }
    }

    fn assert_matches(&self, world: &World) {
        let pieces = world.pieces().map(|(id, piece)| (id.0, (piece.site, world.health(id).unwrap())));
        assert_eq!(pieces.collect::<BTreeMap<_, _>>(), self.pieces);
        assert!(world.openings().map(|(id, _)| id.0).eq(self.openings.keys().copied()));
        for (&id, &(site, _)) in &self.pieces {
            let cutting =
                self.openings.iter().filter(|&(_, &square)| is_cut(site, square)).map(|(&id, _)| daiku::OpeningId(id));
            assert_eq!(world.openings_in(PieceId(id)), cutting.collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_world_matches_a_naive_model() {
    let mut fell = 0;
    for seed in 0..20 {
        let (mut rng, mut world, mut history) = (Rng::with_seed(seed), World::default(), History::default());
        let (mut model, mut past, mut future, mut next) = (Model::default(), Vec::new(), Vec::new(), 1);
        for _ in 0..400 {
            // The lowest of a few, so that it often holds something up.
            let few = (0..4).filter_map(|_| rng.choice(model.pieces.clone()));
            let (before, chosen) = (model.clone(), few.min_by_key(|(_, (site, _))| site.cell().unwrap()[1]));
            let (command, expected) = match (rng.u8(..20), chosen) {
                (0..2, _) => {
                    assert_eq!(history.undo(&mut world).is_ok(), !past.is_empty());
                    future.extend(past.pop().map(|earlier| std::mem::replace(&mut model, earlier)));
                    continue;
                }
                (2, _) => {
                    assert_eq!(history.redo(&mut world).is_ok(), !future.is_empty());
                    past.extend(future.pop().map(|later| std::mem::replace(&mut model, later)));
                    continue;
                }
                (3, _) => {
                    world = World::from_bytes(&world.to_bytes()).unwrap();
                    continue;
                }
                (4..7, Some((id, (site, health)))) => {
                    let amount = [60.0, 150.0, 150.0][rng.usize(..3)];
                    model.pieces.insert(id, (site, health - amount));
                    model.pieces.retain(|_, piece| piece.1 > 0.0);
                    model.settle();
                    (Command::Damage { piece: PieceId(id).into(), amount }, Ok(()))
                }
                (9..11, Some((id, (site @ (Site::Wall { .. } | Site::Floor { .. }), _)))) => {
                    let [a, _, c, _] = outline(site)
                        .map(|[i, j, k]| Vec3::new(6.0 * f64::from(i), 4.0 * f64::from(j), 6.0 * f64::from(k)));
                    let at =
                        Vec3::from([0, 1, 2].map(|axis| a[axis] + (c[axis] - a[axis]) * f64::from(rng.u8(..3)) / 2.0));
                    let half = Vec3::from([0, 1, 2].map(|axis| if a[axis] == c[axis] { 0.0 } else { 0.5 }));
                    model.openings.insert(next, [at - half, at + half]);
                    next += 1;
                    (
                        Command::Cut { piece: PieceId(id).into(), opening: Opening::new(Shape::rect(1.0, 1.0), at) },
                        Ok(()),
                    )
                }
                _ => {
                    let mut site = scenes::grid_piece(&mut rng).site;
                    if let Site::Wall { cell, .. }
                    | Site::Floor { cell }
                    | Site::Ramp { cell, .. }
                    | Site::Roof { cell } = &mut site
                    {
                        // Few on the ground, so that much depends on each.
                        cell[1] = [0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3][rng.usize(..12)];
                    }
                    let expected = model.place(next, site);
                    next += u64::from(expected.is_ok());
                    (Command::Place(Piece::new(site).with_material(MaterialId::WOOD)), expected)
                }
            };
            let result = history.apply(&mut world, command);
            fell += result.as_ref().map_or(0, |changes| changes.collapsed().len());
            assert_eq!(result.map(drop).map_err(|refusal| refusal.code()), expected, "seed {seed}");
            if expected.is_ok() {
                past.push(before);
                future.clear();
            }
            model.assert_matches(&world);
        }
    }
    assert!(fell > 100, "{fell}");
}

/// For every kind of command: a preview is exact, a refusal changes nothing, the changes name all whose geometry
/// changed, that geometry is what a freshly loaded world works out, and the inverse leads back.
#[test]
fn any_command_keeps_the_promises() {
    let keys = |world: &World| {
        let key = |geometry: daiku::Geometry| (geometry.key(), geometry.pose_in_plot());
        world.pieces().map(|(id, _)| (id, key(world.geometry(id).unwrap()))).collect::<BTreeMap<_, _>>()
    };
    let things = |world: &World| {
        format!(
            "{:?}",
            (
                world.pieces().collect::<Vec<_>>(),
                world.openings().collect::<Vec<_>>(),
                world.all_scenery().map(|(id, it)| (id, it, it.vertices())).collect::<Vec<_>>(),
                world.plots().collect::<Vec<_>>()
            )
        )
    };
    for seed in 0..10 {
        let (mut rng, mut world) = (Rng::with_seed(100 + seed), World::default());
        for round in 0..250 {
            let command = scenes::any_command(&mut rng, &world);
            let (before, preview) = (world.clone(), world.check(&command));
            let context = format!("seed {seed}, round {round}: {command:?}");
            assert_eq!(world.apply(command), preview, "{context}");
            let Ok(changes) = preview else {
                assert_eq!(world.digest(), before.digest(), "{context}");
                continue;
            };
            let (old, new) = (keys(&before), keys(&world));
            let differing: Vec<_> =
                new.iter().filter(|(id, key)| old.get(id).is_some_and(|old| old != *key)).map(|(&id, _)| id).collect();
            assert_eq!(changes.reshaped(), differing, "{context}");
            assert_eq!(keys(&World::from_bytes(&world.to_bytes()).unwrap()), new, "{context}");
            let mut undone = world.clone();
            undone.apply(changes.inverse()).unwrap_or_else(|refusal| panic!("{refusal}: {context}"));
            assert!(things(&undone) == things(&before) && keys(&undone) == old, "{context}");
        }
        // A piece that had been left standing on nothing would be refused on the way back.
        let mut emptied = world.clone();
        let mut inverses = Vec::new();
        while let Some(id) = emptied.pieces().map(|(id, _)| id).last() {
            inverses.push(emptied.remove(id).unwrap().inverse());
        }
        inverses.into_iter().rev().for_each(|inverse| assert!(emptied.apply(inverse).is_ok(), "seed {seed}"));
        assert_eq!(emptied.digest(), world.digest());
    }
}
