//! Fixed triangle meshes that are not built of pieces: terrain, rocks, furniture, whole imported buildings.

use std::sync::Arc;

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::math::{Bounds, Pose, Vec3};
use crate::refusal::{Refusal, Result, at_most, in_range, require};

/// A two-sided triangle mesh that rays, sweeps and walkers meet as they meet pieces. Cloning is cheap.
///
/// ```
/// use daiku::{Pose, Scenery, World};
///
/// let hill = Scenery::height_field(&[0.0, 0.0, 0.0, 2.0], 2, 10.0)?.with_pose(Pose::at([20.0, 0.0, 0.0]));
/// let mut world = World::default();
/// world.add_scenery(hill)?;
/// assert!(world.ray([29.0, 9.0, 9.0], [0.0, -1.0, 0.0], 10.0).unwrap().point.y > 1.0);
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scenery {
    pub(crate) mesh: Triangles,
    /// Where it lies.
    pub pose: Pose,
    /// Whether it holds buildings up, as terrain does and furniture does not. On by default.
    pub supports: bool,
}

impl Scenery {
    /// Scenery from vertices and triangles in either winding. Triangles with no area are dropped.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        Ok(Self { mesh: (vertices, triangles).try_into()?, pose: Pose::IDENTITY, supports: true })
    }

    /// Scenery from the corners of triangles.
    pub fn from_triangles<P: Into<Vec3>>(triangles: impl IntoIterator<Item = [P; 3]>) -> Result<Self> {
        let corners = triangles.into_iter().flatten().map(Into::into);
        let vertices: Vec<Vec3> = corners.take(limits::TRIANGLES + 1).collect();
        let triangles = (0..vertices.len() as u32 / 3).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect();
        Self::new(vertices, triangles)
    }

    /// Terrain from heights, row by row. Columns run along +x and rows along +z from the origin, `spacing` apart.
    pub fn height_field(heights: &[f32], columns: usize, spacing: f64) -> Result<Self> {
        in_range("spacing", spacing, 0.001, limits::SIZE)?;
        let count = heights.len();
        let fits = columns >= 2 && count / columns >= 2 && count.is_multiple_of(columns);
        require!(
            fits,
            Invalid,
            "{count} heights do not make two or more whole rows of {columns}, which must be 2 or more"
        );
        at_most("triangles in scenery", 2 * (columns - 1) * (count / columns - 1), limits::TRIANGLES)?;
        let vertex = |(i, &y): (usize, &f32)| {
            Vec3::new((i % columns) as f64 * spacing, y.into(), (i / columns) as f64 * spacing)
        };
        let row = columns as u32;
        let squares = (0..count as u32 - row).filter(|i| i % row != row - 1);
        let triangles = squares.flat_map(|i| [[i, i + row, i + 1], [i + 1, i + row, i + row + 1]]).collect();
        Self::new(heights.iter().enumerate().map(vertex).collect(), triangles)
    }

    /// Sets [`pose`](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Sets [`supports`](Self::supports).
    #[must_use]
    pub fn with_support(self, supports: bool) -> Self {
        Self { supports, ..self }
    }

    /// Its vertices, in its local space.
    pub fn vertices(&self) -> &[Vec3] {
        &self.mesh.0.vertices
    }

    /// Its triangles, as places in [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.mesh.0.triangles
    }

    /// The same scenery with its pose in its one spelling, if that makes sense.
    pub(crate) fn checked(self) -> Result<Self> {
        let pose = self.pose.checked()?;
        Ok(self.with_pose(pose))
    }

    /// A box round it, in the world.
    pub(crate) fn bounds(&self) -> Bounds {
        self.mesh.0.bounds.placed(&self.pose.axes())
    }

    pub(crate) fn triangle(&self, index: u32) -> [Vec3; 3] {
        self.triangles()[index as usize].map(|vertex| self.vertices()[vertex as usize])
    }

    /// The triangles that may meet a box in its local space, in no fixed order.
    pub(crate) fn triangles_near(&self, near: Bounds) -> impl Iterator<Item = u32> + '_ {
        self.mesh.0.tree.leaves(move |node| node_bounds(node).meets(&near))
    }

    /// How many triangles have boxes that meet one in its local space. Unlike the tree, it is the same on any machine.
    pub(crate) fn count_near(&self, near: Bounds) -> usize {
        self.triangles_near(near).filter(|&index| Bounds::of(self.triangle(index)).meets(&near)).count()
    }

    /// Where a ray in its local space first strikes it, and the normal there, facing the ray.
    pub(crate) fn ray(&self, from: Vec3, dir: Vec3, max: f64) -> Option<(f64, Vec3)> {
        let reach = std::cell::Cell::new(max);
        let mut best: Option<(f64, u32, Vec3)> = None;
        for index in self.mesh.0.tree.leaves(|node| node_bounds(node).span(from, dir, reach.get()).is_some()) {
            let hit = ray_triangle(from, dir, self.triangle(index)).filter(|hit| hit.0 <= max);
            if let Some((distance, normal)) = hit.filter(|hit| best.is_none_or(|b| (hit.0, index) < (b.0, b.1))) {
                best = Some((distance, index, normal));
                reach.set(distance);
            }
        }
        best.map(|(distance, _, normal)| (distance, normal))
    }
}

pub(crate) fn ray_triangle(from: Vec3, dir: Vec3, [a, b, c]: [Vec3; 3]) -> Option<(f64, Vec3)> {
    /// The share of its size by which a triangle is grown, so that no ray slips between two.
    const SEAM: f64 = 1e-9;
    let (ab, ac, offset) = (b - a, c - a, from - a);
    let area = ab.cross(ac);
    let (rate, swept) = (-dir.dot(area), offset.cross(dir));
    let (s, t, distance) = (ac.dot(swept) / rate, -ab.dot(swept) / rate, offset.dot(area) / rate);
    if !(s >= -SEAM && t >= -SEAM && s + t <= 1.0 + SEAM && distance >= -SEAM) {
        return None;
    }
    let normal = area.normalized()? * rate.signum();
    // From on the surface, only a ray that heads down strikes it, as if it were ground.
    (normal.dot(dir) < -1e-12 && (distance > SEAM || normal.y > 0.0)).then_some((distance.max(0.0), normal))
}

/// A box for `parry3d`'s trees, grown to cover what single precision loses.
fn single_precision(bounds: Bounds) -> Aabb {
    let Bounds { lo, hi } = bounds.grown(1e-4 + 2e-7 * bounds.lo.largest().max(bounds.hi.largest()));
    Aabb::new(lo.to_f32().into(), hi.to_f32().into())
}

#[inline]
fn node_bounds(node: &BvhNode) -> Bounds {
    Bounds { lo: node.mins().to_array().into(), hi: node.maxs().to_array().into() }
}

/// A checked mesh with its tree.
#[derive(Clone, Deserialize)]
#[serde(try_from = "(Vec<Vec3>, Vec<[u32; 3]>)")]
pub(crate) struct Triangles(Arc<Data>);

struct Data {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    bounds: Bounds,
    tree: Bvh,
}

impl TryFrom<(Vec<Vec3>, Vec<[u32; 3]>)> for Triangles {
    type Error = Refusal;

    fn try_from((mut vertices, mut triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Result<Self> {
        at_most("vertices in scenery", vertices.len(), limits::TRIANGLES)?;
        at_most("triangles in scenery", triangles.len(), limits::TRIANGLES)?;
        for vertex in &mut vertices {
            *vertex = vertex.checked("a vertex")?;
        }
        let (count, highest) = (vertices.len(), triangles.iter().flatten().max().map_or(0, |&v| v as usize));
        require!(
            highest < count || triangles.is_empty(),
            Invalid,
            "a triangle names vertex {highest}, of only {count}"
        );
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| vertices[vertex as usize]);
        triangles.retain(|triangle| {
            let [a, b, c] = corners(triangle);
            (b - a).cross(c - a).length() > 1e-14
        });
        require!(!triangles.is_empty(), Invalid, "the scenery has no triangle with any area");
        let boxes: Vec<_> = triangles.iter().map(|t| single_precision(Bounds::of(corners(t)))).collect();
        let bounds = Bounds::of(triangles.iter().flat_map(corners));
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        Ok(Self(Arc::new(Data { vertices, triangles, bounds, tree })))
    }
}

impl Serialize for Triangles {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.0.vertices, &self.0.triangles).serialize(serializer)
    }
}

impl PartialEq for Triangles {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.triangles == other.0.triangles && self.0.vertices == other.0.vertices)
    }
}

impl std::fmt::Debug for Triangles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} triangles", self.0.triangles.len())
    }
}
