//! Aiming, the ghost, and holding the button to build.

use bevy::prelude::*;
use daiku::{Command, Kind, MaterialId, Piece, PlotId, Refusal};

use crate::{
    building::{BuildHistory, Building, BuildingLookup, InBuilding},
    convert::ToDaiku,
    gaze::{Gaze, feet},
    messages::Request,
    policy::BuildPolicy,
    tools::BuildTools,
    walker::Walker,
};

/// Lets a player build where their [`Gaze`] points, when their [`BuildInput`] says so.
///
/// The feet are those of the entity's [`Walker`], or else its translation.
#[derive(Component, Debug, Clone, Reflect)]
#[reflect(Component, Debug, Default, Clone)]
#[require(Transform, Gaze, BuildInput, Aim, BuildHistory, RepeatTimer)]
#[non_exhaustive]
pub struct Builder {
    /// What to build, or `None` while the player holds some other tool. Slabs, free roofs and props cannot be aimed.
    #[reflect(ignore)]
    pub kind: Option<Kind>,
    /// The new pieces' material.
    #[reflect(ignore)]
    pub material: MaterialId,
    /// The new pieces' owner.
    pub owner: u64,
    /// The new pieces' style.
    pub style: u32,
    /// The game's own data for the new pieces.
    pub data: u64,
    /// Seconds between pieces while [`BuildInput::hold`] is set.
    pub repeat: f32,
    /// Whether to show a [`Ghost`] of the target.
    pub ghost: bool,
    /// Which grid to build on.
    #[reflect(ignore)]
    pub on: BuildOn,
}

/// The grid on which a [`Builder`] builds.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildOn {
    /// The plot with the nearest piece, within a cell of the world's; or else the world's own grid.
    #[default]
    NearestPlot,
    /// The world's own grid.
    WorldGrid,
    /// This plot.
    Plot(PlotId),
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            kind: Some(Kind::Wall),
            material: MaterialId::WOOD,
            owner: 0,
            style: 0,
            data: 0,
            repeat: 0.05,
            ghost: true,
            on: BuildOn::NearestPlot,
        }
    }
}

impl Builder {
    fn target(&self, world: &daiku::World, kind: Kind, feet: daiku::Vec3, gaze: &Gaze) -> Result<Piece, Refusal> {
        let plot = match self.on {
            BuildOn::NearestPlot => world.plot_near(feet, world.settings().cell[0]),
            BuildOn::WorldGrid => None,
            BuildOn::Plot(plot) => Some(plot),
        };
        let piece = world.aim_in(plot, kind, feet, gaze.eye.to_daiku(), gaze.look.to_daiku())?;
        Ok(piece.with_material(self.material).with_owner(self.owner).with_style(self.style).with_data(self.data))
    }
}

/// When a [`Builder`] builds.
#[derive(Component, Debug, Default, Clone, Copy, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, Clone, PartialEq)]
#[non_exhaustive]
pub struct BuildInput {
    /// Whether the build button is down. It builds at once, and then every [`Builder::repeat`] seconds. Only the first
    /// try of a press is reported if it is [`Refused`](crate::Refused).
    pub hold: bool,
    /// Builds one piece of this kind now, whatever kind is chosen. The builder takes it.
    #[reflect(ignore)]
    pub once: Option<Kind>,
}

/// What a [`Builder`] would build now.
#[derive(Component, Debug, Default, Clone, Reflect)]
#[reflect(opaque, Component, Debug, Default, Clone)]
pub struct Aim {
    piece: Option<Piece>,
    refusal: Option<Refusal>,
    /// The owner for whom the piece was checked.
    asker: u64,
}

impl Aim {
    /// The piece, unless no kind is chosen.
    pub fn piece(&self) -> Option<&Piece> {
        self.piece.as_ref()
    }

    /// Why it cannot be built, if it cannot.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }
}

/// See-through pieces that show what would be built. A [`Builder`] has its own; spawn more for pastes and free walls.
///
/// The plugin sets the entity's transform, so give it no parent.
#[derive(Component, Debug, Default, Clone, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, Clone, PartialEq)]
#[non_exhaustive]
pub struct Ghost {
    /// The pieces. It moves with the first one's plot. With none, nothing is drawn.
    #[reflect(ignore)]
    pub pieces: Vec<Piece>,
    /// Whether to draw them as refused.
    pub refused: bool,
}

impl Ghost {
    /// A ghost of pieces that can be built.
    pub fn new(pieces: Vec<Piece>) -> Self {
        Self { pieces, refused: false }
    }
}

/// Seconds until a held button builds again, or `None` while it is up.
#[derive(Component, Default)]
pub(crate) struct RepeatTimer(Option<f32>);

impl RepeatTimer {
    /// Lets `seconds` pass, and says whether to build. A new press always tries; a held one waits until it is allowed.
    fn tick(&mut self, is_held: bool, is_allowed: bool, repeat: f32, seconds: f32) -> bool {
        if !is_held {
            self.0 = None;
            return false;
        }
        let is_new_press = self.0.is_none();
        let mut wait = self.0.map_or(0.0, |wait| wait - seconds);
        let fires = wait <= 0.0 && (is_new_press || is_allowed);
        if fires {
            // What a frame runs over is carried to the next piece, so that the rate does not depend on the frame rate.
            wait += repeat;
        }
        self.0 = Some(wait.max(0.0));
        fires
    }
}

/// The entity that shows a builder's target.
#[derive(Component)]
pub(crate) struct OwnGhost(Entity);

/// The owner as whom a player asks a policy.
pub(crate) fn asker(tools: Option<&BuildTools>, builder: Option<&Builder>) -> u64 {
    tools.map(|tools| tools.choices.owner).or(builder.map(|builder| builder.owner)).unwrap_or(0)
}

pub(crate) fn aim(
    mut builders: Query<(Entity, &Builder, &Gaze, &Transform, Option<&Walker>, &mut Aim)>,
    tools: Query<&BuildTools>,
    buildings: Query<(Ref<Building>, Option<Ref<BuildPolicy>>)>,
    newcomers: Query<(), Or<(Added<Builder>, Changed<InBuilding>)>>,
    mut lifted_policies: RemovedComponents<BuildPolicy>,
    lookup: BuildingLookup,
) {
    let is_policy_lifted = lifted_policies.read().count() > 0;
    for (player, builder, gaze, transform, walker, mut aim) in &mut builders {
        let building = lookup.of(&[player]).and_then(|home| buildings.get(home).ok());
        let Some(((building, policy), kind)) = building.zip(builder.kind) else {
            if aim.piece.is_some() || aim.refusal.is_some() {
                *aim = Aim::default();
            }
            continue;
        };
        let has_other_policy = is_policy_lifted || policy.as_ref().is_some_and(Ref::is_changed);
        let asker = asker(tools.get(player).ok(), Some(builder));
        let has_news = building.is_changed() || has_other_policy || aim.asker != asker || newcomers.contains(player);
        let check = |command: Command| match &policy {
            Some(policy) => building.check_for(asker, &command, &**policy),
            None => building.check(&command),
        };
        match builder.target(&building, kind, feet(transform, walker), gaze) {
            Ok(piece) if aim.piece == Some(piece) && !has_news => {}
            Ok(piece) => *aim = Aim { piece: Some(piece), refusal: check(Command::Place(piece)).err(), asker },
            Err(refusal) if aim.piece.is_none() && aim.refusal.as_ref() == Some(&refusal) => {}
            Err(refusal) => *aim = Aim { piece: None, refusal: Some(refusal), asker },
        }
    }
}

pub(crate) fn build(
    time: Res<Time>,
    mut builders: Query<(Entity, &Builder, &Aim, &mut BuildInput, &mut RepeatTimer)>,
    stances: Query<(&Gaze, &Transform, Option<&Walker>)>,
    buildings: Query<&Building>,
    lookup: BuildingLookup,
    mut requests: MessageWriter<Request>,
    mut refusals: MessageWriter<crate::Refused>,
) {
    for (player, builder, aim, mut input, mut timer) in &mut builders {
        let fires = timer.tick(input.hold, aim.refusal.is_none(), builder.repeat, time.delta_secs());
        // Only a press takes it, so that an idle frame does not mark the input as changed.
        let once = if input.once.is_some() { input.once.take() } else { None };
        let kind = match (once, builder.kind) {
            (Some(kind), _) => kind,
            (None, Some(kind)) if fires => kind,
            _ => continue,
        };
        let Some(home) = lookup.of(&[player]) else { continue };
        let Ok(building) = buildings.get(home) else { continue };
        let Ok((gaze, transform, walker)) = stances.get(player) else { continue };
        match builder.target(building, kind, feet(transform, walker), gaze) {
            Ok(piece) => _ = requests.write(Request::apply(player, Command::Place(piece))),
            Err(refusal) => _ = refusals.write(crate::Refused { building: home, player, refusal }),
        }
    }
}

pub(crate) fn show_ghosts(
    mut commands: Commands,
    builders: Query<(Entity, &Builder, &Aim, Option<&OwnGhost>), Or<(Changed<Aim>, Changed<Builder>)>>,
    ghosts: Query<(), With<Ghost>>,
    lookup: BuildingLookup,
) {
    for (player, builder, aim, own) in &builders {
        let own = own.map(|own| own.0).filter(|&own| ghosts.contains(own));
        if own.is_none() && !builder.ghost {
            continue;
        }
        let Some(home) = lookup.of(&[player]) else { continue };
        let entity = own.unwrap_or_else(|| commands.spawn(Name::new("Ghost")).id());
        let pieces = if builder.ghost { Vec::from_iter(aim.piece) } else { Vec::new() };
        commands.entity(entity).insert((Ghost { pieces, refused: aim.refusal.is_some() }, InBuilding(home)));
        commands.entity(player).insert(OwnGhost(entity));
    }
}

pub(crate) fn drop_ghost(removed: On<Remove, Builder>, mut commands: Commands, ghosts: Query<&OwnGhost>) {
    if let Ok(ghost) = ghosts.get(removed.entity) {
        commands.entity(ghost.0).try_despawn();
    }
}
