//! The building tools, in a player's hands.

use bevy::prelude::*;
use daiku::Kind;
use daiku_tools::{Button, ToolInput, ToolPreview, Toolbox};

use crate::{
    BuildPolicy, Gaze, Refused, Request, ToDaiku, Walker,
    building::{BuildHistory, Building, BuildingLookup, Era},
};

/// Gives a player all of [`daiku_tools`]. They point with their [`Gaze`], and work them with their [`ToolButtons`]. What the
/// tool in hand shows is their [`Preview`], and what it builds goes out as [`Request`]s.
#[derive(Component, Debug, Clone, Deref, DerefMut)]
#[require(Transform, Gaze, ToolButtons, Preview, BuildHistory)]
#[non_exhaustive]
pub struct BuildTools {
    /// The tools, and which is in hand.
    #[deref]
    pub toolbox: Toolbox,
    /// How far from the eye they work, in metres.
    pub reach: f32,
    /// Whether the gaze is a free cursor. If not, it is a crosshair, and pieces on the grid go beside the player's feet.
    pub is_cursor: bool,
    /// The height above which a view from above is cut away, and the gaze passes through everything.
    pub ceiling: Option<f32>,
    era: Option<Era>,
}

impl BuildTools {
    /// For a player who walks, and aims with a crosshair.
    pub fn crosshair() -> Self {
        Self { toolbox: default(), reach: 40.0, is_cursor: false, ceiling: None, era: None }
    }

    /// For a view from above. Set the [`Gaze`] to the ray under the cursor.
    pub fn cursor() -> Self {
        Self { reach: 1000.0, is_cursor: true, ..Self::crosshair() }
    }
}

/// The buttons of a player's [`BuildTools`].
#[derive(Component, Debug, Default, Clone, PartialEq)]
#[non_exhaustive]
pub struct ToolButtons {
    /// Whether [`Button::Use`] is down.
    pub hold: bool,
    /// Add each other press here. The tools take them.
    pub presses: Vec<Button>,
    /// A kind of grid piece to build at once, and again and again while this is set.
    pub quick: Option<Kind>,
}

/// Ghosts, outlines and labels to draw. [`BuildTools`] have their own; spawn more to show other players' or to show
/// [stability](ToolPreview::of_stability). Labels are drawn with the feature `labels`.
#[derive(Component, Debug, Default, Clone, PartialEq, Deref, DerefMut)]
#[non_exhaustive]
pub struct Preview {
    /// What to draw.
    #[deref]
    pub content: ToolPreview,
    /// Whether to leave it undrawn.
    pub is_hidden: bool,
    /// Whether to draw it only where nothing is in front. If not, it shows faintly through walls and the ground.
    pub is_occluded: bool,
}

impl From<ToolPreview> for Preview {
    fn from(content: ToolPreview) -> Self {
        Self { content, ..default() }
    }
}

pub(crate) fn work(
    time: Res<Time>,
    mut players: Query<(Entity, &mut BuildTools, &mut ToolButtons, &mut Preview)>,
    stances: Query<(&Gaze, &Transform, Option<&Walker>)>,
    buildings: Query<(&Building, Option<&BuildPolicy>)>,
    lookup: BuildingLookup,
    mut requests: MessageWriter<Request>,
    mut refusals: MessageWriter<Refused>,
) {
    for (player, mut tools, mut buttons, preview) in &mut players {
        let presses = std::mem::take(&mut buttons.presses);
        let mut shown = preview.map_unchanged(|preview| &mut preview.content);
        let found = lookup.of(&[player]).and_then(|home| Some((home, buildings.get(home).ok()?)));
        let Some(((home, (building, policy)), (gaze, transform, walker))) = found.zip(stances.get(player).ok()) else {
            shown.set_if_neq(default());
            continue;
        };
        if tools.era.replace(building.era()) != Some(building.era()) {
            tools.reset();
        }

        let mut input = ToolInput::cursor(gaze.eye.to_daiku(), gaze.look.to_daiku()).holding(buttons.hold);
        input.feet = (!tools.is_cursor).then(|| crate::gaze::feet(transform, walker));
        (input.reach, input.ceiling) = (tools.reach.into(), tools.ceiling.map(f64::from));
        (input.presses, input.quick, input.seconds) = (presses, buttons.quick, time.delta_secs_f64());
        let outcome = match policy {
            Some(policy) => tools.update_for(building, &input, policy),
            None => tools.update(building, &input),
        };

        shown.set_if_neq(outcome.preview);
        for order in outcome.orders {
            let request = Request::apply(player, order.command);
            requests.write(if order.is_step { request } else { request.unrecorded() });
        }
        refusals.write_batch(outcome.refused.map(|refusal| Refused { building: home, player, refusal }));
    }
}

pub(crate) fn drop_preview(removed: On<Remove, BuildTools>, mut previews: Query<&mut Preview>) {
    if let Ok(mut preview) = previews.get_mut(removed.entity) {
        preview.content = ToolPreview::default();
    }
}
