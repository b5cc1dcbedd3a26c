//! Rooms: the parts of the plan that walls close in. They are worked out from a world, and are no part of it.

mod cover;
mod footprint;
mod plan;
mod portals;
mod survey;
mod tidying;
mod tracking;

pub use portals::Portal;
pub use tracking::{RoomChanges, RoomId, Rooms};

use crate::grid::{STEPS, fixed, metres};
use crate::id::{PieceId, PlotId};
use crate::math::{Bounds, Vec3};
use crate::piece::Figure;
use crate::shape::loops::{self, Loop, Rect};
use crate::shape::region;
use crate::storage::Stored;
use crate::world::World;
use survey::Survey;

/// How far over the top of a room's walls the next storey is looked for, in metres. That is clear of any floor between.
const INTO_A_STOREY: f64 = 0.6;

/// The part of the plan, at one height, that walls close in: on the grid, free, curved, or upright slabs. Their openings
/// and edits count as wall. All of it is in its plot's space.
///
/// ```
/// use daiku::{Piece, World};
///
/// let mut world = World::default();
/// let corners = [[0.0, 0.0, 0.0], [8.0, 0.0, 0.0], [8.0, 0.0, 5.0], [0.0, 0.0, 5.0]];
/// for i in 0..4 {
///     world.place(Piece::free_wall(corners[i], corners[(i + 1) % 4], 3.0))?;
/// }
/// let room = world.room_at([1.0, 1.0, 1.0]).unwrap();
/// world.place_figure(room.floor())?;
/// world.place_figure(world.roof_over(&room, 35.0).with_eaves(0.4))?;
/// assert!(world.room_at([1.0, 1.0, 1.0]).unwrap().is_sealed());
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// Its plot, unless it is on the world's own grid.
    pub plot: Option<PlotId>,
    /// The square metres inside its walls' faces.
    pub area: f64,
    /// The walls that close it in or stand in it, by id.
    pub pieces: Vec<PieceId>,
    /// The share of its area that has some piece of its plot above it, from 0 to 1.
    pub covered: f64,
    /// The openings, edits and slabs' own holes in those walls, at any height, as far as they lie along it.
    pub portals: Vec<Portal>,
    /// The height of the highest of its walls' feet.
    pub foot: f64,
    /// The height of the highest of its walls' tops. A top that slopes counts at its lower end.
    pub top: f64,
    /// The height at which it was found, in fixed point.
    level: i32,
    /// Its outer loop of x and z, and then those round what stands in it.
    rings: Vec<Loop>,
    /// Its outer loop, along the middle lines of its walls.
    middle_line: Loop,
}

fn lifted(ring: &Loop, y: f64) -> Vec<Vec3> {
    ring.iter().map(|point| Vec3::new(metres(point.x), y, metres(point.y))).collect()
}

impl Room {
    fn new(survey: &Survey, space: usize) -> Option<Self> {
        let space = survey.space(space)?;
        let sides = plan::sides(survey, space);
        let mut pieces: Vec<PieceId> = sides.iter().flatten().map(|side| side.wall).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let levels = || sides[0].iter().map(|side| survey.footprint(side.wall).levels);
        let double_area: i64 = space.rings.iter().map(|ring| loops::double_area(ring)).sum();
        Some(Self {
            plot: survey.view.key.id(),
            area: double_area as f64 / (2.0 * STEPS * STEPS),
            covered: cover::share(&survey.view, &space.rings, survey.level),
            portals: portals::along(survey, &pieces, &sides),
            foot: metres(levels().map(|[foot, _]| foot).max()?),
            top: metres(levels().map(|[_, top]| top).max()?),
            level: survey.level,
            rings: space.rings.clone(),
            middle_line: plan::middle_line(survey, &sides[0]),
            pieces,
        })
    }

    /// Its loops of x and z along its walls' faces: the outer one, and then one round each thing that stands in it.
    pub fn outline(&self) -> Vec<Vec<[f64; 2]>> {
        self.rings.iter().map(|ring| ring.iter().map(|point| [point.x, point.y].map(metres)).collect()).collect()
    }

    /// Its outer loop along the middle lines of its walls, at a height. The floors of two rooms then meet under the door
    /// between them, and follow a corner that is dragged.
    pub fn plan(&self, y: f64) -> Vec<Vec3> {
        lifted(&self.middle_line, y)
    }

    /// A slab over its [`plan`](Self::plan), at the foot of its walls.
    pub fn floor(&self) -> Figure {
        Figure::slab(self.plan(self.foot))
    }

    /// A slab over its [`plan`](Self::plan), on top of its walls.
    pub fn ceiling(&self) -> Figure {
        Figure::slab(self.plan(self.top))
    }

    /// Whether it is wholly covered, and has no open portal.
    pub fn is_sealed(&self) -> bool {
        self.covered == 1.0 && self.portals.iter().all(|portal| !portal.is_open)
    }

    /// Whether a point is in its outline, and between its foot and its top.
    pub fn contains(&self, point: impl Into<Vec3>) -> bool {
        let point = point.into();
        (self.foot..self.top).contains(&point.y) && loops::contains(&self.rings, [point.x * STEPS, point.z * STEPS])
    }

    fn has_a_storey_over_it(&self, view: Stored) -> bool {
        let mut survey = Survey::new(view, fixed(self.top + INTO_A_STOREY));
        let spaces = survey.spaces_near(self.rect());
        let mut above = spaces.into_iter().filter_map(|space| survey.space(space));
        above.any(|space| region::has_substance(&region::intersection(&space.rings, &self.rings)))
    }

    fn rect(&self) -> Rect {
        Rect::around(&self.rings[0])
    }
}

impl World {
    /// The room that a world point is in, at its height. It is `None` out of doors, inside a wall, and in a space that
    /// is much more than [`limits::ROOM`](crate::limits::ROOM) across. Of rooms in several plots, it is the smallest.
    ///
    /// It costs what that room does. To follow rooms as they change, keep [`Rooms`].
    pub fn room_at(&self, point: impl Into<Vec3>) -> Option<Room> {
        let mut rooms = Vec::new();
        self.each_grid_at(point.into(), |view, local| {
            let mut survey = Survey::new(view, fixed(local.y));
            rooms.extend(survey.space_at(local).and_then(|space| Room::new(&survey, space)));
        });
        rooms.into_iter().min_by(|a, b| a.area.total_cmp(&b.area).then(a.plot.cmp(&b.plot)))
    }

    /// Each grid that may have a room round a world point, with that point in its space.
    fn each_grid_at<'w>(&'w self, point: Vec3, mut visit: impl FnMut(Stored<'w>, Vec3)) {
        let near = Bounds::of([point]);
        self.store.each_view(
            |bounds| bounds.meets(&near),
            |view| {
                if let Ok(local) = view.placement.local(point).checked("the point") {
                    visit(view, local);
                }
            },
        );
    }

    /// A roof over a room and all those that adjoin it at its height, on top of their walls. It is in the room's plot.
    ///
    /// It stops at a room that has a storey over it, and so can roof a wing.
    pub fn roof_over(&self, room: &Room, pitch: f64) -> Figure {
        let mut house = vec![room.clone()];
        if let Ok(view) = self.store.view(room.plot.into()) {
            let mut survey = Survey::new(view, room.level);
            let mut taken = Vec::new();
            let mut next = 0;
            while let Some(known) = house.get(next).cloned() {
                next += 1;
                for space in survey.spaces_near(Rect::around(&known.middle_line).grown(fixed(plan::THICKEST))) {
                    let Some(other) = (!taken.contains(&space)).then(|| Room::new(&survey, space)).flatten() else {
                        continue;
                    };
                    if other.pieces.iter().any(|wall| known.pieces.contains(wall)) {
                        taken.push(space);
                        house.extend((!other.has_a_storey_over_it(view)).then_some(other));
                    }
                }
            }
        }
        let whole = region::union(house.iter().map(|room| &room.middle_line));
        let holds_the_room = |ring: &&Loop| region::has_substance(&region::intersection([*ring], &room.rings));
        let outer = whole.iter().map(|island| &island[0]).find(holds_the_room).unwrap_or(&room.middle_line);
        let top = house.iter().map(|room| room.top).fold(room.top, f64::max);
        Figure::roof(lifted(&tidying::simplified(outer, tidying::SLIGHT), top), pitch)
    }
}
