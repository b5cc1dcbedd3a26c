//! Seeded commands of every kind.

use bevy::prelude::*;
use bevy_daiku::prelude::*;
use daiku::{Checkpoint, Command, Door, Pose, Scenery};

use crate::game::Game;

pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self, sides: u64) -> i32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((self.0 >> 33) % sides) as i32
    }

    /// One of `items`, unless there are none.
    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<_> = items.into_iter().collect();
        let index = self.roll(items.len().max(1) as u64);
        items.into_iter().nth(index as usize)
    }

    /// A command for the cells round the origin, where four chunks meet. It may well be refused.
    pub fn command(&mut self, world: &daiku::World) -> Command {
        let command = match self.roll(15) {
            12.. => self.house_command(world),
            0..3 => None,
            3..6 => self.piece_command(world),
            6..9 => self.opening_command(world),
            9 => self.scenery_command(world),
            _ => self.plot_command(world),
        };
        command.unwrap_or_else(|| Command::Place(self.piece()))
    }

    fn piece(&mut self) -> Piece {
        let cell = [self.roll(3) - 1, self.roll(2), self.roll(2) - 1];
        let side = Side::ALL[self.roll(4) as usize];
        let piece = match self.roll(7) {
            0 => Piece::floor(cell),
            1 => Piece::ramp(cell, side),
            2 => Piece::roof(cell),
            _ => Piece::wall(cell, side),
        };
        piece.with_style(self.roll(3) as u32).with_facing(self.facing())
    }

    fn house_command(&mut self, world: &daiku::World) -> Option<Command> {
        let mut corner =
            |y: f64| daiku::Vec3::new(f64::from(self.roll(3) - 1) * 4.0, y, f64::from(self.roll(3) - 1) * 4.0);
        let [a, b, c] = [0.0; 3].map(&mut corner);
        let figure = if self.roll(2) == 0 { Figure::slab([a, b, c]) } else { Figure::roof([a, b, c], 40.0) };
        let piece = self.pick(world.pieces()).map(|(id, _)| id.into());
        Some(match self.roll(8) {
            0 => Command::PlaceFigure { piece: figure.piece(), figure },
            1 => Command::Place(Piece::free_wall(a, b, 3.0).with_bulge(f64::from(self.roll(2)))),
            2 => Command::PlaceWithWell { piece: Piece::stairs(a, b + daiku::Vec3::Y * 4.1, 1.0), headroom: 2.0 },
            3 => Command::MoveCorner { plot: None, corner: a, to: b },
            4 => Command::MovePiece { piece: piece?, to: self.piece().site },
            5 => Command::OpenDoor { door: Door::Opening(self.pick(world.openings())?.0), from: a },
            _ => Command::Paint { piece: piece?, part: daiku::Part::Front, style: Some(self.roll(3) as u32) },
        })
    }

    fn facing(&mut self) -> Facing {
        [Facing::Positive, Facing::Negative][self.roll(2) as usize]
    }

    fn fill(&mut self) -> Fill {
        [Fill::Open, Fill::Glass, Fill::Door][self.roll(3) as usize]
    }

    fn piece_command(&mut self, world: &daiku::World) -> Option<Command> {
        let (id, _) = self.pick(world.pieces())?;
        let piece = id.into();
        Some(match self.roll(12) {
            0 => Command::Remove(piece),
            1 => Command::Edit { piece, edit: Edit::tiles([1]) },
            2 => Command::Edit { piece, edit: Edit::tiles([5, 8]) },
            3 => Command::SwingDoor { door: Door::Piece(id), open: self.roll(2) == 0 },
            4 => Command::SetMaterial { piece, material: MaterialId(self.roll(3) as u16) },
            5 => Command::Tag { piece, data: Some(self.roll(9) as u64), style: None },
            6 => Command::Tag { piece, data: None, style: Some(self.roll(3) as u32) },
            7 => Command::Damage { piece, amount: 40.0 },
            _ => {
                // At either end of a wall, it runs on into the next.
                let at = world.geometry(id)?.pose().transform_point([3.0 * f64::from(self.roll(3)), 2.0, 1.5]);
                let opening = Opening::new(Shape::rect(1.5, 1.0), at).with_fill(self.fill());
                Command::cut(id, opening.with_style(self.roll(3) as u32).with_facing(self.facing()))
            }
        })
    }

    fn opening_command(&mut self, world: &daiku::World) -> Option<Command> {
        let (opening, old) = self.pick(world.openings())?;
        let at = world.opening_pose(opening)?.position;
        Some(match self.roll(9) {
            0 => Command::RemoveOpening(opening),
            1 => Command::SetFill { opening, fill: self.fill() },
            2 => Command::SwingDoor { door: Door::Opening(opening), open: !old.door_open },
            3 => Command::MoveOpening { opening, at: at + vec3(1.0, 0.0, 1.0).to_daiku() },
            4 => Command::TagOpening { opening, data: Some(self.roll(9) as u64), style: None },
            5 | 6 => Command::TagOpening { opening, data: None, style: Some(self.roll(3) as u32) },
            7 => Command::DamageOpening { opening, amount: 10.0 },
            _ => {
                // The same hole, with another id.
                let again = Opening::new(Shape::rect(1.5, 1.0), at).with_fill(old.fill).with_facing(self.facing());
                let piece = *world.pieces_cut_by(opening).first()?;
                Command::Group(vec![Command::RemoveOpening(opening), Command::cut(piece, again)])
            }
        })
    }

    fn plot_command(&mut self, world: &daiku::World) -> Option<Command> {
        let pose = Pose::at([60.0 + f64::from(self.roll(9)), 0.0, 0.0]).turned(f64::from(self.roll(360)));
        let existing = self.pick(world.plots()).map(|(id, _)| id);
        Some(match (self.roll(12), existing) {
            (0, Some(plot)) => Command::RemovePlot(plot),
            (1..4, Some(plot)) => Command::MovePlot { plot, pose },
            (4..11, Some(plot)) => Command::Place(self.piece().with_plot(plot)),
            _ if self.roll(2) == 0 => Command::AddPlot(Plot::vehicle(pose).with_cell([4.0; 3])),
            _ => Command::AddPlot(Plot::new(pose)),
        })
    }

    fn scenery_command(&mut self, world: &daiku::World) -> Option<Command> {
        let pose = Pose::at([40.0, f64::from(self.roll(9)), 0.0]);
        let existing = self.pick(world.all_scenery()).map(|(id, _)| id);
        Some(match self.roll(3) {
            0 => Command::AddScenery(triangle(f64::from(1 + self.roll(9))).with_pose(pose)),
            1 => Command::MoveScenery { scenery: existing?, pose },
            _ => Command::RemoveScenery(existing?),
        })
    }
}

/// Seeded commands, batches, and rollbacks both back and forward, with up to several in a frame.
pub struct Timeline {
    dice: Dice,
    checkpoints: Vec<Checkpoint>,
    /// How many times a rollback has given a piece's id to another piece.
    ids_used_again: usize,
}

impl Timeline {
    pub fn new(seed: u64, start: &Building) -> Self {
        Self { dice: Dice(seed), checkpoints: vec![start.checkpoint()], ids_used_again: 0 }
    }

    pub fn advance(&mut self, game: &mut Game) {
        let mut building = game.building();
        match self.dice.roll(10) {
            0 => self.checkpoints.push(building.checkpoint()),
            1 => {
                // One of the latest, so that the world grows.
                let checkpoint = self.dice.pick(self.checkpoints.iter().rev().take(4)).unwrap().clone();
                self.go_back(&mut building, &checkpoint);
            }
            2 => {
                let commands = (0..4).map(|_| self.dice.command(&building)).collect();
                building.apply(Command::Batch(commands)).unwrap();
            }
            3 => {
                // Two futures give the same ids to other pieces.
                let fork = building.checkpoint();
                self.place_some(&mut building);
                let first = building.checkpoint();
                self.go_back(&mut building, &fork);
                self.place_some(&mut building);
                if self.dice.roll(2) == 0 {
                    game.update();
                    self.go_back(&mut game.building(), &first);
                }
            }
            _ => {
                let command = self.dice.command(&building);
                _ = building.apply(command);
            }
        }
        if self.dice.roll(3) == 0 {
            game.update();
        }
    }

    fn place_some(&mut self, building: &mut Building) {
        building.apply(Command::Batch((0..3).map(|_| Command::Place(self.dice.piece())).collect())).unwrap();
    }

    fn go_back(&mut self, building: &mut Building, checkpoint: &Checkpoint) {
        let changes = building.rollback(checkpoint);
        let both = changes.pieces().iter().filter_map(|change| change.before.zip(change.after));
        self.ids_used_again += both.filter(|(before, after)| before.site != after.site).count();
    }

    pub fn assert_it_used_ids_again(&self) {
        assert!(self.ids_used_again >= 10, "only {}", self.ids_used_again);
    }
}

/// Scenery that stands in the plane z = 0.
pub fn triangle(size: f64) -> Scenery {
    Scenery::from_triangles([[[0.0, 0.0, 0.0], [size, 0.0, 0.0], [0.0, size, 0.0]]]).unwrap()
}
