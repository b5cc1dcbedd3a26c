//! What a command did, or would do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smallvec::SmallVec;

use super::change::Change;
use super::patch::HeightsChange;
use super::{Command, Patch};
use crate::geometry::catalogue::Catalogue;
use crate::geometry::free::Model;
use crate::geometry::prop::PropModel;
use crate::id::{OpeningId, PieceId, PlotId, PlotKey, SceneryId};
use crate::opening::{Anchor, PlacedOpening};
use crate::piece::{Figure, Name, Piece, Prop, PropKey};
use crate::plot::Plot;
use crate::refusal::Refusal;
use crate::rules::overlap::{self, Overlap};
use crate::scenery::Scenery;
use crate::storage::{Store, Strain, View, stability};

impl Change<OpeningId, PlacedOpening> {
    /// Whether it takes an opening from where it was: it is moved, reshaped or gone.
    fn displaces(&self) -> bool {
        self.before.as_ref().is_some_and(|before| !self.after.as_ref().is_some_and(|after| after.is_placed_as(before)))
    }
}

/// A command that was refused in a group or a batch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// Where it is in the outermost group or batch, from 0; or where the inner one is that holds it.
    pub index: usize,
    /// Why.
    pub refusal: Refusal,
}

/// A piece that fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fallen {
    /// Which piece.
    pub piece: PieceId,
    /// How many pieces away it stood from the support that it lost: 1 if they touched.
    pub distance: u32,
}

/// All that a command changed, in an order that is the same on every machine.
///
/// To keep meshes or colliders in step, drop those of [`removed`](Self::removed), and make those of
/// [`placed`](Self::placed) and [`reshaped`](Self::reshaped) from [`World::geometry`](crate::World::geometry).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub(super) pieces: SmallVec<[Change<PieceId, Piece>; 1]>,
    pub(super) openings: Vec<Change<OpeningId, PlacedOpening>>,
    pub(super) scenery: Vec<Change<SceneryId, Scenery>>,
    pub(super) plots: Vec<Change<PlotId, Plot>>,
    /// The figures of the changed pieces.
    figures: BTreeMap<Name, Arc<Model>>,
    /// The definitions of those that are props.
    props: BTreeMap<PropKey, Arc<PropModel>>,
    defined: Vec<Prop>,
    pub(super) strains: Vec<(PieceId, Strain)>,
    /// The owners of the pieces that the changed openings are cut in.
    pub(super) host_owners: SmallVec<[u64; 2]>,
    pub(super) collapsed: Vec<Fallen>,
    pub(super) reshaped: SmallVec<[PieceId; 8]>,
    pub(super) refused: Vec<Refused>,
    /// The overlaps, against the rules, that the openings which moved or went had before. An undo may bring them back.
    old_overlaps: Vec<Overlap>,
    /// Whether the id counter moved, and nothing else.
    only_ids: bool,
}

impl Changes {
    /// Fills in what follows from the lists of things. The work is charged to `payer`, which has any new figures.
    #[inline]
    pub(super) fn finish<'a>(
        &mut self,
        before: &'a Store,
        piece_after: impl Fn(PieceId) -> Option<&'a Piece>,
        payer: &impl View,
        next_id: u64,
    ) {
        self.reshaped.sort_unstable();
        self.reshaped.dedup();
        for opening in self.openings.iter().flat_map(Change::states) {
            if let Anchor::Plane { owner, .. } = opening.anchor {
                self.host_owners.push(owner);
            }
            let pieces =
                opening.own_pieces().filter_map(|id| piece_after(id).or_else(|| Some(&before.record(id)?.piece)));
            self.host_owners.extend(pieces.map(|piece| piece.owner));
        }
        for site in self.pieces.iter().flat_map(Change::states).filter_map(|piece| piece.site.figure()) {
            if let Some(model) = before.figures.get(site.name).or_else(|| payer.kit().figures.get(site.name)) {
                self.figures.insert(site.name, model.clone());
            }
        }
        if !(before.props.is_empty() && payer.kit().props.is_empty()) {
            self.note_props(&before.props, payer.kit().props);
        }
        self.only_ids = !self.has_things() && next_id != before.next_id;
        if !before.settings.rules.allow_overlap {
            self.note_old_overlaps(before, payer);
        }
    }

    fn note_props(&mut self, before: &Catalogue, after: &Catalogue) {
        for site in self.pieces.iter().flat_map(Change::states).filter_map(|piece| piece.site.prop()) {
            if let Some(model) = after.get(site.key).or_else(|| before.get(site.key)) {
                self.props.entry(site.key).or_insert_with(|| model.clone());
            }
        }
        self.defined = after.news_since(before);
    }

    fn note_old_overlaps(&mut self, before: &Store, payer: &impl View) {
        let mut displaced: BTreeMap<PlotKey, BTreeSet<OpeningId>> = BTreeMap::new();
        for change in self.openings.iter().filter(|change| change.displaces()) {
            displaced.entry(before.home(change.id.0).key).or_default().insert(change.id);
        }
        for (key, openings) in displaced {
            // This fails only when the budget is spent, and then the command is refused.
            let found = before.view(key).and_then(|view| overlap::with_others(&view, payer, &openings));
            self.old_overlaps.extend(found.unwrap_or_default());
        }
        self.old_overlaps.sort_unstable();
    }

    /// Every piece that was placed, removed or altered. A piece that only got another joint or opening is not here.
    pub fn pieces(&self) -> &[Change<PieceId, Piece>] {
        &self.pieces
    }

    /// Every opening that was cut, removed or altered.
    pub fn openings(&self) -> &[Change<OpeningId, PlacedOpening>] {
        &self.openings
    }

    /// Every plot that was added, removed or moved. The pieces of one that moved are not listed: they keep their
    /// [`Geometry::pose_in_plot`](crate::Geometry::pose_in_plot).
    pub fn plots(&self) -> &[Change<PlotId, Plot>] {
        &self.plots
    }

    /// Every item of scenery that was added, removed or moved, or given other heights:
    /// [`HeightField::differences`](crate::HeightField::differences) says which.
    pub fn scenery(&self) -> &[Change<SceneryId, Scenery>] {
        &self.scenery
    }

    /// The figure of a slab or a free roof in [`pieces`](Self::pieces), as it was or as it is.
    pub fn figure(&self, piece: &Piece) -> Option<Figure> {
        let site = piece.site.figure()?;
        Some(self.model(site.name)?.figure.at(site.origin))
    }

    pub(crate) fn model(&self, name: Name) -> Option<&Arc<Model>> {
        self.figures.get(&name)
    }

    /// The definition of a prop in [`pieces`](Self::pieces), as it was or as it is.
    pub fn prop(&self, piece: &Piece) -> Option<&Prop> {
        Some(&self.prop_model(piece.site.prop()?.key)?.prop)
    }

    pub(crate) fn prop_model(&self, key: PropKey) -> Option<&Arc<PropModel>> {
        self.props.get(&key)
    }

    /// The kinds of prop that the world was given, by [`Command::Define`] or with a blueprint.
    pub fn defined(&self) -> &[Prop] {
        &self.defined
    }

    /// Each piece that is new or has another [stability](crate::World::stability), with that, by id. There are none
    /// unless some material has a [reach](crate::Material::reach).
    pub fn stabilities(&self) -> impl ExactSizeIterator<Item = (PieceId, f64)> + '_ {
        self.strains.iter().map(|&(id, strain)| (id, stability(strain)))
    }

    /// The new pieces.
    pub fn placed(&self) -> impl Iterator<Item = PieceId> + '_ {
        self.pieces.iter().filter(|change| change.before.is_none()).map(|change| change.id)
    }

    /// The pieces that are gone, those that fell included.
    pub fn removed(&self) -> impl Iterator<Item = PieceId> + '_ {
        self.pieces.iter().filter(|change| change.after.is_none()).map(|change| change.id)
    }

    /// The new openings.
    pub fn cut(&self) -> impl Iterator<Item = OpeningId> + '_ {
        self.openings.iter().filter(|change| change.before.is_none()).map(|change| change.id)
    }

    /// The pieces that fell, nearest first.
    pub fn collapsed(&self) -> &[Fallen] {
        &self.collapsed
    }

    /// The pieces that stood before and stand still, but with other geometry: a place, joint, opening, edit, fill or door.
    /// An opening that is replaced by an equal one counts, since frames and panes name it.
    pub fn reshaped(&self) -> &[PieceId] {
        &self.reshaped
    }

    /// The commands that a [`Command::Batch`] left out, by rising index.
    pub fn refused(&self) -> &[Refused] {
        &self.refused
    }

    /// The owner of every piece, opening and plot that was made, altered or lost, and of the pieces that each such opening
    /// is cut in, with repeats. A server can refuse a command that touches what is not its player's.
    ///
    /// A neighbour that only got another joint is not counted. Scenery has no owner.
    pub fn owners(&self) -> impl Iterator<Item = u64> + '_ {
        let pieces = self.pieces.iter().flat_map(Change::states);
        let openings = self.openings.iter().flat_map(Change::states);
        let plots = self.plots.iter().flat_map(Change::states).map(|plot| plot.owner);
        let built = pieces.map(|piece| piece.owner).chain(openings.map(|opening| opening.owner));
        built.chain(self.host_owners.iter().copied()).chain(plots)
    }

    /// Whether nothing changed, so that replicas need not be told. A group that builds a piece and removes it again
    /// has used up an id, and is not empty.
    pub fn is_empty(&self) -> bool {
        !self.has_things() && !self.only_ids && self.defined.is_empty()
    }

    /// Whether any piece, opening, plot or scenery changed.
    pub(crate) fn has_things(&self) -> bool {
        !(self.pieces.is_empty() && self.openings.is_empty() && self.scenery.is_empty() && self.plots.is_empty())
    }

    /// The command that takes all this back, with the same ids.
    pub fn inverse(&self) -> Command {
        fn reversed<Id: Copy, T: Clone>(changes: &[Change<Id, T>]) -> Vec<Change<Id, T>> {
            changes.iter().map(|c| Change { id: c.id, before: c.after.clone(), after: c.before.clone() }).collect()
        }
        let mut scenery = reversed(&self.scenery);
        let mut heights = Vec::new();
        scenery.retain(|change| HeightsChange::of(change).map(|sparse| heights.push(sparse)).is_none());
        Command::Restore(Patch {
            pieces: reversed(&self.pieces),
            openings: reversed(&self.openings),
            scenery,
            old_overlaps: self.old_overlaps.clone(),
            plots: reversed(&self.plots),
            heights,
            figures: self.figures.values().map(|model| model.figure.clone()).collect(),
            props: self.props.values().map(|model| model.prop.clone()).collect(),
        })
    }
}
