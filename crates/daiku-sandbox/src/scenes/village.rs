//! The village: houses such as the tools make, a round tower, and a jetty with a boat.

use std::f64::consts::TAU;

use bevy_daiku::daiku::{Command, Part, Pose, Result, Vec3, World};
use bevy_daiku::prelude::*;

use super::furniture::{self, Furniture};
use super::{island, style, voyage};

/// The height of a storey, and of a window's middle over its floor, in metres.
const STOREY: f64 = 3.2;
const WINDOW: f64 = 1.75;
/// The paints that are used, among the usual ones.
const WHITE: u32 = 0;
const CREAM: u32 = 1;
const SKY: u32 = 3;
const OCHRE: u32 = 5;

/// A wall's stuff: stone, or wood with a paint on it.
#[derive(Clone, Copy, PartialEq)]
enum Stuff {
    Stone,
    Planks,
    Painted(u32),
}

struct House {
    /// Clockwise from above, so that the walls face out.
    plan: &'static [[f64; 2]],
    foot: f64,
    storeys: &'static [Stuff],
    /// Which wall the door is in, and which of its bays.
    door: (usize, usize),
    gables: &'static [u32],
    roofing: u32,
    chimney: [f64; 2],
}

const HOUSES: [House; 3] = [
    House {
        plan: &[[-19.0, -4.0], [-12.0, -4.0], [-12.0, -9.0], [-5.0, -9.0], [-5.0, -16.0], [-19.0, -16.0]],
        foot: 3.0,
        storeys: &[Stuff::Stone, Stuff::Painted(CREAM)],
        door: (2, 1),
        gables: &[],
        roofing: style::SHINGLES,
        chimney: [-9.5, -13.3],
    },
    House {
        plan: &[[10.0, -6.0], [18.0, -3.5], [19.7, -9.0], [11.7, -11.5]],
        foot: 3.0,
        storeys: &[Stuff::Painted(OCHRE)],
        door: (0, 1),
        gables: &[1, 3],
        roofing: style::SHINGLES,
        chimney: [17.2, -7.6],
    },
    House {
        plan: &[[-23.0, -29.5], [-16.0, -29.5], [-16.0, -37.0], [-23.0, -37.0]],
        foot: 8.5,
        storeys: &[Stuff::Planks, Stuff::Painted(WHITE)],
        door: (0, 1),
        gables: &[0, 2],
        roofing: style::SLATES,
        chimney: [-18.3, -35.0],
    },
];

/// Where things stand, seen from above, and how far they are turned. They rest on the floor or the ground.
const THINGS: [(Furniture, [f64; 2], f64); 21] = [
    (furniture::TABLE, [-15.5, -8.0], 90.0),
    (furniture::BENCH, [-16.5, -8.0], 90.0),
    (furniture::BENCH, [-14.5, -8.0], 90.0),
    (furniture::RUG, [-15.5, -11.6], 0.0),
    (furniture::BARREL, [-18.2, -4.9], 0.0),
    (furniture::PLANTER, [-12.9, -4.9], 0.0),
    (furniture::BED, [-17.8, -12.0], 90.0),
    (furniture::PLANTER, [-10.0, -8.2], 0.0),
    (furniture::PLANTER, [-7.0, -8.2], 0.0),
    (furniture::BENCH, [-15.5, -3.2], 0.0),
    (furniture::BARREL, [9.0, -7.0], 0.0),
    (furniture::BARREL, [9.3, -7.9], 20.0),
    (furniture::PLANTER, [15.8, -3.3], 0.0),
    (furniture::LAMP, [4.2, -1.6], 0.0),
    (furniture::LAMP, [3.6, 14.5], 0.0),
    (furniture::LAMP, [5.2, -22.5], 0.0),
    (furniture::BARREL, [7.9, 14.6], 0.0),
    (furniture::FENCE, [-17.8, -0.8], 0.0),
    (furniture::FENCE, [-15.4, -0.8], 0.0),
    (furniture::FENCE, [-13.0, -0.8], 0.0),
    (furniture::FENCE, [-10.6, -0.8], 0.0),
];

pub fn build(world: &mut World) -> Result<()> {
    for house in &HOUSES {
        build_house(world, house)?;
    }
    let stairs = Piece::stairs([-6.3, 3.1, -15.1], [-10.6, 3.1 + STOREY, -15.1], 1.2);
    world.apply(Command::PlaceWithWell { piece: stairs, headroom: 2.1 })?;
    build_tower(world, Vec3::new(3.0, 7.5, -27.0))?;
    build_jetty(world)?;
    for (thing, [x, z], turn) in &THINGS {
        let land = f64::from(island::height(bevy::math::dvec2(*x, *z).as_vec2()));
        put_down(world, thing, Vec3::new(*x, land + 1.0, *z), *turn)?;
    }
    build_boat(world)
}

/// Puts a prop on whatever is under a point.
fn put_down(world: &mut World, thing: &Furniture, above: Vec3, turn: f64) -> Result<()> {
    let (prop, hit) = (thing.prop(), world.ray(above, -Vec3::Y, 30.0));
    world.define(prop.clone())?;
    world.place(prop.piece(Pose::at(hit.map_or(above, |hit| hit.point)).turned(turn))).map(drop)
}

fn wall(from: Vec3, to: Vec3, height: f64, stuff: Stuff) -> Piece {
    let wall = Piece::free_wall(from, to, height);
    match stuff {
        Stuff::Stone => wall.with_material(MaterialId::STONE).with_paint(Part::Back, WHITE),
        Stuff::Planks => wall,
        Stuff::Painted(paint) => wall.with_paint(Part::Front, paint).with_paint(Part::Back, WHITE),
    }
}

fn level(plan: &[[f64; 2]], y: f64) -> Vec<Vec3> {
    plan.iter().map(|&[x, z]| Vec3::new(x, y, z)).collect()
}

fn sides(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn door(foot: Vec3) -> Opening {
    Opening::new(Shape::arch(1.3, 2.4), foot + Vec3::Y * 1.3).with_fill(Fill::Door)
}

fn window(shape: Shape, foot: Vec3) -> Opening {
    Opening::new(shape, foot + Vec3::Y * WINDOW).with_fill(Fill::Glass)
}

fn place_figure(world: &mut World, figure: Figure, dress: impl Fn(Piece) -> Piece) -> Result<()> {
    world.apply(Command::PlaceFigure { piece: dress(figure.piece()), figure }).map(drop)
}

fn build_house(world: &mut World, house: &House) -> Result<()> {
    let mut y = house.foot;
    for &stuff in house.storeys {
        let corners = level(house.plan, y);
        for (side, (from, to)) in sides(&corners).enumerate() {
            let id = world.place(wall(from, to, STOREY, stuff))?;
            // Upstairs there is room for shutters.
            let bays = ((to - from).length() / if y == house.foot { 2.3 } else { 2.5 }).floor();
            for bay in 0..bays as usize {
                let foot = from + (to - from) * ((bay as f64 + 0.5) / bays);
                let shape = if stuff == Stuff::Stone { Shape::arch(1.1, 1.6) } else { Shape::rect(0.95, 1.25) };
                world.cut(
                    id,
                    if y == house.foot && (side, bay) == house.door { door(foot) } else { window(shape, foot) },
                )?;
            }
        }
        world.place_figure(Figure::slab(corners))?;
        y += STOREY;
    }
    let roof = Figure::roof(level(house.plan, y), 42.0).with_eaves(0.6).with_gables(house.gables.iter().copied());
    place_figure(world, roof, |piece| piece.with_style(house.roofing))?;
    put_down(world, &furniture::CHIMNEY, Vec3::new(house.chimney[0], y + 10.0, house.chimney[1]), 0.0)
}

fn build_tower(world: &mut World, middle: Vec3) -> Result<()> {
    const RADIUS: f64 = 3.0;
    let round = |turns: f64, y: f64| middle + Vec3::new((TAU * turns).cos() * RADIUS, y, (TAU * turns).sin() * RADIUS);
    let ring = |y: f64| (0..32).map(move |corner| round(f64::from(corner) / 32.0, y));
    for storey in 0..3 {
        let y = f64::from(storey) * STOREY;
        let [west, east] = [-RADIUS, RADIUS].map(|x| middle + Vec3::new(x, y, 0.0));
        let stuff = if storey == 2 { Stuff::Painted(CREAM) } else { Stuff::Stone };
        let south = world.place(wall(west, east, STOREY, stuff).with_bulge(RADIUS))?;
        let north = world.place(wall(east, west, STOREY, stuff).with_bulge(RADIUS))?;
        world.place_figure(Figure::slab(ring(y)))?;
        let turns: &[f64] = [&[0.75][..], &[0.14, 0.36, 0.75], &[0.08, 0.25, 0.42, 0.58, 0.75, 0.92]][storey as usize];
        for &turn in turns {
            world.cut(if turn < 0.5 { south } else { north }, window(Shape::arch(0.9, 1.5), round(turn, y)))?;
        }
        if storey == 0 {
            world.cut(south, door(round(0.25, y)))?;
        }
    }
    place_figure(world, Figure::roof(ring(3.0 * STOREY), 58.0).with_eaves(0.6), |piece| piece.with_style(style::SLATES))
}

fn build_jetty(world: &mut World) -> Result<()> {
    let end = voyage::QUAY;
    for (x, z) in [4.8, 7.2].into_iter().flat_map(|x| [20.5, 24.0, end - 0.4].map(|z| (x, z))) {
        let pile = Piece::free_wall([x - 0.13, 0.0, z], [x + 0.13, 0.0, z], 1.9).with_thickness(0.26);
        world.place(pile.with_style(style::BEAM))?;
    }
    world.place_figure(Figure::slab(level(&[[4.8, 16.0], [4.8, end], [7.2, end], [7.2, 16.0]], voyage::DECK))).map(drop)
}

/// In its own space the bow is toward -z, and the jetty to port.
fn build_boat(world: &mut World) -> Result<()> {
    const DECK: [[f64; 2]; 7] =
        [[-2.5, 6.0], [2.5, 6.0], [2.5, -3.0], [1.7, -5.5], [0.0, -7.5], [-1.7, -5.5], [-2.5, -3.0]];
    const CABIN: [[f64; 2]; 4] = [[-1.7, 5.0], [1.7, 5.0], [1.7, 0.8], [-1.7, 0.8]];
    let pose = voyage::pose_at(0.0);
    let boat = world.add_plot(Plot::vehicle(pose))?;
    place_figure(world, Figure::slab(level(&DECK, 0.0)), |piece| piece.with_plot(boat))?;

    let keel = DECK.map(|[x, z]| Vec3::new(0.7 * x, -1.1, 0.85 * z));
    let hull = Prop::new("hull").with_hull(level(&DECK, 0.0).into_iter().chain(keel)).with_crossing(true);
    let mast = furniture::MAST.prop();
    for (prop, at) in [(hull, Vec3::ZERO), (mast, Vec3::new(0.0, 0.1, -3.2))] {
        world.define(prop.clone())?;
        world.place(prop.piece(Pose::at(at)).with_plot(boat))?;
    }

    let mut rail = level(&DECK, 0.0);
    rail.splice(0..0, level(&[[-2.5, 0.6]], 0.0));
    // It is left open between its last corner and its first, for the jetty.
    for ends in rail.windows(2) {
        world.place(Piece::free_wall(ends[0], ends[1], 0.7).with_style(style::BULWARK).with_plot(boat))?;
    }
    for (side, (from, to)) in sides(&level(&CABIN, 0.0)).enumerate() {
        let id = world.place(wall(from, to, 2.7, Stuff::Painted(SKY)).with_plot(boat))?;
        let foot = pose.transform_point((from + to) * 0.5);
        world.cut(id, if side == 2 { door(foot) } else { window(Shape::circle(0.5), foot) })?;
    }
    let roof = Figure::roof(level(&CABIN, 2.7), 35.0).with_eaves(0.4).with_gables([0, 2]);
    place_figure(world, roof, |piece| piece.with_style(style::SHINGLES).with_plot(boat))
}
