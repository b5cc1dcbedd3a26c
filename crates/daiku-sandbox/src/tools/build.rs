//! Builds on the grid, and takes down.

use bevy::prelude::*;
use bevy_daiku::daiku::Command;
use bevy_daiku::prelude::*;

use super::workbench::Workbench;
use super::{Kit, Readout, Tool};
use crate::input::Action;
use crate::notice::Notice;
use crate::scenes::style;

const AT_ONCE: [(Action, Kind); 3] =
    [(Action::QuickWall, Kind::Wall), (Action::QuickFloor, Kind::Floor), (Action::QuickRamp, Kind::Ramp)];

pub fn aim_at_grid(
    mut bench: Workbench,
    player: Single<(&mut Builder, &mut BuildInput, &Aim)>,
    mut changes: MessageReader<BuildingChanged>,
    mut just_built: Local<Option<PieceId>>,
) {
    let (mut builder, mut input, aim) = player.into_inner();
    // A red ghost over the piece that has just been built would hide it, and be no news, until the player tries again.
    let built = changes.read().filter_map(|changed| changed.changes.placed().next()).last();
    let occupant = aim.piece().and_then(|piece| bench.building.piece_at(piece.site));
    *just_built = built.or(*just_built).filter(|id| occupant == Some(*id) && !bench.controls.pressed(Action::Use));
    builder.ghost = just_built.is_none();
    builder.kind = if let Tool::Grid(kind) = bench.kit.tool { Some(kind) } else { None };
    if builder.kind.is_some() {
        bench.readout.status = bench.choose_material();
        bench.readout.hints =
            vec![(Action::Use, "Build; hold to go on"), (Action::Variant, "Material"), (Action::Remove, "Take down")];
        if let Some(piece) = bench.hit().and_then(|hit| hit.piece()).filter(|_| bench.controls.pressed(Action::Remove))
        {
            bench.apply(Command::remove(piece));
        }
    }
    input.hold = builder.kind.is_some() && bench.controls.held(Action::Use);
    input.once = AT_ONCE.iter().find(|(action, _)| bench.controls.pressed(*action)).map(|(_, kind)| *kind);
    builder.material = bench.kit.material;
    let wooden_roof = input.once.or(builder.kind) == Some(Kind::Roof) && builder.material == MaterialId::WOOD;
    builder.style = if wooden_roof { style::SHINGLES } else { style::PLAIN };
}

/// Says why the ghost is red; or, for a piece built at once with no ghost, why it was not.
pub fn explain(
    player: Single<(&Builder, &Aim)>,
    kit: Res<Kit>,
    mut refused: MessageReader<Refused>,
    mut readout: ResMut<Readout>,
    mut notices: MessageWriter<Notice>,
) {
    let refusal = refused.read().last().map(|refused| &refused.refusal);
    if matches!(kit.tool, Tool::Grid(_)) {
        let (builder, aim) = *player;
        readout.problem = aim.refusal().filter(|_| builder.ghost).map(Refusal::to_string);
    } else {
        notices.write_batch(refusal.map(Notice::problem));
    }
}

pub fn demolish(mut bench: Workbench) {
    bench.readout.hints = vec![(Action::Use, "Demolish"), (Action::Remove, "Repair")];
    let Some(id) = bench.hit().and_then(|hit| hit.piece()) else { return };
    let removal = Command::remove(id);
    let doomed: Vec<PieceId> = bench.building.check(&removal).iter().flat_map(Changes::removed).collect();
    if doomed.len() > 1 {
        bench.readout.status = format!("brings down {} more", doomed.len() - 1);
    }
    bench.overlay.ghosts = doomed.iter().filter_map(|id| bench.building.piece(*id).copied()).collect();
    bench.overlay.ghosts_refused = true;
    bench.show_health(id);

    let damage = bench.building.piece(id).map_or(0.0, |piece| piece.damage);
    if bench.controls.pressed(Action::Use) {
        bench.apply(removal);
    } else if bench.controls.pressed(Action::Remove) && damage > 0.0 {
        bench.apply(Command::Repair { piece: id.into(), amount: damage });
    }
}
