//! Paints a face, or all the walls of a room.

use daiku::{Command, Part, PieceId, Room, Vec3};

use super::{Settings, covering};
use crate::bench::Bench;
use crate::edges;
use crate::input::Button;
use crate::preview::{Tone, Variant};

/// How far a tint stands off its face, in metres.
const LIFT: f64 = 0.012;

pub fn paint(bench: &mut Bench, settings: &mut Settings) {
    bench.hints(&[
        (Button::Use, "Paint"),
        (Button::Cancel, "Strip"),
        (Button::Variant, "Colour"),
        (Button::Fill, "Face or room"),
    ]);
    settings.paints_rooms ^= bench.pressed(Button::Fill);
    let variants =
        bench.choices.swatches.iter().map(|it| Variant { color: Some(it.color), ..Variant::named(&it.name) });
    let chosen = bench.offer(variants.collect(), &mut settings.swatch);
    let Some(swatch) = bench.choices.swatches.get(chosen).cloned() else { return };
    bench.preview.status =
        format!("{}, {}", swatch.name, if settings.paints_rooms { "a whole room" } else { "one face" });

    let Some(hit) = bench.hit else { return };
    let faces = if settings.paints_rooms {
        let Some(room) = covering::room_pointed_at(bench) else {
            return bench.object("point at a room that walls close in");
        };
        faces_of(bench, &room)
    } else {
        hit.piece().zip(hit.part.filter(|part| !matches!(part, Part::Glass | Part::Door))).into_iter().collect()
    };
    let command = |style| {
        Command::Group(faces.iter().map(|&(id, part)| Command::Paint { piece: id.into(), part, style }).collect())
    };
    let tone = if bench.allows(&command(Some(swatch.style))) { Tone::Paint(swatch.color) } else { Tone::Refused };
    for &(id, part) in &faces {
        let is_done = bench.world.piece(id).is_some_and(|piece| piece.paint(part) == Some(swatch.style));
        let Some(geometry) = bench.world.geometry(id).filter(|_| !is_done) else { continue };
        let (mesh, pose) = (geometry.mesh(), geometry.pose());
        for ([a, b, c], normal) in edges::faces(&mesh, mesh.group(part)) {
            bench.preview.tints.push((
                [a, b, c, c].map(|corner| pose.transform_point(corner + normal * LIFT)),
                tone,
                0.7,
            ));
        }
    }
    if !faces.is_empty() && (bench.pressed(Button::Use) || bench.pressed(Button::Cancel)) {
        bench.order(command(bench.pressed(Button::Use).then_some(swatch.style)));
    }
}

/// The faces that a room's walls turn to it.
fn faces_of(bench: &Bench, room: &Room) -> Vec<(PieceId, Part)> {
    let mut faces = Vec::new();
    for (id, geometry) in room.pieces.iter().filter_map(|&id| Some((id, bench.world.geometry(id)?))) {
        let (mesh, pose) = (geometry.mesh(), geometry.pose_in_plot());
        let looks_in = |([a, b, c], normal): ([Vec3; 3], Vec3)| {
            let places =
                [[4.0, 1.0, 1.0], [1.0, 4.0, 1.0], [1.0, 1.0, 4.0]].map(|[p, q, r]| (a * p + b * q + c * r) / 6.0);
            places.into_iter().any(|place| room.contains(pose.transform_point(place + normal * 0.05)))
        };
        let parts =
            [Part::Front, Part::Back].into_iter().filter(|&part| edges::faces(&mesh, mesh.group(part)).any(looks_in));
        faces.extend(parts.map(|part| (id, part)));
    }
    faces
}
