//! Floor plans, and random pieces and commands for houses.

use std::f64::consts::TAU;

use daiku::{Command, Door, Figure, Fill, Hinge, Kind, Part, Piece, PieceId, Site, Vec3, World};
use fastrand::Rng;

use crate::scenes::{self, between};

/// Corners of x and z.
pub type Plan = Vec<[f64; 2]>;

pub const OBLONG: [[f64; 2]; 4] = [[0.0, 0.0], [8.0, 0.0], [8.0, 5.0], [0.0, 5.0]];
pub const ELL: [[f64; 2]; 6] = [[0.0, 0.0], [10.0, 0.0], [10.0, 4.0], [6.0, 4.0], [6.0, 9.0], [0.0, 9.0]];

pub fn level(plan: &[[f64; 2]], y: f64) -> Vec<Vec3> {
    plan.iter().map(|&[x, z]| Vec3::new(x, y, z)).collect()
}

pub fn edges(plan: &[[f64; 2]]) -> impl Iterator<Item = [Vec3; 2]> + use<> {
    let corners = level(plan, 0.0);
    (0..corners.len()).map(move |i| [corners[i], corners[(i + 1) % corners.len()]])
}

/// Walls 3 m high round a plan.
pub fn ring(world: &mut World, plan: &[[f64; 2]]) -> Vec<PieceId> {
    edges(plan).map(|[from, to]| world.place(Piece::free_wall(from, to, 3.0)).unwrap()).collect()
}

/// Two half circles round the origin, 3 m high. The first is on the side of +z.
pub fn tower(world: &mut World, radius: f64) -> [PieceId; 2] {
    [-radius, radius]
        .map(|x| world.place(Piece::free_wall([x, 0.0, 0.0], [-x, 0.0, 0.0], 3.0).with_bulge(radius)).unwrap())
}

pub fn area(plan: &[[f64; 2]]) -> f64 {
    edges(plan).map(|[a, b]| a.cross(b).y).sum::<f64>().abs() / 2.0
}

/// How far inside a plan a point is; negative outside.
pub fn depth(plan: &[[f64; 2]], point: Vec3) -> f64 {
    let point = Vec3::new(point.x, 0.0, point.z);
    let distance = |[a, b]: [Vec3; 2]| {
        (a + (b - a) * ((point - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0) - point).length()
    };
    let crosses = |&[a, b]: &[Vec3; 2]| {
        (a.z > point.z) != (b.z > point.z) && point.x < a.x + (point.z - a.z) / (b.z - a.z) * (b.x - a.x)
    };
    let sign = if edges(plan).filter(crosses).count() % 2 == 1 { 1.0 } else { -1.0 };
    sign * edges(plan).map(distance).fold(f64::MAX, f64::min)
}

/// A point at least so far inside a plan that lies within 30 m of the origin.
pub fn inside(rng: &mut Rng, plan: &[[f64; 2]], margin: f64) -> Vec3 {
    let range =
        |axis: usize| plan.iter().fold([f64::MAX, f64::MIN], |[low, high], p| [low.min(p[axis]), high.max(p[axis])]);
    let [[x0, x1], [z0, z1]] = [range(0), range(1)];
    std::iter::repeat_with(|| Vec3::new(between(rng, x0, x1), 0.0, between(rng, z0, z1)))
        .find(|&p| depth(plan, p) > margin)
        .unwrap()
}

/// A row of columns of whole squares, each of which overlaps the last. So many wings are equally wide, and with
/// `is_tidy` false there are corners in the middle of straight edges too.
pub fn rectilinear(rng: &mut Rng, is_tidy: bool) -> Plan {
    let mut spans = vec![[0, rng.i32(1..5)]];
    for _ in 0..rng.usize(..7) {
        let [low, high] = spans[spans.len() - 1];
        let next_low = rng.i32(low - 3..high);
        spans.push([next_low, rng.i32(next_low.max(low) + 1..high.max(next_low) + 4)]);
    }
    let side = |end: usize| {
        spans.iter().zip(0..).flat_map(move |(span, x)| [[x, span[end]], [x + 1, span[end]]]).collect::<Vec<[i32; 2]>>()
    };
    let mut corners: Vec<[i32; 2]> = side(0).into_iter().chain(side(1).into_iter().rev()).collect();
    corners.dedup();
    let turns = |i: usize| {
        let [a, b] = [corners.len() - 1, 1].map(|ahead| corners[(i + ahead) % corners.len()]);
        a[0] != b[0] && a[1] != b[1]
    };
    (0..corners.len()).filter(|&i| !is_tidy || turns(i)).map(|i| corners[i].map(|c| 2.0 * f64::from(c))).collect()
}

/// Corners round the origin: regular, convex, or a star of any radii.
pub fn starred(rng: &mut Rng, is_convex: bool) -> Plan {
    let (count, unevenness) = (rng.u8(3..24), [0.0, 0.45][rng.usize(..2)]);
    let corner = |i: u8| {
        let radius = if is_convex {
            6.0
        } else if unevenness == 0.0 {
            [7.0, 3.5][usize::from(i % 2)]
        } else {
            between(rng, 2.0, 9.0)
        };
        let (sin, cos) = (TAU * (f64::from(i) + unevenness * rng.f64()) / f64::from(count)).sin_cos();
        [radius * cos, radius * sin]
    };
    (0..count).map(corner).collect()
}

/// A plan of any of those kinds, perhaps turned, and running either way.
pub fn any_plan(rng: &mut Rng) -> Plan {
    let choice = rng.bool();
    let mut plan = if rng.bool() { rectilinear(rng, choice) } else { starred(rng, choice) };
    if rng.u8(..3) == 0 {
        let (sin, cos) = between(rng, 0.0, TAU).sin_cos();
        plan = plan.iter().map(|&[x, z]| [x * cos - z * sin, x * sin + z * cos]).collect();
    }
    if rng.bool() {
        plan.reverse();
    }
    plan.iter().map(|corner| corner.map(|c| (c * 1e4).round() / 1e4)).collect()
}

/// One of the few points at which random free walls end.
fn node(rng: &mut Rng, y: f64) -> Vec3 {
    Vec3::new(f64::from(rng.i8(-1..3)) * 4.3, y, f64::from(rng.i8(-1..3)) * 3.7)
}

/// A wall that is curved, slopes or both; or stairs.
pub fn shaped_piece(rng: &mut Rng) -> Piece {
    let y = [0.0, 0.0, 2.5][rng.usize(..3)];
    let (from, to) = (node(rng, y), node(rng, y));
    let wall = Piece::free_wall(from, to, 2.5).with_thickness([0.1, 0.2, 0.4][rng.usize(..3)]);
    let bulge = (to - from).length() * [0.01, -0.15, 0.5, -0.5][rng.usize(..4)];
    let end_height = [0.0, 1.0, 4.0][rng.usize(..3)];
    match rng.u8(..6) {
        0 => Piece::stairs(from, to + Vec3::Y * 2.6, between(rng, 0.6, 2.0)),
        1 => wall.with_end_height(end_height),
        2 => wall.with_end_height(end_height).with_bulge(bulge),
        3 => wall,
        _ => wall.with_bulge(bulge),
    }
}

/// A slab or a roof whose corners are where walls may end.
pub fn figure(rng: &mut Rng) -> Figure {
    let y = [0.0, 2.5, 2.5, 4.0][rng.usize(..4)];
    let (near, far) = (node(rng, y), node(rng, y));
    let mut points = vec![near, Vec3 { x: far.x, ..near }, far, Vec3 { z: far.z, ..near }];
    match rng.u8(..4) {
        0 => points[2] = node(rng, y),
        1 => points.insert(2, (near + far) * 0.5),
        _ => {}
    }
    match rng.u8(..6) {
        0 | 1 => Figure::roof(points, [20.0, 45.0][rng.usize(..2)])
            .with_eaves([0.0, 0.5][rng.usize(..2)])
            .with_gables((0..4).filter(|_| rng.u8(..4) == 0)),
        2 => Figure::slab(points.iter().map(|&point| point + Vec3::Y * (0.5 * (point.x - near.x).abs()))),
        3 => Figure::slab([near, far, far + Vec3::Y * 2.0]),
        _ => Figure::slab(points).with_thickness([0.2, 0.2, 0.3][rng.usize(..3)]),
    }
}

/// A command that builds or edits a house. It may well be refused.
pub fn house_command(rng: &mut Rng, world: &World) -> Command {
    let plot = rng.choice(world.plots().map(|(id, _)| id).collect::<Vec<_>>()).filter(|_| rng.u8(..4) == 0);
    let chosen = rng.choice(world.pieces().map(|(id, piece)| (id, *piece)).collect::<Vec<_>>());
    let free = rng
        .choice(world.pieces().filter(|(_, piece)| piece.site.cell().is_none()).map(|(id, _)| id).collect::<Vec<_>>());
    let door = rng.choice(
        world.openings().filter(|(_, it)| it.fill == Fill::Door).map(|(id, _)| Door::Opening(id)).collect::<Vec<_>>(),
    );
    match (rng.u8(..16), chosen, free) {
        (0..3, ..) => {
            let figure = figure(rng);
            Command::PlaceFigure { piece: figure.piece().with_plot(plot), figure }
        }
        (3, ..) => {
            let stairs = Piece::stairs(node(rng, 0.0), node(rng, [2.6, 4.1][rng.clone().usize(..2)]), 1.2);
            Command::PlaceWithWell { piece: stairs.with_plot(plot), headroom: 2.0 }
        }
        (4..7, _, Some(id)) => {
            let opening =
                scenes::opening(rng, world, id).with_hinge([Hinge::LowU, Hinge::BothU, Hinge::BothV][rng.usize(..3)]);
            let mut opening = opening.with_across(rng.bool()).with_remove_covered(rng.bool());
            if let Site::FreeWall(wall) = world.piece(id).unwrap().site {
                opening.at = wall.end() + Vec3::Y;
            }
            Command::cut(id, opening)
        }
        (7 | 8, Some((id, piece)), _) if matches!(piece.site.kind(), Kind::Slab | Kind::FreeRoof) => {
            Command::SetFigure { piece: id.into(), figure: figure(rng) }
        }
        (7 | 8, Some((id, piece)), _) if piece.site.kind() != Kind::Prop => {
            let sites = std::iter::repeat_with(
                || if piece.site.cell().is_some() { scenes::grid_piece(rng) } else { shaped_piece(rng) }.site,
            );
            Command::MovePiece {
                piece: id.into(),
                to: sites.into_iter().find(|site| site.kind() == piece.site.kind()).unwrap(),
            }
        }
        (9 | 10, ..) => Command::MoveCorner { plot, corner: node(rng, 0.0), to: node(rng, 0.0) },
        (11, Some((id, _)), _) => Command::Paint {
            piece: id.into(),
            part: [Part::Front, Part::Lining][rng.usize(..2)],
            style: rng.bool().then(|| rng.u32(..)),
        },
        (12, Some((id, _)), _) => Command::OpenDoor { door: door.unwrap_or(Door::Piece(id)), from: scenes::point(rng) },
        _ => Command::Place(shaped_piece(rng).with_plot(plot)),
    }
}
