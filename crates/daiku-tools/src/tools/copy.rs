//! Copies a box of cells, and pastes it turned or mirrored.

use daiku::{Blueprint, Command, Paste, Plot, Result, Vec3, World};

use super::{Gesture, Settings};
use crate::bench::Bench;
use crate::input::Button;
use crate::preview::Tone;
use crate::space::{Space, bounds};

/// The most cells that a box reaches up over its corners.
const HIGHEST: i32 = 64;

#[derive(Clone, Debug, Default)]
pub struct Clipboard {
    blueprint: Option<Blueprint>,
    turns: u8,
    mirror: bool,
    /// Storeys that the player has left off the top of the box.
    left_off: i32,
}

pub fn copy_and_paste(bench: &mut Bench, gesture: &mut Gesture, settings: &mut Settings) {
    let clipboard = &mut settings.clipboard;
    if bench.pressed(Button::Cancel) {
        (*clipboard, *gesture) = Default::default();
    }
    let pointed = bench.hit.map(|hit| {
        let space = if let Gesture::Selecting(plot, _) = *gesture { bench.space(plot) } else { bench.space_at(&hit) };
        // Just behind a wall, so that pointing at a house from outside picks the house; just above a floor or the ground.
        let depth = if hit.normal.y > 0.5 { 0.3 } else { -0.5 };
        (space, space.cell_of(space.local(hit.point + hit.normal * depth)))
    });
    match clipboard.blueprint.clone() {
        Some(blueprint) => paste(bench, clipboard, blueprint, pointed),
        None => select(bench, gesture, clipboard, pointed),
    }
}

fn select(bench: &mut Bench, gesture: &mut Gesture, clipboard: &mut Clipboard, pointed: Option<(Space, [i32; 3])>) {
    let first = if let Gesture::Selecting(_, first) = *gesture { Some(first) } else { None };
    let use_hint = if first.is_some() { "Copy the box" } else { "First corner" };
    bench.hints(&[
        (Button::Use, use_hint),
        (Button::Cancel, "Let go"),
        (Button::Grow, "Taller"),
        (Button::Shrink, "Shorter"),
    ]);
    let Some((space, cell)) = pointed else { return };
    let other = first.unwrap_or(cell);
    let low = [0, 1, 2].map(|axis| cell[axis].min(other[axis]));
    let mut high = [0, 1, 2].map(|axis| cell[axis].max(other[axis]));
    let top = highest_level(bench, &space, low, high);
    clipboard.left_off = (clipboard.left_off - bench.net(Button::Grow, Button::Shrink)).clamp(0, HIGHEST);
    high[1] = (top - clipboard.left_off).max(low[1]);

    let margin = Vec3::from([0.2; 3]);
    bench.preview.cage(&space, [space.corner(low) - margin, space.corner(high) + space.cell + margin], Tone::Held);
    let copied = bench.world.copy_in(space.plot, low, high);
    let taken = copied.iter().flat_map(|blueprint| Paste::new(blueprint.clone(), low).pieces()).flatten();
    for id in taken.filter_map(|piece| bench.world.piece_in(space.plot, piece.site)) {
        bench.preview.show(bench.world, id, Tone::Held);
    }
    let [x, y, z] = [0, 1, 2].map(|axis| high[axis] - low[axis] + 1);
    bench.preview.status = format!("{x} × {y} × {z} cells, {} pieces", bench.preview.ghosts.len());
    if bench.pressed(Button::Use) {
        *gesture = if first.is_none() { Gesture::Selecting(space.plot, cell) } else { Gesture::None };
        match copied {
            _ if first.is_none() => {}
            Ok(blueprint) => clipboard.blueprint = Some(blueprint),
            Err(why) => bench.refused = Some(why),
        }
    }
}

/// The highest level at which a piece starts over some cells, so that a house is taken with its roof.
fn highest_level(bench: &Bench, space: &Space, low: [i32; 3], high: [i32; 3]) -> i32 {
    let blueprint = bench.world.copy_in(space.plot, low, [high[0], high[1].saturating_add(HIGHEST), high[2]]);
    let pieces = blueprint.and_then(|blueprint| Paste::new(blueprint, low).pieces()).unwrap_or_default();
    let geometries =
        pieces.iter().filter_map(|piece| bench.world.geometry(bench.world.piece_in(space.plot, piece.site)?));
    let [_, top] = bounds(geometries.map(|geometry| geometry.pose_in_plot().position));
    space.cell_of(top)[1].max(high[1])
}

fn paste(bench: &mut Bench, clipboard: &mut Clipboard, blueprint: Blueprint, pointed: Option<(Space, [i32; 3])>) {
    bench.hints(&[
        (Button::Use, "Paste"),
        (Button::Cancel, "Let go"),
        (Button::Turn, "Turn"),
        (Button::Variant, "Mirror"),
    ]);
    clipboard.turns = (i32::from(clipboard.turns) + bench.net(Button::Turn, Button::TurnBack)).rem_euclid(4) as u8;
    clipboard.mirror ^= bench.pressed(Button::Variant);
    bench.preview.status =
        format!("{} pieces{}", blueprint.piece_count(), if clipboard.mirror { ", mirrored" } else { "" });
    let Some((space, mut cell)) = pointed else { return };
    // The copy reaches away from the player, so that it does not land on them.
    let (size, look) = (blueprint.size(), space.local_vector(bench.input.look));
    for axis in [0, 2].into_iter().filter(|&axis| look[axis] < 0.0) {
        cell[axis] = cell[axis].saturating_sub(size[if clipboard.turns % 2 == 1 { 2 - axis } else { axis }] - 1);
    }
    let paste = Paste::new(blueprint, cell).with_turns(clipboard.turns).with_mirror(clipboard.mirror);
    let paste = paste.with_skip_occupied(true).with_owner(bench.choices.owner).with_plot(space.plot);
    bench.propose(Command::Paste(paste.clone()));
    if bench.preview.refusal.is_some()
        && let Ok(alone) = alone(bench.world, &space, paste)
    {
        bench.preview.ghosts.clear();
        alone.pieces().for_each(|(id, _)| bench.preview.show(&alone, id, Tone::Refused));
    }
}

/// A world with nothing in it but a paste, which needs no support there.
fn alone(world: &World, space: &Space, paste: Paste) -> Result<World> {
    let mut settings = world.settings().clone();
    (settings.support, settings.rules) = (false, daiku::Rules::default());
    let mut alone = World::new(settings)?;
    let plot =
        alone.add_plot(Plot::new(space.pose).with_cell(space.cell.to_array()).with_thickness(space.thickness))?;
    alone.apply(Command::Paste(paste.with_plot(plot))).map(|_| alone)
}
