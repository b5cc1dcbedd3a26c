//! A camera that orbits its target, or looks out of its eyes.

use bevy::prelude::*;

use crate::{
    building::{Building, BuildingLookup},
    convert::{ToBevy, ToDaiku},
    gaze::Gaze,
    walker::Walker,
};

/// How fast the boom grows back and the eye follows a crouch, per second. More jerks; less trails behind.
const EASING: f32 = 10.0;
/// The most that the pitch can ever be, in degrees. At 90 the view has no heading, and beyond that it is upside down.
const STEEPEST_PITCH: f32 = 89.9;
/// A leg of the boom that is shorter than this, in metres, is not tested against walls, since it has no sure direction.
/// Much more, and the eye could end inside a wall.
const SHORTEST_LEG: f32 = 1e-4;
/// The shoulder is drawn in where it leaves the boom less than this share of the length that it would have without.
const CUT_SHORT: f32 = 0.7;
/// How many narrower shoulders are then tried.
const SHOULDER_STEPS: u8 = 8;

/// Moves its entity to follow a target, in first or third person, and keeps it out of walls. [`LookInput`] turns it.
///
/// It turns with the vehicle that its target rides. It also sets the target's [`Gaze`], if the target has one.
/// Neither entity should have a parent that moves.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Debug, Clone)]
#[require(Transform, LookInput)]
pub struct FollowCamera {
    /// The entity to follow, whose translation is its feet.
    #[entities]
    pub target: Entity,
    /// Degrees about +Y: 0 looks along −Z, and more turns left.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
    /// The furthest that it looks up or down, in degrees.
    pub pitch_limit: f32,
    /// How far behind the target it would like to be in third person, in metres.
    pub distance: f32,
    /// The nearest that zooming brings it.
    pub min_distance: f32,
    /// The furthest that zooming takes it.
    pub max_distance: f32,
    /// Whether it looks out of the target's eyes.
    pub first_person: bool,
    /// The height of the eyes over the feet. It shrinks with a [`Walker`] that crouches.
    pub eye_height: f32,
    /// How far to the right of the target it sits in third person, so that the target does not hide the crosshair.
    pub shoulder: f32,
    /// The room that it keeps from walls. Less than the corners of the near plane lets it see through them.
    pub radius: f32,
    /// The eased height of the eyes, shoulder offset and boom length. `None` until the first frame.
    eased: Option<Vec3>,
}

impl FollowCamera {
    /// A third-person camera behind `target`, looking a little down.
    pub fn new(target: Entity) -> Self {
        Self {
            target,
            yaw: 0.0,
            pitch: -12.0,
            pitch_limit: 85.0,
            distance: 5.0,
            min_distance: 1.5,
            max_distance: 20.0,
            first_person: false,
            eye_height: 1.5,
            shoulder: 0.6,
            radius: 0.25,
            eased: None,
        }
    }

    /// Turns a stick (x right, y forward) into a level direction in the world. It is no longer than 1, so that
    /// diagonals are no faster.
    pub fn heading(&self, stick: Vec2) -> Vec3 {
        Quat::from_rotation_y(self.yaw.to_radians()) * Vec3::new(stick.x, 0.0, -stick.y).clamp_length_max(1.0)
    }

    /// How far behind the target it is now, walls considered. Hide the player's figure when this is short.
    pub fn boom_length(&self) -> f32 {
        self.eased.map_or(self.distance, |eased| eased.z)
    }

    fn steer(&mut self, input: LookInput) {
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        let limit = self.pitch_limit.abs().min(STEEPEST_PITCH);
        self.yaw -= finite(input.turn.x);
        if self.yaw.abs() > 360.0 {
            self.yaw %= 360.0;
        }
        self.pitch = (self.pitch + finite(input.turn.y)).clamp(-limit, limit);
        if !self.first_person {
            self.distance = (self.distance - finite(input.zoom)).min(self.max_distance).max(self.min_distance);
        }
    }

    /// Goes up from the chest, out to the shoulder and back along the boom. Each leg stops short of walls at once,
    /// and eases toward its full length.
    fn advance(&mut self, world: Option<&daiku::World>, feet: Vec3, stature: f32, seconds: f32) -> Transform {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw.to_radians(), self.pitch.to_radians(), 0.0);
        let height = self.eye_height * stature;
        let shoulder = if self.first_person { 0.0 } else { self.shoulder };
        let boom = if self.first_person { 0.0 } else { self.distance };
        let wanted = Vec3::new(height, shoulder, boom);
        let eased = self.eased.map_or(wanted, |last| last.lerp(wanted, 1.0 - (-EASING * seconds).exp()));
        let reach = |from: Vec3, by: Vec3| match world {
            Some(world) if by.length() > SHORTEST_LEG => {
                world.boom(from.to_daiku(), (from + by).to_daiku(), self.radius.into()).to_bevy()
            }
            _ => from + by,
        };
        let chest = feet + Vec3::Y * height / 2.0;
        let head = reach(chest, Vec3::Y * (eased.x - height / 2.0));
        let from_shoulder = |offset: f32| {
            let side = reach(head, rotation * Vec3::X * offset);
            (side, reach(side, rotation * Vec3::Z * eased.z))
        };
        // In a doorway the wall beside it cuts the boom short. Nearer the head, the boom passes through.
        let length = |(side, eye): (Vec3, Vec3)| side.distance(eye);
        let mut legs = from_shoulder(eased.y);
        if length(legs) < CUT_SHORT * eased.z {
            let enough = CUT_SHORT * length(from_shoulder(0.0));
            let nearer = (0..=SHOULDER_STEPS).rev().map(|step| eased.y * f32::from(step) / f32::from(SHOULDER_STEPS));
            legs = nearer.map(from_shoulder).find(|&legs| length(legs) >= enough).unwrap_or(legs);
        }
        let (side, eye) = legs;
        self.eased = Some(Vec3::new(head.y - feet.y, (side - head).dot(rotation * Vec3::X), side.distance(eye)));
        Transform::from_translation(eye).with_rotation(rotation)
    }
}

/// How to turn a [`FollowCamera`]. Add to it; the camera takes it and sets it to zero each frame.
#[derive(Component, Debug, Default, Clone, Copy, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, Clone, PartialEq)]
#[non_exhaustive]
pub struct LookInput {
    /// Degrees to the right (x) and up (y).
    pub turn: Vec2,
    /// Metres nearer.
    pub zoom: f32,
}

pub(crate) fn follow(
    time: Res<Time<Real>>,
    mut cameras: Query<(Entity, &mut FollowCamera, &mut LookInput, &mut Transform)>,
    mut targets: Query<(&Transform, Option<&Walker>, Option<&mut Gaze>), Without<FollowCamera>>,
    buildings: Query<&Building>,
    lookup: BuildingLookup,
) {
    for (entity, mut camera, mut input, mut transform) in &mut cameras {
        camera.steer(std::mem::take(&mut *input));
        let Ok((target, walker, gaze)) = targets.get_mut(camera.target) else { continue };
        let world = lookup.of(&[entity, camera.target]).and_then(|home| buildings.get(home).ok());
        let stature = walker.map_or(1.0, |walker| walker.height() / walker.settings().height) as f32;
        camera.yaw += walker.map_or(0.0, Walker::turned);
        // A vehicle's walls are where the world has them, a little ahead of where they are drawn.
        let lag = walker.map_or(Vec3::ZERO, Walker::lag);
        let feet = target.translation + lag;
        let followed = camera.advance(world.map(|world| &**world), feet, stature, time.delta_secs());
        transform.set_if_neq(followed.with_translation(followed.translation - lag));
        if let Some(mut gaze) = gaze {
            gaze.set_if_neq(Gaze::new(followed.translation, *followed.forward()));
        }
    }
}
