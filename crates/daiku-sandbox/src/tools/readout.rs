//! What the thing in hand has to say.

use bevy::prelude::*;
use bevy_daiku::daiku_tools::Variant;
use bevy_daiku::prelude::*;

use super::{BUTTONS, DoorPrompt, InHand, bow};
use crate::input::Action;
use crate::notice::Notice;

#[derive(Resource, Default, Clone, PartialEq)]
pub struct Readout {
    /// Its choices, such as the material.
    pub status: String,
    /// Why it would be refused.
    pub problem: Option<String>,
    /// What is left of the piece under the crosshair, from 0 to 1.
    pub health: Option<f32>,
    pub hints: Vec<(Action, &'static str)>,
    /// The shapes, paints, props or materials on offer, and which is chosen.
    pub strip: (Vec<Variant>, usize),
}

pub fn compose(
    player: Single<(&Preview, &Gaze), With<BuildTools>>,
    (building, prompt): (Single<&Building>, Single<&DoorPrompt>),
    in_hand: Res<InHand>,
    mut refused: MessageReader<Refused>,
    mut readout: ResMut<Readout>,
    mut notices: MessageWriter<Notice>,
) {
    let (preview, gaze) = *player;
    let with_action =
        |&(button, meaning): &(_, &'static str)| Some((BUTTONS.iter().find(|it| it.0 == button)?.1, meaning));
    let door = prompt.0.map(|meaning| (Action::Door, meaning));
    let mut now = Readout {
        status: preview.status.clone(),
        problem: preview.refusal.as_ref().map(Refusal::to_string),
        health: preview.health.map(|share| share as f32),
        hints: door.into_iter().chain(preview.hints.iter().filter_map(with_action)).collect(),
        strip: (preview.variants.clone(), preview.chosen),
    };
    if *in_hand == InHand::Bow {
        now.hints.push((Action::Use, "Shoot"));
        now.health = bow::health_of_target(&building, gaze);
    }
    let unexplained = refused.read().last().filter(|it| preview.refusal.as_ref() != Some(&it.refusal));
    notices.write_batch(unexplained.map(|it| Notice::problem(&it.refusal)));
    readout.set_if_neq(now);
}
