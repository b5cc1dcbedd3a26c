//! Places the game's own kinds of piece.

use daiku::{Command, Kind, Prop};

use super::Settings;
use crate::bench::Bench;
use crate::input::Button;
use crate::preview::{GhostPiece, Tone, Variant};

pub fn place(bench: &mut Bench, settings: &mut Settings) {
    bench.hints(&[(Button::Use, "Place"), (Button::Variant, "Next prop"), (Button::Turn, "Turn")]);
    let is_offered = |prop: &&Prop| bench.choices.props.iter().any(|other| other.name() == prop.name());
    let props: Vec<Prop> =
        bench.choices.props.iter().chain(bench.world.props().filter(|prop| !is_offered(prop))).cloned().collect();
    let chosen = bench.offer(props.iter().map(|prop| Variant::named(prop.name())).collect(), &mut settings.prop);
    let Some(prop) = props.get(chosen) else { return bench.object("this game has no props") };
    let degrees = if bench.choices.snapping { 15.0 } else { 3.0 };
    settings.prop_turn = (settings.prop_turn + degrees * f64::from(bench.net(Button::Turn, Button::TurnBack))) % 360.0;
    bench.preview.status = prop.name().into();
    bench.take_down(|kind| kind == Kind::Prop);
    if bench.hit.is_none() {
        return;
    }

    let definition = (bench.world.prop(prop.name()) != Some(prop)).then(|| Command::Define(prop.clone()));
    let mut furnished = bench.world.clone();
    let snapped = furnished
        .define(prop.clone())
        .and_then(|()| furnished.snap(prop, bench.input.eye, bench.input.look, settings.prop_turn));
    let piece = match snapped {
        Ok(piece) => bench.choices.dressed(piece),
        Err(why) => return bench.preview.refusal = Some(why),
    };
    bench.propose(definition.map_or(Command::Place(piece), |it| Command::Group(vec![it, Command::Place(piece)])));
    if bench.preview.ghosts.is_empty() {
        bench.preview.ghosts.extend(furnished.preview(&piece).map(|geometry| GhostPiece {
            piece,
            geometry,
            tone: Tone::Refused,
        }));
    }
}
