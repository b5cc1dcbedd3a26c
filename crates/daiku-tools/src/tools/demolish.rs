//! Takes down, and repairs.

use daiku::{Changes, Command};

use crate::bench::Bench;
use crate::input::Button;
use crate::preview::Tone;

pub fn demolish(bench: &mut Bench) {
    bench.hints(&[(Button::Use, "Demolish"), (Button::Cancel, "Repair")]);
    let Some((id, piece)) = bench.piece() else { return };
    let removal = Command::remove(id);
    let checked = bench.check(&removal).inspect_err(|why| bench.preview.refusal = Some(why.clone()));
    for doomed in checked.iter().flat_map(Changes::removed) {
        bench.preview.show(bench.world, doomed, Tone::Refused);
    }
    if bench.preview.ghosts.len() > 1 {
        bench.preview.status = format!("brings down {} more", bench.preview.ghosts.len() - 1);
    }
    bench.preview.health =
        bench.world.health(id).filter(|_| piece.damage > 0.0).map(|left| left / (left + piece.damage));

    if bench.pressed(Button::Use) {
        bench.order(removal);
    } else if bench.pressed(Button::Cancel) {
        bench.order(Command::Repair { piece: id.into(), amount: piece.damage });
    }
}
