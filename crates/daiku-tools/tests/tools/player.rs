//! Someone who points and presses, and a world that obeys.

use daiku::{History, Kind, Piece, PieceId, Scenery, Vec3, World};
use daiku_tools::{Button, Outcome, Tool, ToolInput, ToolPreview, Toolbox};

pub struct Player {
    pub world: World,
    pub history: History,
    pub toolbox: Toolbox,
    pub input: ToolInput,
    pub outcome: Outcome,
    /// How many buttons have been pressed, those that take a tool among them.
    pub presses: u32,
}

/// Plays a test from a crosshair beside (3, 0, 12), and from a cursor high over that.
pub fn in_both_views(test: impl Fn(&mut Player)) {
    for mut player in [Player::standing([3.0, 0.0, 12.0]), Player::hovering([3.0, 25.0, 16.0])] {
        println!("with feet at {:?}", player.input.feet);
        test(&mut player);
    }
}

/// Land that rises by 0.3 m for each metre of x, from 0 at the origin.
pub fn hillside() -> World {
    let mut settings = daiku::Settings::default();
    settings.ground = None;
    let mut world = World::new(settings).unwrap();
    let heights = [-15.0, 15.0, -15.0, 15.0];
    let field = Scenery::height_field(&heights, 2, 100.0).unwrap();
    world.add_scenery(field.with_pose(daiku::Pose::at([-50.0, 0.0, -50.0])).with_support(true)).unwrap();
    world
}

impl Player {
    fn new(input: ToolInput) -> Self {
        let (world, history, toolbox, outcome) = Default::default();
        Self { world, history, toolbox, input, outcome, presses: 0 }
    }

    pub fn standing(feet: [f64; 3]) -> Self {
        Self::new(ToolInput::crosshair(feet, Vec3::from(feet) + Vec3::Y * 2.4, -Vec3::Z))
    }

    pub fn hovering(eye: [f64; 3]) -> Self {
        Self::new(ToolInput::cursor(eye, -Vec3::Y))
    }

    pub fn walk_to(&mut self, feet: [f64; 3]) {
        let feet = Vec3::from(feet);
        (self.input.feet, self.input.eye) = (Some(feet), feet + Vec3::Y * 1.6);
    }

    pub fn frame(&mut self) {
        self.outcome = self.toolbox.update(&self.world, &self.input);
        self.input.presses.clear();
        for order in self.outcome.orders.clone() {
            let world = &mut self.world;
            if order.is_step { self.history.apply(world, order.command) } else { world.apply(order.command) }.unwrap();
        }
    }

    pub fn preview(&self) -> &ToolPreview {
        &self.outcome.preview
    }

    pub fn labels(&self) -> Vec<&str> {
        self.preview().labels.iter().map(|label| &*label.text).collect()
    }

    pub fn take(&mut self, tool: Tool) {
        self.presses += 1;
        self.toolbox.select(tool);
        self.frame();
    }

    pub fn point(&mut self, at: [f64; 3]) {
        self.input.look = Vec3::from(at) - self.input.eye;
        self.frame();
    }

    pub fn press(&mut self, button: Button) {
        self.presses += 1;
        self.input.presses.push(button);
        self.frame();
        assert_eq!(self.outcome.refused, None);
        self.frame();
    }

    pub fn hold(&mut self, is_held: bool) {
        self.presses += u32::from(is_held);
        self.input.is_held = is_held;
        self.frame();
        assert_eq!(self.outcome.refused, None);
    }

    pub fn click(&mut self, at: [f64; 3]) {
        self.drag(at, at);
    }

    pub fn drag(&mut self, from: [f64; 3], to: [f64; 3]) {
        self.point(from);
        self.hold(true);
        self.point(to);
        self.hold(false);
        self.frame();
    }

    pub fn undo(&mut self) {
        self.history.undo(&mut self.world).unwrap();
    }

    pub fn all(&self, kind: Kind) -> Vec<(PieceId, Piece)> {
        self.world.pieces().filter(|(_, piece)| piece.site.kind() == kind).map(|(id, piece)| (id, *piece)).collect()
    }

    /// Drags out a room of 8 × 6 m, whose south wall is at z = 0.
    pub fn build_room(&mut self) {
        self.take(Tool::Room);
        self.drag([0.0, 0.0, -6.0], [8.0, 0.0, 0.0]);
    }
}
