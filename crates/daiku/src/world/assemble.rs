//! Makes a whole world at once from what a save holds, checking all of it.

use super::draft::Draft;
use super::{Host, World, cutting};
use crate::geometry::recipe::{Joints, Recipe};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::opening::{Fill, PlacedOpening};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result, require};
use crate::scenery::Scenery;
use crate::settings::Settings;
use crate::space::Record;

/// A world's things, each kind by rising id.
pub(crate) struct Contents {
    pub settings: Settings,
    pub next_id: u64,
    pub pieces: Vec<(PieceId, Piece)>,
    pub openings: Vec<(OpeningId, PlacedOpening)>,
    pub scenery: Vec<(SceneryId, Scenery)>,
}

impl World {
    pub(crate) fn assemble(contents: Contents) -> Result<Self> {
        let mut world = Self::new(contents.settings)?;
        let (grid, next_id) = (world.space.grid, contents.next_id);
        let others = contents.openings.iter().map(|o| o.0.0).chain(contents.scenery.iter().map(|s| s.0.0));
        let mut ids: Vec<u64> = contents.pieces.iter().map(|p| p.0.0).chain(others).chain([next_id]).collect();
        ids.sort();
        let in_order = ids.windows(2).all(|pair| pair[0] < pair[1]) && ids.last() == Some(&next_id);
        require!(in_order && next_id < 1 << 63, Invalid, "its ids clash");
        world.next_id = next_id;

        // Joints depend on neighbours, so every piece first goes in with a stand-in for its body.
        let stand_in = world.bodies.get(Recipe::new(&Piece::floor([0; 3]), &grid, Joints::NONE, Vec::new()), &grid);
        world.space.reserve(contents.pieces.len());
        for (id, piece) in contents.pieces {
            let piece = piece.checked(&world.settings, &grid)?;
            if let Some(slot) = piece.site.slot() {
                if let Some(record) = world.space.record_in(slot) {
                    return Err(Refusal::Occupied { by: record.id });
                }
                for (vertex, bit) in slot.vertices() {
                    let mask = world.space.cells.reader().mask(vertex);
                    world.space.cells.set_mask(vertex, mask | 1 << bit);
                }
            }
            world.space.insert(Record { id, piece, body: stand_in.clone() });
        }
        for (id, opening) in &contents.openings {
            opening.check(&grid, world.settings.opening_health)?;
            let is_sound = !opening.door_open || opening.fill == Fill::Door;
            require!(
                is_sound && !Draft::new(&world).pieces_cut_by(opening).is_empty(),
                Invalid,
                "opening {id} is adrift"
            );
            Host::all(opening, &grid).for_each(|host| world.hosts.entry(host).or_default().push(*id));
        }
        world.openings = contents.openings.into_iter().collect();
        for (id, scenery) in contents.scenery {
            world.space.set_scenery(id, Some(super::run::checked(scenery)?));
        }
        for place in 0..world.space.records.len() {
            let Record { id, piece, .. } = &world.space.records[place];
            let recipe = Draft::new(&world).recipe(*id, piece);
            cutting::check_size(&recipe.cuts)?;
            let body = world.bodies.get(recipe, &grid);
            world.space.reshape(place as u32, body);
        }
        Ok(world)
    }
}
