//! Finds the pieces whose [portions](crate::rules::portions) may change with a command.

use smallvec::SmallVec;

use crate::geometry::recipe::{Joints, Recipe};
use crate::geometry::stake::Extent;
use crate::geometry::{bevel, butt, scope};
use crate::grid::{Grid, Side, Slot, shifted};
use crate::id::PieceId;
use crate::math::bits;
use crate::piece::{Piece, Site};
use crate::rules::levels::Level;
use crate::rules::portions;
use crate::storage::{Draft, Record, View};

/// A piece that arrives or leaves, or gets other joints or holes.
pub(super) struct Stir<'a> {
    pub id: PieceId,
    pub before: Option<&'a Record>,
    pub after: Option<After<'a>>,
}

pub(super) struct After<'a> {
    pub site: &'a Site,
    pub joints: &'a Joints,
    /// See [`Recipe::holed_zones`].
    pub holed_zones: u32,
    /// Whether more than its joints may differ.
    pub is_recut: bool,
}

impl Stir<'_> {
    /// Whether another piece is crowded, and this is new and so cannot change that.
    fn leaves_crowded(&self, other: &Record) -> bool {
        self.before.is_none() && other.body.recipe.portion.as_ref().is_some_and(|portion| portion.is_crowded)
    }
}

impl<'a> After<'a> {
    #[inline]
    pub fn recut(site: &'a Site, recipe: &'a Recipe, grid: &Grid) -> Self {
        Self { site, joints: &recipe.stock.joints, holed_zones: recipe.holed_zones(grid), is_recut: true }
    }

    fn may_have_another_toe(&self, side: Side, before: Option<&Record>) -> bool {
        let old = before.map(|old| &old.body.recipe);
        let foot = |joints| bevel::round_foot(side, joints);
        let keeps_its_foot = !self.is_recut && old.is_some_and(|old| foot(&old.stock.joints) == foot(self.joints));
        !keeps_its_foot && (bevel::has_toe(side, self.joints) || old.is_some_and(|old| old.portion.is_some()))
    }
}

/// Gathers the pieces that stirs may affect. Most stirs affect none, and cost next to nothing.
pub(super) struct Stirred<'d, 's> {
    draft: &'d Draft<'s>,
    /// Walls and floors that dispute, or disputed, a bar or cube where another is, or was, notched.
    reliant: Vec<Slot>,
    pieces: Vec<PieceId>,
}

impl<'d, 's> Stirred<'d, 's> {
    pub fn new(draft: &'d Draft<'s>) -> Self {
        Self { draft, reliant: Vec::new(), pieces: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, stir: &Stir) {
        let stays = stir.before.zip(stir.after.as_ref()).is_some_and(|(old, new)| *new.site == old.piece.site);
        let may_meet_notches = if stays { self.draft.base().built.has_notches() } else { self.draft.has_met_notches() };
        if let Some(old) = stir.before.filter(|_| !stays && may_meet_notches) {
            self.round_slot(&old.piece.site, 0);
        }
        if let Some(new) = &stir.after {
            let notches = new.joints.notches(new.holed_zones);
            if notches != 0 || may_meet_notches {
                self.round_slot(new.site, notches);
            }
            match *new.site {
                Site::FreeWall(_) | Site::Slab(_) => self.pieces.push(stir.id),
                Site::Ramp { side, .. } if new.may_have_another_toe(side, stir.before) => self.pieces.push(stir.id),
                Site::Wall { cell, side } if new.is_recut => self.ramps_with_foot_at(Slot::wall(cell, side)),
                _ => {}
            }
        }
        if self.draft.base().may_have_free_pieces() {
            let before = stir.before.map(|old| (&old.piece.site, &old.body.recipe.stock.joints));
            let after = stir.after.as_ref().map(|new| (new.site, new.joints));
            for (site, joints) in [before, after].into_iter().flatten() {
                self.free_walls_near(stir, site, joints);
                self.slabs_near(stir, site);
            }
        }
    }

    /// Adds a piece on the grid that only gets other joints. What it loses and gains lies at the vertices of a piece
    /// that is added too, so the notches that are there already need no second look.
    #[inline]
    pub fn add_rejoined(&mut self, record: &Record, joints: &Joints) {
        let Record { id, piece, body } = record;
        let holed_zones = body.traits.holed_zones;
        let is_plain = matches!(joints, Joints::Butt(_)) && joints.notches(holed_zones) == 0;
        if !is_plain || body.traits.has_portion || self.draft.base().may_have_free_pieces() {
            let after = After { site: &piece.site, joints, holed_zones, is_recut: false };
            self.add(&Stir { id: *id, before: Some(record), after: Some(after) });
        }
    }

    fn round_slot(&mut self, site: &Site, notches: u32) {
        let Some(slot) = site.slot().filter(|slot| slot.axis().is_some()) else { return };
        for (vertex, bit) in slot.vertices() {
            let (stored_mask, stored_marks) = self.draft.stored_mask_and_notches(vertex);
            let marks = butt::marks(slot, bit, notches) | stored_marks;
            if marks != 0 {
                let reliant = scope::reliant(stored_mask, marks) | scope::reliant(self.draft.mask(vertex), marks);
                self.reliant.extend(bits(reliant).map(|bit| Slot::at_vertex(vertex, bit)));
            }
        }
    }

    #[inline]
    fn ramps_with_foot_at(&mut self, wall: Slot) {
        if self.draft.mask(wall.cell) > Slot::FACE_BITS {
            for cell in [wall.cell, shifted(wall.cell, wall.face.into(), -1)] {
                if let Some((id, &Piece { site: Site::Ramp { side, .. }, .. })) =
                    self.draft.piece_in(Slot::inside(cell))
                    && Slot::wall(cell, side.opposite()) == wall
                {
                    self.pieces.push(id);
                }
            }
        }
    }

    /// Adds the free walls that stood before. One that is itself stirred is added for that.
    fn free_walls_near(&mut self, stir: &Stir, site: &Site, joints: &Joints) {
        let grid = self.draft.grid();
        let extents = Extent::all(stir.id, site, joints, grid);
        let tests: SmallVec<[_; 1]> = extents.iter().map(Extent::meeting).collect();
        self.draft.base().built.each_loose(
            |bounds| tests.iter().any(|meets| meets(bounds)),
            |record| {
                let Site::FreeWall(wall) = record.piece.site else { return };
                if stir.leaves_crowded(record)
                    || (wall.bulge != 0 && !portions::comes_before_curved(stir.id, site, record.id))
                {
                    return;
                }
                let joints = &record.body.recipe.stock.joints;
                let ceded = if let Joints::Mitre(claim) = joints { &claim.ceded[..] } else { &[] };
                let is_borne_on = |other: &Extent| {
                    let around = other.in_plot();
                    extents
                        .iter()
                        .zip(&tests)
                        .any(|(extent, meets)| meets(&around) && portions::bears_on(extent, other, ceded))
                };
                if Extent::all(record.id, &record.piece.site, joints, grid).iter().any(is_borne_on) {
                    self.draft.charge(|| extents.len());
                    self.pieces.push(record.id);
                }
            },
        );
    }

    /// As [`free_walls_near`](Self::free_walls_near), for level slabs.
    fn slabs_near(&mut self, stir: &Stir, site: &Site) {
        let kit = &self.draft.kit();
        let Some(level) = Level::of(stir.id, site, kit) else { return };
        self.draft.base().built.each_loose(
            |bounds| bounds.meets(&level.bounds),
            |record| {
                let yields =
                    || Level::of(record.id, &record.piece.site, kit).is_some_and(|other| other.yields_to(&level));
                if record.piece.site.cell().is_none() && !stir.leaves_crowded(record) && yields() {
                    self.draft.charge(|| 1);
                    self.pieces.push(record.id);
                }
            },
        );
    }

    /// The pieces, by id. Some may no longer stand.
    #[inline]
    pub fn finish(mut self) -> Vec<PieceId> {
        if self.reliant.is_empty() && self.pieces.is_empty() {
            return self.pieces;
        }
        self.pieces.extend(self.reliant.iter().filter_map(|&slot| self.draft.piece_in(slot)).map(|(id, _)| id));
        self.pieces.sort_unstable();
        self.pieces.dedup();
        self.pieces
    }
}
