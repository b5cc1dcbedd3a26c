//! What every tool works with.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_daiku::daiku::{Capsule, Command, Hit, Target, Tiles};
use bevy_daiku::prelude::*;

use super::{Kit, Overlay};
use crate::input::{Action, Controls};
use crate::notice::Notice;

/// Metres from the eye within which tools work.
pub const REACH: f32 = 40.0;
/// A hole counts as pointed at if its plane is no further than this behind what the ray hit: its own glass or lining.
const DEPTH: f32 = 0.5;
/// The middle of a wider hole than this is too far from any piece to be found.
const WIDEST_HOLE: f64 = 12.0;

/// What the tool in hand has to say in this frame.
#[derive(Resource, Default, Clone, PartialEq)]
pub struct Readout {
    /// Its choices, such as the material.
    pub status: String,
    /// Why it would be refused.
    pub problem: Option<String>,
    /// What is left of the piece under the crosshair, from 0 to 1.
    pub health: Option<f32>,
    pub hints: Vec<(Action, &'static str)>,
}

/// Work that has been begun and not finished. It ends when the tool or the world is changed.
#[derive(Resource, Default, Clone, Copy)]
pub enum Gesture {
    #[default]
    None,
    /// A free wall that starts here.
    WallFrom(Vec3),
    /// An opening being dragged: where it was, and its origin from the point by which it is held.
    Drag { opening: OpeningId, from: daiku::Vec3, grip: Vec3 },
    /// The piece under the tile overlay, and, while the button is down, the tiles as marked and which way.
    Tiles { piece: PieceId, marking: Option<(Tiles, bool)> },
    /// A box to copy that starts in this cell.
    BoxFrom(IVec3),
}

impl Gesture {
    pub fn is_drag(&self) -> bool {
        matches!(self, Self::Drag { .. })
    }
}

#[derive(SystemParam)]
pub struct Workbench<'w, 's> {
    pub controls: Res<'w, Controls>,
    pub kit: ResMut<'w, Kit>,
    pub gesture: ResMut<'w, Gesture>,
    pub overlay: ResMut<'w, Overlay>,
    pub readout: ResMut<'w, Readout>,
    pub building: Single<'w, 's, &'static mut Building>,
    pub history: Single<'w, 's, &'static mut BuildHistory>,
    pub notices: MessageWriter<'w, Notice>,
    pub gaze: Single<'w, 's, &'static Gaze>,
    walker: Single<'w, 's, &'static Walker>,
}

impl Workbench<'_, '_> {
    pub fn feet(&self) -> Vec3 {
        self.walker.feet().to_bevy()
    }

    /// What the crosshair is on.
    pub fn hit(&self) -> Option<Hit> {
        self.gaze.ray(&self.building, REACH)
    }

    /// Where the crosshair meets a plane, within reach.
    pub fn on_plane(&self, origin: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (origin - self.gaze.eye).dot(normal) / self.gaze.look.dot(normal);
        (0.0..REACH).contains(&distance).then(|| self.gaze.eye + self.gaze.look * distance)
    }

    /// How far along the crosshair's ray a hole can be and still be in sight.
    pub fn sight(&self) -> f32 {
        self.hit().map_or(REACH, |hit| hit.distance as f32 + DEPTH)
    }

    /// The nearest opening that the crosshair is in, even an empty one that rays pass through, and the point in it.
    pub fn opening_ahead(&self) -> Option<(OpeningId, Vec3)> {
        let (world, sight) = (&**self.building, self.sight());
        let (eye, end) = (self.gaze.eye, self.gaze.eye + self.gaze.look * sight);
        let near = world.overlap(Capsule::new(eye.to_daiku(), end.to_daiku(), WIDEST_HOLE / 2.0));
        let pieces = near.into_iter().filter_map(|target| if let Target::Piece(id) = target { Some(id) } else { None });
        let crossed = pieces.flat_map(|piece| world.openings_in(piece)).filter_map(|id| {
            let pose = world.opening_pose(id)?.to_bevy();
            let point =
                self.on_plane(pose.translation, *pose.back()).filter(|at| at.distance(self.gaze.eye) < sight)?;
            let local = pose.rotation.inverse() * (point - pose.translation);
            encloses(&world.opening(id)?.outline(), local.xy().as_dvec2().to_array()).then_some((id, point))
        });
        crossed.min_by(|a, b| a.1.distance(self.gaze.eye).total_cmp(&b.1.distance(self.gaze.eye)))
    }

    /// Whether a command would be carried out. If not, the readout says why.
    pub fn allows(&mut self, command: &Command) -> bool {
        self.readout.problem = self.building.check(command).err().map(|why| why.to_string());
        self.readout.problem.is_none()
    }

    /// Carries out a command so that it can be undone, or tells the player why not.
    pub fn apply(&mut self, command: Command) -> Option<Changes> {
        let outcome = self.building.apply_recorded(&mut self.history, command);
        outcome.map_err(|why| self.notices.write(Notice::problem(why))).ok()
    }

    /// Moves on to the next material if the player asks, and names the one in hand.
    pub fn choose_material(&mut self) -> String {
        let materials = &self.building.settings().materials;
        let next = usize::from(self.kit.material.0) + usize::from(self.controls.pressed(Action::Variant));
        self.kit.material = MaterialId(next.checked_rem(materials.len()).unwrap_or(0) as u16);
        materials.get(usize::from(self.kit.material.0)).map(|material| material.name.to_string()).unwrap_or_default()
    }

    pub fn show_health(&mut self, id: PieceId) {
        let (Some(piece), Some(health)) = (self.building.piece(id), self.building.health(id)) else { return };
        self.readout.health = (piece.damage > 0.0).then(|| (health / (health + piece.damage)) as f32);
    }
}

/// Each edge of an outline's loops, as its two ends.
pub fn edges(loops: &[Vec<[f64; 2]>]) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
    loops.iter().flat_map(|ring| ring.iter().copied().zip(ring.iter().copied().cycle().skip(1)))
}

/// Where an edge is across, at a height.
pub fn across((a, b): ([f64; 2], [f64; 2]), height: f64) -> f64 {
    a[0] + (b[0] - a[0]) * (height - a[1]) / (b[1] - a[1])
}

/// Whether a point is inside an outline, by the even-odd rule.
pub fn encloses(loops: &[Vec<[f64; 2]>], [u, v]: [f64; 2]) -> bool {
    edges(loops).filter(|&(a, b)| (a[1] > v) != (b[1] > v) && across((a, b), v) > u).count() % 2 == 1
}
