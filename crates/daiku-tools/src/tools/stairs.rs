//! Builds stairs from where the pointer is to the storey above.

use daiku::{Command, Figure, Kind, Piece, Pose, Site, Vec3};

use super::{Settings, metres};
use crate::bench::Bench;
use crate::input::Button;
use crate::outlines::encloses;
use crate::space::{Space, at_height, bounds};

/// Metres along for each metre up.
const GOING: f64 = 1.2;
/// What is kept clear over the steps, in metres.
const HEADROOM: f64 = 2.1;

pub fn build(bench: &mut Bench, settings: &mut Settings) {
    bench.hints(&[
        (Button::Use, "Build"),
        (Button::Turn, "Turn"),
        (Button::Widen, "Wider"),
        (Button::Narrow, "Narrower"),
    ]);
    settings.quarter_turns += bench.net(Button::Turn, Button::TurnBack);
    settings.stairs_width =
        (settings.stairs_width + 0.2 * f64::from(bench.net(Button::Widen, Button::Narrow))).clamp(0.8, 6.0);
    bench.preview.status = format!("{} wide", metres(settings.stairs_width));
    bench.take_down(|kind| kind == Kind::Stairs);
    let Some(hit) = bench.hit.filter(|hit| hit.normal.y > 0.5) else {
        return bench.object("point at the floor where they should start");
    };
    let space = bench.space_at(&hit);
    let point = space.local(hit.point);
    let foot = Vec3::new(bench.choices.snap(point.x, 0.25), point.y, bench.choices.snap(point.z, 0.25));

    let look = space.local_vector(bench.input.look);
    let heading = if at_height(look, 0.0).length() > 1e-6 { f64::atan2(-look.x, -look.z).to_degrees() } else { 0.0 };
    let heading = bench.choices.snap(heading, 90.0) + 90.0 * f64::from(settings.quarter_turns);
    let ahead = Pose::IDENTITY.turned(heading).transform_vector(-Vec3::Z);

    // They go up to the top of the floor that is over their foot or their head, or else by a storey.
    let floor_over = |point: Vec3| {
        let hit = bench.world.ray(
            space.world(point + Vec3::Y),
            space.pose.transform_vector(Vec3::Y),
            2.0 * bench.storey(),
        )?;
        let id = hit
            .piece()
            .filter(|&id| bench.world.piece(id).is_some_and(|it| matches!(it.site.kind(), Kind::Floor | Kind::Slab)))?;
        let geometry = bench.world.geometry(id)?;
        Some(geometry.pose_in_plot().position.y + f64::from(geometry.bounds()[1][1]))
    };
    let top = [0.0, 0.5, 1.1].into_iter().find_map(|share| floor_over(foot + ahead * (share * GOING * bench.storey())));
    let rise = top.map_or(bench.storey(), |top| top - foot.y);
    let head = foot + ahead * (GOING * rise) + Vec3::Y * rise;
    bench.preview.label(space.world(head), format!("{} up", metres(rise)));
    let piece = bench.choices.dressed(Piece::stairs(foot, head, settings.stairs_width)).with_plot(space.plot);
    bench.propose(Command::PlaceWithWell { piece, headroom: HEADROOM });
}

/// Lays a level floor. The player's stairs that end in it are built again, so that it has their well.
pub fn floor_with_wells(bench: &Bench, space: &Space, floor: Figure) -> Command {
    let corners = floor.points();
    let plan = [corners.iter().map(|corner| [corner.x, corner.z]).collect()];
    let [low, high] = bounds(corners.iter().map(|&corner| space.world(corner - Vec3::Y * space.thickness)));
    let mut commands = vec![bench.place_figure(space, floor)];
    for id in bench.world.pieces_in(low, high) {
        let Some(&piece @ Piece { site: Site::Stairs(stairs), .. }) = bench.world.piece(id) else { continue };
        let head = stairs.head();
        let ends_in_it = (head.y - corners[0].y).abs() <= space.thickness && encloses(&plan, [head.x, head.z]);
        if ends_in_it && piece.plot() == space.plot && piece.owner == bench.choices.owner {
            commands.extend([Command::remove(id), Command::PlaceWithWell { piece, headroom: HEADROOM }]);
        }
    }
    if commands.len() == 1 { commands.remove(0) } else { Command::Group(commands) }
}
