//! Walkers that step at a fixed rate and are drawn in between.

use bevy::prelude::*;

use crate::{
    building::{Building, BuildingLookup},
    convert::{ToBevy, ToDaiku},
};

/// A [`daiku::Walker`] that is stepped in `FixedUpdate` by its [`WalkInput`].
///
/// The plugin writes the entity's translation (the feet) and leaves its rotation alone. To move it at once, call
/// `teleport`, which is not interpolated.
#[derive(Component, Clone, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Default, Clone)]
#[require(Transform, WalkInput)]
pub struct Walker {
    #[deref]
    walker: daiku::Walker,
    /// The feet before and after the last step.
    stride: [daiku::Vec3; 2],
    last_step: Option<daiku::Step>,
}

impl Walker {
    /// A walker with the default settings.
    pub fn at(feet: Vec3) -> Self {
        daiku::Walker::at(feet.to_daiku()).into()
    }

    /// What it stood on and touched in its last step.
    pub fn last_step(&self) -> Option<&daiku::Step> {
        self.last_step.as_ref()
    }
}

impl Default for Walker {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl From<daiku::Walker> for Walker {
    fn from(walker: daiku::Walker) -> Self {
        Self { walker, stride: [walker.feet(); 2], last_step: None }
    }
}

/// What a [`Walker`] is trying to do.
#[derive(Component, Debug, Default, Clone, Copy, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, Clone, PartialEq)]
#[non_exhaustive]
pub struct WalkInput {
    /// The wanted velocity in world space, in metres a second.
    pub velocity: Vec3,
    /// Set it on a press. The next step clears it, so a press between two steps is not lost.
    pub jump: bool,
    /// Whether to crouch.
    pub crouch: bool,
}

/// A [`Walker`] came down on something.
#[derive(Message, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Landed {
    /// The walker.
    pub walker: Entity,
    /// How fast it was falling, in metres a second.
    pub speed: f32,
}

pub(crate) fn step(
    time: Res<Time>,
    mut walkers: Query<(Entity, &mut Walker, &mut WalkInput)>,
    buildings: Query<&Building>,
    lookup: BuildingLookup,
    mut landings: MessageWriter<Landed>,
) {
    walkers.par_iter_mut().for_each(|(entity, mut walker, mut input)| {
        let before = walker.feet();
        let building = lookup.of(&[entity]).and_then(|home| buildings.get(home).ok());
        let wanted = daiku::Input::walk(input.velocity.to_daiku()).with_jump(input.jump).with_crouch(input.crouch);
        walker.last_step = None;
        if let Some(building) = building {
            walker.last_step = Some(walker.step(&**building, wanted, time.delta_secs_f64()));
        }
        walker.stride = [before, walker.feet()];
        if input.jump {
            input.jump = false;
        }
    });
    for (entity, walker, _) in &walkers {
        if let Some(speed) = walker.last_step().and_then(|step| step.landing) {
            landings.write(Landed { walker: entity, speed: speed as f32 });
        }
    }
}

pub(crate) fn interpolate(time: Res<Time<Fixed>>, mut walkers: Query<(&Walker, &mut Transform)>) {
    for (walker, transform) in &mut walkers {
        let [from, to] = walker.stride;
        let teleported = walker.feet() != to;
        let feet = if teleported { walker.feet() } else { from + (to - from) * time.overstep_fraction_f64() };
        transform.map_unchanged(|transform| &mut transform.translation).set_if_neq(feet.to_bevy());
    }
}
