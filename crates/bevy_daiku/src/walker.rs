//! Walkers that step at a fixed rate and are drawn in between.

use bevy::prelude::*;

use crate::{
    building::{Bodies, Building, BuildingLookup},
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
    /// Degrees that what carries it has turned in its steps, and that no frame has shown yet.
    unshown_turn: f64,
    turned: f32,
    lag: Vec3,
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

    /// How far what carries it has turned in this frame, in degrees about +Y. A [`FollowCamera`](crate::FollowCamera)
    /// turns with it.
    pub fn turned(&self) -> f32 {
        self.turned
    }

    /// How far what carries it is ahead, in the world, of where it is drawn.
    pub(crate) fn lag(&self) -> Vec3 {
        self.lag
    }

    fn take_step(&mut self, world: Option<daiku::Query>, input: &mut Mut<WalkInput>, seconds: f64) {
        self.step_by(input, |walker, wanted| world.map(|world| walker.step(world, wanted, seconds)));
    }

    pub(crate) fn step_by(
        &mut self,
        input: &mut Mut<WalkInput>,
        step: impl FnOnce(&mut daiku::Walker, daiku::Input) -> Option<daiku::Step>,
    ) {
        let before = self.feet();
        let wanted = daiku::Input::walk(input.velocity.to_daiku()).with_jump(input.jump).with_crouch(input.crouch);
        self.last_step = step(&mut self.walker, wanted);
        self.stride = [before, self.feet()];
        self.unshown_turn += self.last_step().map_or(0.0, |step| step.turned);
        if input.jump {
            input.jump = false;
        }
    }
}

impl Default for Walker {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl From<daiku::Walker> for Walker {
    fn from(walker: daiku::Walker) -> Self {
        Self { walker, stride: [walker.feet(); 2], last_step: None, unshown_turn: 0.0, turned: 0.0, lag: Vec3::ZERO }
    }
}

/// Makes a [`Walker`] block the others in its building that have this, and be one of that building's [`Bodies`].
///
/// These walkers step one after another, and not on several threads.
#[derive(Component, Debug, Default, Clone, Copy, Reflect)]
#[reflect(Component, Debug, Default, Clone)]
pub struct WalkerBody;

/// On a [`Walker`] that the usual system leaves alone.
#[derive(Component, Default)]
pub(crate) struct SteppedElsewhere;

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
    mut walkers: Query<(Entity, &mut Walker, &mut WalkInput, Has<WalkerBody>), Without<SteppedElsewhere>>,
    buildings: Query<&Building>,
    mut crowds: Query<&mut Bodies>,
    lookup: BuildingLookup,
    mut landings: MessageWriter<Landed>,
) {
    let seconds = time.delta_secs_f64();
    let home_of = |walker| lookup.of(&[walker]).and_then(|home| Some((home, &**buildings.get(home).ok()?)));
    walkers.par_iter_mut().for_each(|(entity, mut walker, mut input, has_body)| {
        let home = home_of(entity);
        if !has_body || home.is_none() {
            walker.take_step(home.map(|(_, world)| world.into()), &mut input, seconds);
        }
    });

    for mut crowd in crowds.iter_mut().filter(|crowd| !crowd.is_empty()) {
        *crowd = Bodies::default();
    }
    let mut in_crowds = Vec::new();
    for (entity, walker, ..) in walkers.iter().filter(|&(.., has_body)| has_body) {
        let Some((home, world)) = home_of(entity) else { continue };
        let Ok(mut crowd) = crowds.get_mut(home) else { continue };
        crowd.0.add(entity.to_bits(), walker.capsule_in(world));
        in_crowds.push((entity, home, world));
    }
    in_crowds.sort_unstable_by_key(|&(entity, ..)| entity);
    for (entity, home, world) in in_crowds {
        let (Ok((_, mut walker, mut input, _)), Ok(mut crowd)) = (walkers.get_mut(entity), crowds.get_mut(home)) else {
            continue;
        };
        walker.take_step(Some(world.among(&crowd).except(entity.to_bits())), &mut input, seconds);
        crowd.0.set(entity.to_bits(), walker.capsule());
    }

    for (entity, walker, ..) in &walkers {
        if let Some(speed) = walker.last_step().and_then(|step| step.landing) {
            landings.write(Landed { walker: entity, speed: speed as f32 });
        }
    }
}

pub(crate) fn interpolate(time: Res<Time<Fixed>>, mut walkers: Query<(&mut Walker, &mut Transform)>) {
    let share = time.overstep_fraction_f64();
    for (mut walker, transform) in &mut walkers {
        let [from, to] = walker.stride;
        let teleported = walker.feet() != to;
        let feet = if teleported { walker.feet() } else { from + (to - from) * share };
        transform.map_unchanged(|transform| &mut transform.translation).set_if_neq(feet.to_bevy());

        let walker = walker.bypass_change_detection();
        let (carried, turn) = walker.last_step().map(|step| (step.carried, step.turned)).unwrap_or_default();
        let still_to_show = turn * (1.0 - share);
        walker.turned = (std::mem::replace(&mut walker.unshown_turn, still_to_show) - still_to_show) as f32;
        walker.lag = if teleported { Vec3::ZERO } else { (carried * (1.0 - share)).to_bevy() };
    }
}
