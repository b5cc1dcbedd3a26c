//! Props, materials with a reach, and random commands for a survival game.

use daiku::{Blast, Command, Fill, Material, Pose, Prop, Site, Socket, Vec3, WhenBroken, World};
use fastrand::Rng;

use crate::scenes::{self, between};

fn standing(name: &str, half: [f64; 3]) -> Prop {
    Prop::new(name).with_box([0.0, half[1], 0.0], half)
}

pub fn pillar() -> Prop {
    let end = |y: f64| Socket::new([0.0, y, 0.0], [0.0, y - 1.0, 0.0]);
    standing("pillar", [0.2, 1.95, 0.2]).with_socket(end(0.0)).with_socket(end(3.9))
}

pub fn chest() -> Prop {
    standing("chest", [0.5, 0.3, 0.3]).with_bearing(false)
}

pub fn beam() -> Prop {
    let end = |x: f64| Socket::new([2.0 * x, 0.1, 0.0], [x, 0.0, 0.0]);
    standing("beam", [2.0, 0.1, 0.1]).with_socket(end(-1.0)).with_socket(end(1.0)).with_crossing(true)
}

/// Unlike its mirror image.
pub fn anvil() -> Prop {
    let horn = [[0.4, 0.2, -0.2], [0.4, 0.2, 0.2], [0.4, 0.6, -0.2], [0.4, 0.6, 0.2], [1.2, 0.6, 0.1]];
    standing("anvil", [0.4, 0.3, 0.3]).with_hull(horn)
}

pub fn furnished(mut world: World) -> World {
    for prop in [pillar(), chest(), beam(), anvil()] {
        world.define(prop).unwrap();
    }
    world
}

/// Wood reaches 18 m up and 20 m out, stone less far out, and metal any way.
pub fn with_strength() -> World {
    let materials =
        [Material::new("wood", 150.0).with_reach(18.0, 20.0), Material::new("stone", 300.0).with_reach(12.0, 7.0)];
    furnished(scenes::world_with(|settings| settings.materials[..2].clone_from_slice(&materials)))
}

/// A command with props, blasts or repairs. It may well be refused.
pub fn command(rng: &mut Rng, world: &World) -> Command {
    let prop = [pillar, chest, chest, beam, beam, anvil][rng.usize(..6)]();
    let chosen = rng.choice(world.pieces().map(|(id, piece)| (id, *piece)).collect::<Vec<_>>());
    let at = chosen.map_or(Vec3::ZERO, |(id, _)| scenes::point_on(rng, world, id));
    let mut snapped = |prop: &Prop| {
        let eye = at + Vec3::Y + scenes::direction(rng) * 3.0;
        world.snap(prop, eye, at - eye, [0.0, 90.0, 17.0][rng.usize(..3)]).unwrap()
    };
    let piece = snapped(&prop);
    match (rng.u8(..12), chosen) {
        _ if world.prop(prop.name()).is_none() => Command::Define(prop),
        (0..3, _) => {
            let blast = Blast::new(at + scenes::direction(rng) * 0.4, between(rng, 0.5, 3.0), between(rng, 0.0, 250.0));
            Command::Blast(blast.with_carving(rng.u8(..4) > 0))
        }
        (3, Some((id, _))) => Command::Repair { piece: id.into(), amount: 100.0 },
        (4, Some((id, _))) => {
            Command::cut(id, scenes::opening(rng, world, id).with_fill(Fill::Door).with_when_broken(WhenBroken::Open))
        }
        (5, Some((id, it))) if let Site::Prop(site) = it.site => {
            Command::MovePiece { piece: id.into(), to: Site::Prop(site.with_pose(Pose::at(at))) }
        }
        (6, _) => Command::Place(beam().piece(scenes::any_pose(at, rng))),
        _ => Command::Place(piece),
    }
}
