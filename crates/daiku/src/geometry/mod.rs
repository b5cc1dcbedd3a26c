//! A piece is a flat outline, less its holes, given a thickness. Its mesh, its colliders and what queries strike all
//! come from that one region.

mod bending;
pub(crate) mod bevel;
pub(crate) mod blank;
pub(crate) mod body;
mod boxes;
pub(crate) mod butt;
pub(crate) mod cache;
pub(crate) mod catalogue;
pub(crate) mod facet;
pub(crate) mod figures;
pub(crate) mod form;
mod frame;
pub(crate) mod free;
mod mesh;
pub(crate) mod mitre;
pub(crate) mod nominal;
mod pane;
pub(crate) mod polytope;
pub(crate) mod projection;
pub(crate) mod prop;
pub(crate) mod recipe;
pub(crate) mod scope;
pub(crate) mod shard;
pub(crate) mod slab;
pub(crate) mod stake;
mod tiles;
pub(crate) mod trim;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

pub use mesh::Mesh;

use crate::grid::{Grid, metres};
use crate::id::OpeningId;
use crate::math::{Axes, Plane, Pose, without_negative_zero};
use crate::opening::Fill;
use crate::piece::{Facing, Part, Piece};
use crate::plot::Placement;
use crate::shape::loops::Rect;
use crate::shape::region;
use body::Body;
use slab::{Slab, Source};

/// A convex collider in a piece's local space, as any physics engine takes it.
///
/// There will always be just these two, so that a game can match on them.
#[derive(Clone, Debug, PartialEq)]
pub enum Collider {
    /// A box.
    Box {
        /// Its middle.
        center: [f32; 3],
        /// Half its size along each of its own axes.
        half: [f32; 3],
        /// Its turn, as a quaternion `[x, y, z, w]`.
        rotation: [f32; 4],
    },
    /// The convex hull of these points, which has fewer than 255 triangles.
    ///
    /// Unless it is part of a prop, or a bevel has trimmed it, it is a prism, and its points are the ring of one face,
    /// then that of the other.
    Hull(Vec<[f32; 3]>),
}

/// The frame round a hole, as far as it lies on one piece. It is only drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The opening that it frames, unless a tile edit made the hole.
    pub opening: Option<OpeningId>,
    /// Its triangles.
    pub mesh: Mesh,
}

/// The glass or door in a hole, as far as it lies on one piece. A door with two leaves is two of these.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pane {
    /// The opening that it fills, unless it is the door of a tile edit.
    pub opening: Option<OpeningId>,
    /// Whether it is glass or a door.
    pub fill: Fill,
    /// Its triangles, as if it were shut.
    pub mesh: Mesh,
    /// Its colliders, where it stands now.
    pub colliders: Vec<Collider>,
    /// Whether it is a door that stands open: turned 90° counter-clockwise about `axis` through `pivot`.
    pub open: bool,
    /// A point on its hinge.
    pub pivot: [f32; 3],
    /// The direction of its hinge.
    pub axis: [f32; 3],
}

/// How a piece looks and collides, as it was when this was taken. It is cheap to take, to clone and to keep.
///
/// Meshes and colliders are in the piece's local space, which [`pose`](Self::pose) puts in the world.
///
/// ```
/// use daiku::{Opening, Piece, Shape, Side, World};
///
/// let mut world = World::default();
/// let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ))?;
/// world.cut(wall, Opening::new(Shape::rect(2.0, 1.0), [3.0, 2.0, 0.0]))?;
///
/// let geometry = world.geometry(wall).unwrap();
/// assert_eq!(geometry.colliders().len(), 4);
/// assert_eq!(geometry.mesh().indices.len() / 3, 32);
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone)]
pub struct Geometry {
    body: Arc<Body>,
    /// In its plot's space.
    axes: Axes,
    placement: Placement,
    backward: bool,
    grid: Grid,
    openings: SmallVec<[OpeningId; 2]>,
    texture_start: Option<f64>,
}

/// Whether a piece's front is its slabs' lower side, which in a wall is local −z.
pub(crate) fn is_backward(piece: &Piece) -> bool {
    piece.facing.flipped_if(piece.site.is_reversed()) == Facing::Negative
}

impl Geometry {
    pub(crate) fn new(
        body: Arc<Body>,
        piece: &Piece,
        grid: &Grid,
        placement: Placement,
        openings: &[OpeningId],
    ) -> Self {
        let axes = piece.site.axes(grid);
        Self {
            body,
            axes,
            placement,
            backward: is_backward(piece),
            grid: *grid,
            openings: openings.into(),
            texture_start: piece.texture_start(),
        }
    }

    /// Where its local space lies in the world. On the world's own grid only a prop is ever turned but about +Y.
    ///
    /// A wall's local x is its u and y its v, from its low corner; in a curved one x runs toward its other end, as it
    /// does in stairs. A slab or a free roof starts at its first point, and other pieces at their cell's low corner.
    pub fn pose(&self) -> Pose {
        self.placement.then(self.axes).pose()
    }

    /// Where its local space lies in its [`Plot`](crate::Plot)'s, which stays as it is when that moves. On the world's
    /// own grid it is its [`pose`](Self::pose).
    pub fn pose_in_plot(&self) -> Pose {
        self.axes.pose()
    }

    /// A number by which a game can share geometry: pieces with equal keys have equal local meshes and colliders.
    /// It may differ between releases and machines, so do not save it.
    pub fn key(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        (&self.body.recipe, self.backward, self.grid.steps, self.grid.half_steps).hash(&mut hasher);
        hasher.finish()
    }

    /// What to add to its meshes' UVs for a texture to run on across its neighbours.
    pub fn uv_offset(&self) -> [f64; 2] {
        let [facet] = &self.body.blanks.facets[..] else { return [0.0; 2] };
        let [u, v] = [facet.axes.u, facet.axes.v].map(|axis| self.axes.vector(axis).dot(self.axes.origin));
        [self.texture_start.unwrap_or(u), v].map(without_negative_zero)
    }

    /// The low and high corners of a local box round its body, glass and doors.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let bounds = self.body.bounds();
        if bounds.is_empty() { [[0.0; 3]; 2] } else { [bounds.lo.to_f32(), bounds.hi.to_f32()] }
    }

    /// The mesh of its body, without frames, glass or doors.
    pub fn mesh(&self) -> Mesh {
        if let Some(prop) = self.body.blanks.form.prop() {
            return prop.mesh();
        }
        let mut builder = mesh::Builder::default();
        let is_bent = |slab: &Slab| self.body.blanks.bend.is_some() && matches!(slab.source, Source::Sector(_));
        for slab in self.body.slabs.iter().filter(|slab| slab.pane.is_none() && !is_bent(slab)) {
            let blank = self.body.blank_of(slab);
            let region = self.body.region(slab, &blank);
            let is_rim = |at| blank.is_rim(at);
            let extrusion = self.extrusion(slab.facet, (&slab.axes, &slab.planes), &region, slab.depth, &is_rim);
            let facet::Facet { front, texture_u, .. } = self.body.blanks.facets[slab.facet];
            let extrusion = mesh::Extrusion { front, texture_u, ..extrusion };
            match slab.source {
                Source::Sector(_) => builder.add_unsplit(&extrusion),
                _ => builder.add(&extrusion),
            }
        }
        self.add_curve(&mut builder);
        builder.finish()
    }

    /// Adds each run of a curved wall's segments that no joint has changed, as one smooth solid.
    fn add_curve(&self, builder: &mut mesh::Builder) {
        let Body { blanks, recipe, .. } = &*self.body;
        let Some(bend) = &blanks.bend else { return };
        let replaced = recipe.portion.as_ref().map_or(&[][..], |portion| &portion.replaced);
        let kept: Vec<usize> =
            bend.segments().filter(|&segment| replaced.binary_search(&(segment as u16)).is_err()).collect();
        let blank = &blanks.per_facet[0];
        let unrolled = blank.cut(&blanks.holes_in(0, recipe));
        for run in kept.chunk_by(|a, b| a + 1 == *b) {
            let [first, last] = [run[0], run[run.len() - 1] + 1].map(|knot| bend.knots[knot].u);
            let stretch = Rect { lo: [first, 0], hi: [last, blanks.sectors[0].rect.hi[1]] }.corners().to_vec();
            let region = region::intersection(unrolled.iter().flatten(), [&stretch]);
            let is_rim = |at: [f64; 2]| blank.is_rim(at) || [first, last].map(f64::from).contains(&at[0]);
            let mut flat = mesh::Builder::default();
            flat.add(&self.extrusion(0, (&Axes::IDENTITY, &[]), &region, [-blanks.half, blanks.half], &is_rim));
            builder.add_bent(&flat.finish(), bend);
        }
    }

    /// The colliders of its body alone, which neither overlap nor leave a gap. They are boxes where all edges are square.
    /// A prop's are its parts.
    pub fn colliders(&self) -> Vec<Collider> {
        colliders(self.body.slabs.iter().filter(|slab| slab.pane.is_none()))
    }

    /// All that collides: the colliders of its body, then those of its glass and doors, where they stand.
    pub fn all_colliders(&self) -> Vec<Collider> {
        colliders(&self.body.slabs)
    }

    /// The frames round its holes.
    pub fn frames(&self) -> Vec<Frame> {
        self.each_frame().collect()
    }

    /// Meshes the frames one at a time, for a caller that need not hold them all.
    pub(crate) fn each_frame(&self) -> impl Iterator<Item = Frame> {
        frame::frames(&self.body, self.backward).map(|(cut, mesh)| Frame { opening: self.opening(cut), mesh })
    }

    /// Its glass and doors.
    pub fn panes(&self) -> Vec<Pane> {
        let blanks = &self.body.blanks;
        let slabs: Vec<&Slab> = self.body.slabs.iter().filter(|slab| slab.pane.is_some()).collect();
        let number_of = |slab: &Slab| slab.pane.map(|filling| filling.leaf);
        let mut panes = Vec::new();
        for (leaf, number) in pane::leaves(blanks, &self.body.recipe).iter().zip(0..=u16::MAX) {
            let mut builder = mesh::Builder::default();
            let depth = [-leaf.half, leaf.half];
            builder
                .add(&self.extrusion(leaf.hole.seat.facet, (&leaf.axes, leaf.planes), &leaf.region, depth, &|_| true));
            if let Some(bend) = blanks.bend.as_ref().filter(|_| leaf.is_bent(blanks)) {
                let flat = std::mem::take(&mut builder).finish();
                builder.add_bent(&flat, bend);
            }
            let own = &slabs[slabs.partition_point(|slab| number_of(slab) < Some(number))..];
            let (pivot, axis) = leaf.hinge_line(blanks);
            panes.push(Pane {
                opening: self.opening(leaf.hole.cut),
                fill: leaf.hole.fill,
                mesh: builder.finish(),
                colliders: colliders(own.iter().copied().take_while(|slab| number_of(slab) == Some(number))),
                open: leaf.hole.swing.open,
                pivot: pivot.to_f32(),
                axis: axis.to_f32(),
            });
        }
        panes.retain(|pane| !pane.colliders.is_empty());
        panes
    }

    /// All that openings and edits take out of a wall or floor (or a slope's first slab), as loops in its u and v that
    /// are filled even-odd. A shader can discard these from a model that cannot be cut.
    pub fn holes(&self) -> Vec<Vec<[f32; 2]>> {
        let stock = &self.body.recipe.stock;
        let mut rings = tiles::cutters(&stock.form, stock.edit, &self.grid).trims;
        for hole in self.body.holes().filter(|hole| hole.seat.facet == 0) {
            rings.extend(hole.rings());
        }
        let merged = region::union(&rings).into_iter().flatten();
        merged.map(|ring| ring.iter().map(|p| [metres(p.x) as f32, metres(p.y) as f32]).collect()).collect()
    }

    /// The triangles of each collider of its body, glass and doors.
    #[cfg(feature = "gltf")]
    pub(crate) fn collider_triangles(&self) -> impl Iterator<Item = Vec<[f32; 3]>> + '_ {
        self.body.slabs.iter().flat_map(|slab| slab.parts().map(|part| slab.triangles(part)))
    }

    fn opening(&self, cut: Option<u16>) -> Option<OpeningId> {
        self.openings.get(usize::from(cut?)).copied()
    }

    /// A region of a facet, in some space and behind some planes there.
    fn extrusion<'a>(
        &self,
        facet: usize,
        (axes, planes): (&'a Axes, &'a [Plane]),
        region: &'a region::Region,
        depth: [f64; 2],
        is_rim: &'a dyn Fn([f64; 2]) -> bool,
    ) -> mesh::Extrusion<'a> {
        let front_is_high = (self.body.blanks.facets[facet].up() > 0.0) != self.backward;
        mesh::Extrusion { axes, region, depth, planes, front_is_high, front: Part::Front, texture_u: 0.0, is_rim }
    }
}

fn colliders<'a>(slabs: impl IntoIterator<Item = &'a Slab>) -> Vec<Collider> {
    let mut colliders = Vec::new();
    for slab in slabs {
        let rotation = slab.axes.pose().rotation.map(|c| c as f32);
        for parts in slab.runs_of_parts(|_| true) {
            colliders.extend(parts.iter().map(|part| slab.collider(part, rotation)));
        }
    }
    colliders
}

impl std::fmt::Debug for Geometry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Geometry").field("key", &self.key()).field("pose", &self.pose()).finish_non_exhaustive()
    }
}
