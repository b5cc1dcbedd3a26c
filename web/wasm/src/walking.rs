//! The walker.

use daiku::{Input, Refusal, Step, Walker, WalkerSettings, WalkerState};
use wasm_bindgen::prelude::*;

use crate::queries::RawCrowd;
use crate::refusal::Result;
use crate::rows;
use crate::world::RawWorld;

#[wasm_bindgen]
pub struct RawWalker(Walker);

/// The settings in the order of a row.
fn fields(settings: &mut WalkerSettings) -> [&mut f64; 8] {
    let WalkerSettings { radius, height, crouch_height, step, slope, gravity, jump, comfort, .. } = settings;
    [radius, height, crouch_height, step, slope, gravity, jump, comfort]
}

fn settings_of(row: &[f64]) -> WalkerSettings {
    let mut settings = WalkerSettings::default();
    for (field, &value) in fields(&mut settings).into_iter().zip(row) {
        *field = value;
    }
    settings
}

/// The row is a velocity, and whether to jump and to crouch.
pub fn input_of(row: &[f64]) -> Input {
    let is_set = |index| row.get(index) == Some(&1.0);
    Input::walk(rows::point(row, 0)).with_jump(is_set(3)).with_crouch(is_set(4))
}

/// The ground as a target, the landing or NaN, whether it is stuck, how far it was turned and carried, and then a target, a
/// point and a normal for each touch.
pub fn row_of(step: &Step) -> Vec<f64> {
    let mut row = Vec::with_capacity(8 + 8 * step.touched().len());
    row.extend(rows::target(step.ground));
    row.extend([step.landing.unwrap_or(f64::NAN), step.stuck.into(), step.turned]);
    row.extend(step.carried.to_array());
    for touch in step.touched() {
        row.extend(rows::target(Some(touch.target)));
        row.extend(touch.point.to_array());
        row.extend(touch.normal.to_array());
    }
    row
}

impl From<Walker> for RawWalker {
    fn from(walker: Walker) -> Self {
        Self(walker)
    }
}

#[wasm_bindgen]
impl RawWalker {
    #[wasm_bindgen(constructor)]
    pub fn new(x: f64, y: f64, z: f64, settings: &[f64]) -> Result<RawWalker> {
        Ok(Self(Walker::new([x, y, z], settings_of(settings))?))
    }

    pub fn default_settings() -> Vec<f64> {
        fields(&mut WalkerSettings::default()).map(|field| *field).into()
    }

    pub fn set_settings(&mut self, settings: &[f64]) -> Result {
        Ok(self.0.set_settings(settings_of(settings))?)
    }

    /// Its feet, its velocity, its height, and whether it is grounded and crouching.
    pub fn stance(&self) -> Vec<f64> {
        let rest = [self.0.height(), self.0.is_grounded().into(), self.0.is_crouching().into()];
        [self.0.feet().to_array(), self.0.velocity().to_array(), rest].concat()
    }

    /// Its two ends and its radius.
    pub fn capsule_in(&self, world: &RawWorld) -> Vec<f64> {
        let capsule = self.0.capsule_in(world.world());
        [&capsule.a.to_array()[..], &capsule.b.to_array(), &[capsule.radius]].concat()
    }

    pub fn step(
        &mut self,
        world: &RawWorld,
        input: &[f64],
        dt: f64,
        crowd: &RawCrowd,
        scope: &[f64],
    ) -> Result<Vec<f64>> {
        let input = input_of(input);
        let step = rows::within(world.world(), crowd.crowd(), scope, |query| self.0.step(query, input, dt));
        if step.ignored {
            return Err(Refusal::Invalid("a step needs a finite velocity, and a time of more than 0".into()).into());
        }
        Ok(row_of(&step))
    }

    pub fn teleport(&mut self, x: f64, y: f64, z: f64) {
        self.0.teleport([x, y, z]);
    }

    pub fn push(&mut self, x: f64, y: f64, z: f64) {
        self.0.push([x, y, z]);
    }

    /// `op` is a `place`.
    pub fn trapped_by(&self, world: &mut RawWorld, op: &str) -> Result<bool> {
        Ok(match world.command(op)? {
            daiku::Command::Place(piece) => self.0.trapped_by(world.world(), &piece),
            daiku::Command::PlaceFigure { piece, figure } => self.0.trapped_by_figure(world.world(), &piece, &figure),
            _ => return Err(Refusal::Invalid("only a site can trap a walker".into()).into()),
        })
    }

    pub fn state(&self) -> Vec<u8> {
        self.0.state().to_bytes().into()
    }

    pub fn restore(&mut self, bytes: &[u8], world: &RawWorld) -> Result {
        let wrong_length = |_| Refusal::Corrupt(format!("a walker's state is {} bytes", WalkerState::BYTES));
        Ok(self.0.restore(WalkerState::from_bytes(bytes.try_into().map_err(wrong_length)?), world.world())?)
    }
}
