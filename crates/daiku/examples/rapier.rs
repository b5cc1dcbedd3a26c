//! A game on plain Rapier, which keeps its colliders in step with the building from each command's `Changes`.
//!
//! A ball flies through a window and bounces off the wall beside it. Glass and a shut door stop it too, and so does the
//! wall once the window is removed.

use std::collections::HashMap;

use daiku::{Command, Door, Fill, Geometry, Opening, Piece, PieceId, Shape, Side, World};
use rapier3d::prelude::*;

#[derive(Default)]
struct Game {
    world: World,
    physics: PhysicsWorld,
    /// One fixed body for each piece, which carries all its colliders.
    bodies: HashMap<PieceId, RigidBodyHandle>,
}

impl Game {
    /// Every change goes through here, so the physics never falls behind.
    fn apply(&mut self, command: Command) -> daiku::Result<daiku::Changes> {
        let changes = self.world.apply(command)?;
        let reshaped = || changes.reshaped().iter().copied();
        for id in changes.removed().chain(reshaped()) {
            self.physics.remove_body(self.bodies.remove(&id).expect("every piece has a body"));
        }
        for id in changes.placed().chain(reshaped()) {
            let geometry = self.world.geometry(id).expect("the piece stands");
            self.bodies.insert(id, add_body(&mut self.physics, &geometry));
        }
        Ok(changes)
    }

    /// Throws a ball at the wall from 3 m away, and says whether it went through. If not, it must have bounced.
    fn throw(&mut self, at_what: &str, x: f32) -> bool {
        let body = RigidBodyBuilder::dynamic()
            .translation(Vector::new(x, 2.0, 3.0))
            .linvel(Vector::new(0.0, 1.5, -10.0))
            .ccd_enabled(true);
        let (ball, _) = self.physics.insert(body, ColliderBuilder::ball(0.2).restitution(0.8));
        for _ in 0..40 {
            self.physics.step();
        }
        let ball = self.physics.remove_body(ball).expect("the ball is still there");
        let (z, speed) = (ball.translation().z, ball.linvel().z);
        let through = z < 0.0;
        assert!(through || speed > 1.0, "the ball neither passed nor bounced");
        println!("at {at_what}: {} to z = {z:.1}", if through { "flies through" } else { "bounces back" });
        through
    }
}

/// Gives Rapier a piece, with its glass and doors where they now stand.
fn add_body(physics: &mut PhysicsWorld, geometry: &Geometry) -> RigidBodyHandle {
    let daiku::Pose { position, rotation } = geometry.pose();
    let pose = Pose::from_parts(position.to_f32().into(), Rotation::from_array(rotation.map(|n| n as f32)));
    let body = physics.insert_body(RigidBodyBuilder::fixed().pose(pose));

    for collider in geometry.all_colliders() {
        let builder = match collider {
            daiku::Collider::Box { center, half: [x, y, z], rotation } => ColliderBuilder::cuboid(x, y, z)
                .position(Pose::from_parts(center.into(), Rotation::from_array(rotation))),
            daiku::Collider::Hull(points) => {
                let points: Vec<Vector> = points.into_iter().map(Vector::from).collect();
                ColliderBuilder::convex_hull(&points).expect("a hull has volume")
            }
        };
        physics.insert_collider(builder, Some(body));
    }
    body
}

fn main() -> daiku::Result<()> {
    let mut game = Game::default();
    let wall = Piece::wall([0, 0, 0], Side::NegZ);
    game.apply(Command::Place(wall))?;
    let opening = Opening::new(Shape::circle(0.9), [3.0, 2.0, 0.0]);
    let window = game.apply(Command::cut(wall.site, opening))?.cut().next().expect("it made one");
    assert!(game.throw("the window", 3.0));
    assert!(!game.throw("the wall beside it", 5.0));

    game.apply(Command::SetFill { opening: window, fill: Fill::Glass })?;
    assert!(!game.throw("glass", 3.0));
    game.apply(Command::SetFill { opening: window, fill: Fill::Door })?;
    assert!(!game.throw("a shut door", 3.0));
    game.apply(Command::SwingDoor { door: Door::Opening(window), open: true })?;
    assert!(game.throw("the open door", 3.0));

    game.apply(Command::RemoveOpening(window))?;
    assert!(!game.throw("where the window was", 3.0));

    game.apply(Command::remove(wall.site))?;
    assert!(game.physics.colliders.is_empty(), "the wall took its colliders with it");
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
