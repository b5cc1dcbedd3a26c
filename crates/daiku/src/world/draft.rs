//! A world as a command would leave it. Commands change a draft, never the world, so a refusal has nothing to undo
//! and a preview needs no `&mut`.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::overlay::Overlay;
use super::{Fallen, Host, Hosted, PieceRef, World};
use crate::grid::{Cell, Grid, Slot};
use crate::id::{OpeningId, PieceId, SceneryId, Target};
use crate::math::Bounds;
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::{Piece, Site};
use crate::refusal::{Refusal, Result};
use crate::scenery::Scenery;
use crate::space::loose::Loose;
use crate::space::{Near, solid};

pub(super) type Ids = SmallVec<[PieceId; 16]>;

pub(super) struct Draft<'w> {
    pub world: &'w World,
    pub grid: &'w Grid,
    pub pieces: Overlay<PieceId, Option<Piece>, 1>,
    slots: Overlay<Slot, Option<PieceId>, 1>,
    /// Each vertex's mask, before and after.
    pub masks: Overlay<Cell, [u32; 2], 8>,
    pub openings: Overlay<OpeningId, Option<PlacedOpening>, 0>,
    pub hosts: Overlay<Host, Hosted, 0>,
    pub scenery: Overlay<SceneryId, Option<Scenery>, 0>,
    /// Pieces whose openings, or whose neighbours off the grid, have changed.
    pub touched: Vec<PieceId>,
    pub fallen: Vec<Fallen>,
    pub next_id: u64,
    pub piece_count: usize,
    pub opening_count: usize,
    /// New pieces that are not yet in `arrived`, which is only built if a free wall needs it.
    arrivals: RefCell<SmallVec<[PieceId; 2]>>,
    arrived: RefCell<Option<Box<Loose>>>,
    has_new_free_wall: bool,
}

impl<'w> Draft<'w> {
    #[inline]
    pub fn new(world: &'w World) -> Self {
        Self {
            world,
            grid: &world.space.grid,
            pieces: Overlay::default(),
            slots: Overlay::default(),
            masks: Overlay::default(),
            openings: Overlay::default(),
            hosts: Overlay::default(),
            scenery: Overlay::default(),
            touched: Vec::new(),
            fallen: Vec::new(),
            next_id: world.next_id,
            piece_count: world.piece_count(),
            opening_count: world.opening_count(),
            arrivals: RefCell::default(),
            arrived: RefCell::default(),
            has_new_free_wall: false,
        }
    }

    pub fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    #[inline]
    pub fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.pieces.get(&id).map_or_else(|| self.world.piece(id), Option::as_ref)
    }

    #[inline]
    pub fn piece_in(&self, slot: Slot) -> Option<(PieceId, &Piece)> {
        let Some(&pending) = self.slots.get(&slot) else {
            let record = self.world.space.record_in(slot)?;
            return Some((record.id, self.pieces.get(&record.id).map_or(Some(&record.piece), Option::as_ref)?));
        };
        pending.and_then(|id| Some((id, self.piece(id)?)))
    }

    #[inline]
    pub fn mask(&self, vertex: Cell) -> u32 {
        self.masks.get(&vertex).map_or_else(|| self.world.space.cells.reader().mask(vertex), |masks| masks[1])
    }

    pub fn opening(&self, id: OpeningId) -> Option<&PlacedOpening> {
        self.openings.get(&id).map_or_else(|| self.world.opening(id), Option::as_ref)
    }

    pub fn scenery(&self, id: SceneryId) -> Option<&Scenery> {
        self.scenery.get(&id).map_or_else(|| self.world.scenery(id), Option::as_ref)
    }

    pub fn find(&self, piece: PieceRef) -> Result<(PieceId, Piece)> {
        match piece {
            PieceRef::Id(id) => self.piece(id).map(|piece| (id, *piece)).ok_or_else(|| Refusal::missing("piece", id)),
            PieceRef::At(site) => {
                site.check(self.grid)?;
                let found = self.piece_at(site).filter(|(_, piece)| piece.site.kind() == site.kind());
                found.map(|(id, piece)| (id, *piece)).ok_or_else(|| Refusal::missing(site.kind().name(), "there"))
            }
        }
    }

    /// What stands at a site that has been checked.
    pub fn piece_at(&self, site: Site) -> Option<(PieceId, &Piece)> {
        let Site::FreeWall(wall) = site else { return self.piece_in(site.slot()?) };
        let near = self.free_walls_near(Bounds::of([wall.start()]));
        near.iter().filter_map(|&id| Some((id, self.piece(id)?))).find(|(_, piece)| piece.site == site)
    }

    pub fn find_opening(&self, id: OpeningId) -> Result<PlacedOpening> {
        self.opening(id).cloned().ok_or_else(|| Refusal::missing("opening", id))
    }

    fn hosted(&self, host: Host) -> &[OpeningId] {
        self.hosts.get(&host).or_else(|| self.world.hosts.get(&host)).map_or(&[], |ids| ids)
    }

    /// Whether openings can belong to this piece. In a grid wall or floor they belong to its plane, unless confined.
    #[inline]
    pub fn has_own_openings(&self, piece: &Piece) -> bool {
        self.world.settings.rules.confine || piece.site.slot().is_none_or(|slot| slot.axis().is_none())
    }

    /// The openings that cut a piece, oldest first.
    #[inline]
    pub fn openings_in(&self, id: PieceId, piece: &Piece) -> Hosted {
        let mut ids = Hosted::new();
        if self.has_own_openings(piece) {
            ids.extend_from_slice(self.hosted(Host::Piece(id)));
        }
        if let Some(slot) = piece.site.slot().filter(|&slot| !self.hosted(Host::Slot(slot)).is_empty()) {
            let is_owners = |id: &&OpeningId| {
                self.opening(**id)
                    .is_some_and(|o| matches!(o.anchor, Anchor::Plane { owner, .. } if owner == piece.owner))
            };
            ids.extend(self.hosted(Host::Slot(slot)).iter().filter(is_owners).copied());
            ids.sort_unstable();
        }
        ids
    }

    /// The pieces that an opening cuts.
    pub fn pieces_cut_by(&self, opening: &PlacedOpening) -> SmallVec<[(PieceId, Piece); 2]> {
        match opening.anchor {
            Anchor::Piece(id) => self
                .piece(id)
                .filter(|piece| self.has_own_openings(piece))
                .map(|piece| (id, *piece))
                .into_iter()
                .collect(),
            Anchor::Plane { owner, .. } => {
                let standing = opening.slots(self.grid).into_iter().filter_map(|slot| self.piece_in(slot));
                standing.filter(|(_, piece)| piece.owner == owner).map(|(id, piece)| (id, *piece)).collect()
            }
        }
    }

    /// Adds a piece whose slot is free.
    #[inline]
    pub fn add_piece(&mut self, id: PieceId, piece: Piece) {
        self.alter_piece(id, piece);
        self.arrivals.get_mut().push(id);
        self.piece_count += 1;
        self.occupy(&piece.site, Some(id));
    }

    /// Changes a piece in anything but its site and owner.
    #[inline]
    pub fn alter_piece(&mut self, id: PieceId, piece: Piece) {
        *self.pieces.entry(id, || None) = Some(piece);
        if let Some(slot) = piece.site.slot().filter(|slot| slot.axis().is_none()) {
            // An edit moves the ends of a slope, which its neighbours' bevels follow.
            self.mark(slot, true);
        }
    }

    pub fn drop_piece(&mut self, id: PieceId) {
        if let Some(site) = self.piece(id).map(|piece| piece.site) {
            *self.pieces.entry(id, || None) = None;
            self.piece_count -= 1;
            self.occupy(&site, None);
        }
    }

    #[inline]
    fn occupy(&mut self, site: &Site, id: Option<PieceId>) {
        if let Some(slot) = site.slot() {
            *self.slots.entry(slot, || None) = id;
            self.mark(slot, id.is_some());
        } else if let Site::FreeWall(wall) = site {
            self.has_new_free_wall |= id.is_some();
            for end in [wall.start(), wall.end()] {
                let near = self.free_walls_near(Bounds::of([end, end + crate::Vec3::Y * wall.height()]).grown(0.01));
                self.touched.extend(near);
            }
        }
    }

    #[inline]
    fn mark(&mut self, slot: Slot, taken: bool) {
        let mut reader = self.world.space.cells.reader();
        for (vertex, bit) in slot.vertices() {
            let masks = self.masks.entry(vertex, || [reader.mask(vertex); 2]);
            masks[1] = masks[1] & !(1 << bit) | u32::from(taken) << bit;
        }
    }

    /// Adds, alters or drops an opening.
    pub fn set_opening(&mut self, id: OpeningId, opening: Option<PlacedOpening>) {
        let before = self.opening(id).cloned();
        for (state, present) in [(&before, false), (&opening, true)] {
            let Some(state) = state else { continue };
            self.opening_count = if present { self.opening_count + 1 } else { self.opening_count - 1 };
            for host in Host::all(state, self.grid) {
                let cut = match host {
                    Host::Slot(slot) => self.piece_in(slot).map(|(id, _)| id),
                    Host::Piece(id) => Some(id),
                };
                self.touched.extend(cut);
                let ids = self.hosts.entry(host, || self.world.hosts.get(&host).cloned().unwrap_or_default());
                match (ids.binary_search(&id), present) {
                    (Err(at), true) => ids.insert(at, id),
                    (Ok(at), false) => drop(ids.remove(at)),
                    _ => {}
                }
            }
        }
        *self.openings.entry(id, || None) = opening;
    }

    pub fn set_scenery(&mut self, id: SceneryId, scenery: Option<Scenery>) {
        *self.scenery.entry(id, || None) = scenery;
    }

    /// Whether there could be a free wall anywhere.
    #[inline]
    pub fn may_have_free_walls(&self) -> bool {
        self.has_new_free_wall || self.world.space.free_walls > 0
    }

    /// The free walls that may meet a box, by id.
    pub fn free_walls_near(&self, bounds: Bounds) -> Ids {
        let mut ids = Ids::new();
        self.world.space.loose.each(|node| node.meets(&bounds), |target| ids.extend(target.piece()));
        if self.has_new_free_wall {
            self.add_arrivals_near(bounds, &mut ids);
        }
        self.standing(ids, |piece| matches!(piece.site, Site::FreeWall(_)))
    }

    /// The pieces of any kind that may meet a box, by id.
    pub fn pieces_near(&self, bounds: Bounds) -> Ids {
        let mut near = Near::default();
        self.world.space.near(bounds, &mut near);
        let mut ids = near.records.iter().map(|record| record.id).collect();
        self.add_arrivals_near(bounds, &mut ids);
        self.standing(ids, |_| true)
    }

    fn standing(&self, mut ids: Ids, wanted: impl Fn(&Piece) -> bool) -> Ids {
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|id| self.piece(*id).is_some_and(&wanted));
        ids
    }

    fn add_arrivals_near(&self, bounds: Bounds, ids: &mut Ids) {
        let mut arrived = self.arrived.borrow_mut();
        for (id, piece) in self.arrivals.take().into_iter().filter_map(|id| Some((id, self.piece(id)?))) {
            arrived.get_or_insert_default().insert(Target::Piece(id), solid::nominal_bounds(&piece.site, self.grid));
        }
        if let Some(arrived) = &*arrived {
            arrived.each(|node| node.meets(&bounds), |target| ids.extend(target.piece()));
        }
    }
}
