use bevy_daiku::daiku::Part;
use bevy_daiku::prelude::*;

use super::{Game, on_both_devices};
use crate::input::Action;

fn count(game: &mut Game, kind: Kind) -> usize {
    game.world().pieces().filter(|(_, piece)| piece.site.kind() == kind).count()
}

fn drag(game: &mut Game, tool: Tool, from: [f32; 3], to: [f32; 3]) {
    game.pick(tool);
    game.aim(from);
    game.hold(Action::Use, true);
    game.aim(to);
    game.hold(Action::Use, false);
}

#[test]
fn a_room_is_dragged_out_reshaped_covered_painted_and_furnished() {
    on_both_devices(|game| {
        let area = |game: &mut Game| game.world().room_at([3.0, 1.0, -4.0]).unwrap().area;
        drag(game, Tool::Room, [-1.0, 0.0, -8.0], [7.0, 0.0, 0.0]);
        let square = area(game);
        drag(game, Tool::Corner, [6.9, 0.2, 0.1], [9.0, 0.1, 0.0]);
        let wider = area(game);
        drag(game, Tool::Bend, [3.0, 0.2, 0.1], [3.0, 0.1, 1.5]);
        assert!(square + 5.0 < wider && wider + 5.0 < area(game), "{square}, {wider}");

        for tool in [Tool::RoomFloor, Tool::RoomRoof, Tool::Paint] {
            game.pick(tool);
            game.click_at([3.0, 2.0, 1.0]);
        }
        assert_eq!([Kind::Slab, Kind::FreeRoof].map(|kind| count(game, kind)), [2, 1]);
        assert!(game.world().pieces().any(|(_, piece)| piece.paint(Part::Front).is_some()));

        game.stand([3.0, 0.2, -0.5], 0.0);
        for (tool, kind, at) in
            [(Tool::Stairs, Kind::Stairs, [4.0, 0.1, -2.5]), (Tool::Prop, Kind::Prop, [1.0, 0.1, -4.0])]
        {
            game.pick(tool);
            game.click_at(at);
            assert_eq!(count(game, kind), 1, "{tool:?}");
        }
    });
}

#[test]
fn a_tower_is_one_drag_and_a_base_one_click() {
    on_both_devices(|game| {
        drag(game, Tool::Tower, [3.0, 0.0, -5.0], [6.0, 0.0, -5.0]);
        assert!(game.world().room_at([3.0, 6.0, -5.0]).unwrap().is_sealed());
        game.pick(Tool::Base);
        game.click_at([-9.0, 0.0, 4.0]);
        assert_eq!((game.world().plots().count(), count(game, Kind::Floor)), (1, 1));
    });
}
