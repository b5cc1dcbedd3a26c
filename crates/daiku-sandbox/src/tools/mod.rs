//! The tools on the hotbar. Each reads the controls and the crosshair, sends commands, and says what to draw.

mod bow;
mod build;
mod copy;
mod free_wall;
mod opening;
mod overlay;
mod stencil;
mod tiles;
mod workbench;

use bevy::prelude::*;
use bevy_daiku::prelude::*;

pub use bow::{Arrow, Impact};
pub use overlay::Overlay;
pub use stencil::Stencils;
pub use workbench::{Readout, encloses};

use crate::input::{Action, Controls};
use crate::notice::Notice;
use crate::scenes::{Source, has_extension};
use crate::session::Order;
use workbench::{Gesture, Workbench};

pub fn plugin(app: &mut App) {
    let holding = |wanted: Tool| move |kit: Res<Kit>| kit.tool == wanted;
    let tools = (
        build::aim_at_grid,
        free_wall::draw_wall.run_if(holding(Tool::FreeWall)),
        opening::cut.run_if(holding(Tool::Opening)),
        tiles::edit.run_if(holding(Tool::Tiles)),
        bow::shoot.run_if(holding(Tool::Bow)),
        build::demolish.run_if(holding(Tool::Demolish)),
        copy::copy_and_paste.run_if(holding(Tool::Copy)),
    );
    app.init_resource::<Kit>()
        .init_resource::<Gesture>()
        .init_resource::<Overlay>()
        .init_resource::<Readout>()
        .add_message::<Impact>()
        .add_systems(Startup, overlay::spawn_ghost)
        .add_systems(
            Update,
            (take_dropped_files, choose, tools.chain(), swing_door, undo, overlay::show_ghost)
                .chain()
                .after(DaikuSystems::Camera)
                .before(DaikuSystems::Build),
        )
        .add_systems(Update, (build::explain, bow::loosen).after(DaikuSystems::Apply))
        .add_systems(FixedUpdate, bow::fly);
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Tool {
    Grid(Kind),
    FreeWall,
    Opening,
    Tiles,
    Bow,
    Demolish,
    Copy,
}

/// The tools in order, each with the action that picks it up.
pub const HOTBAR: [(Tool, Action); 10] = [
    (Tool::Grid(Kind::Wall), Action::ToolWall),
    (Tool::Grid(Kind::Floor), Action::ToolFloor),
    (Tool::Grid(Kind::Ramp), Action::ToolRamp),
    (Tool::Grid(Kind::Roof), Action::ToolRoof),
    (Tool::FreeWall, Action::ToolFreeWall),
    (Tool::Opening, Action::ToolOpening),
    (Tool::Tiles, Action::ToolTiles),
    (Tool::Bow, Action::ToolBow),
    (Tool::Demolish, Action::ToolDemolish),
    (Tool::Copy, Action::ToolCopy),
];

/// The tool in hand, and the choices that several tools share.
#[derive(Resource)]
pub struct Kit {
    pub tool: Tool,
    pub material: MaterialId,
    pub snapping: bool,
}

impl Default for Kit {
    fn default() -> Self {
        Self { tool: Tool::Opening, material: MaterialId::WOOD, snapping: true }
    }
}

impl Kit {
    /// A length rounded to a multiple of `interval`, if snapping is on.
    fn snap(&self, length: f32, interval: f32) -> f32 {
        if self.snapping { (length / interval).round() * interval } else { length }
    }

    fn snapping_label(&self) -> &'static str {
        if self.snapping { "snapping" } else { "free" }
    }
}

fn choose(
    controls: Res<Controls>,
    mut replaced: MessageReader<BuildingReplaced>,
    mut kit: ResMut<Kit>,
    mut gesture: ResMut<Gesture>,
    mut overlay: ResMut<Overlay>,
    mut readout: ResMut<Readout>,
) {
    (*overlay, *readout) = default();
    if replaced.read().count() > 0 {
        *gesture = Gesture::None;
    }
    kit.snapping ^= controls.pressed(Action::Snap);
    let slot = HOTBAR.iter().position(|(tool, _)| *tool == kit.tool).unwrap_or(0) as i32;
    let next = (slot + controls.net_presses(Action::NextTool, Action::PreviousTool)).rem_euclid(HOTBAR.len() as i32);
    let (tool, _) = *HOTBAR.iter().find(|(_, action)| controls.pressed(*action)).unwrap_or(&HOTBAR[next as usize]);
    if tool != kit.tool && !gesture.is_drag() {
        kit.tool = tool;
        *gesture = Gesture::None;
    }
}

fn take_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    mut stencils: ResMut<Stencils>,
    mut kit: ResMut<Kit>,
    mut orders: MessageWriter<Order>,
    mut notices: MessageWriter<Notice>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: file, .. } = drop else { continue };
        if has_extension(file, &["svg"]) {
            let added = stencils.add_file(file).inspect(|_| kit.tool = Tool::Opening);
            notices.write(added.map(|()| format!("Added the shape {}", stencils.name())).into());
        } else {
            orders.write(Order::Open(Source::File(file.clone())));
        }
    }
}

fn swing_door(mut bench: Workbench) {
    /// Metres from the player within which a door can be worked.
    const ARM: f32 = 6.0;
    let world = &**bench.building;
    let at_piece = bench.hit().and_then(|hit| Some((hit.door()?, hit.point.to_bevy())));
    let at_doorway = || bench.opening_ahead().map(|(id, point)| (daiku::Door::Opening(id), point));
    let Some((door, point)) = at_piece.or_else(at_doorway) else { return };
    let open = match door {
        daiku::Door::Opening(id) => world.opening(id).filter(|it| it.fill == Fill::Door).map(|it| it.door_open),
        daiku::Door::Piece(id) => world.piece(id).map(|piece| piece.door_open),
        _ => None,
    };
    let Some(open) = open.filter(|_| point.distance(bench.feet()) < ARM && !bench.gesture.is_drag()) else { return };
    bench.readout.hints.insert(0, (Action::Door, if open { "Shut the door" } else { "Open the door" }));
    if bench.controls.pressed(Action::Door) {
        bench.apply(daiku::Command::SwingDoor { door, open: !open });
    }
}

fn undo(mut bench: Workbench) {
    let Workbench { controls, building, history, notices, gesture, .. } = &mut bench;
    let (outcome, discard): (_, fn(&mut daiku::History)) = match controls.net_presses(Action::Undo, Action::Redo) {
        _ if gesture.is_drag() => return,
        1 => (building.undo(history), |history| history.discard_undo()),
        -1 => (building.redo(history), |history| history.discard_redo()),
        _ => return,
    };
    if let Err(why) = outcome {
        // A step that can never be taken would bar the way to all those behind it.
        discard(history);
        notices.write(Notice::problem(why));
    }
}
