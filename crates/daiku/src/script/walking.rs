//! The ops for walkers.

use serde_json::{Value, json};

use super::fields::Fields;
use super::values::{point, tidy};
use super::{Answer, Runner, asking, building};
use crate::refusal::{in_range, require};
use crate::{Command, Input, Refusal, Result, Vec3, Walker, WalkerSettings, limits};

impl Runner {
    fn find_walker(&self, fields: &mut Fields) -> Result<(u64, Walker)> {
        let number = self.labels.take(fields, "walker")?;
        Ok((number, *self.walkers.get(&number).ok_or_else(|| Refusal::missing("walker", number))?))
    }

    pub(super) fn walker(&mut self, fields: &mut Fields) -> Result<Answer> {
        let mut settings = WalkerSettings::default();
        let WalkerSettings { radius, height, crouch_height, step, slope, gravity, jump, comfort } = &mut settings;
        let names = ["radius", "height", "crouch_height", "step", "slope", "gravity", "jump", "comfort"];
        let places = [radius, height, crouch_height, step, slope, gravity, jump, comfort];
        names.into_iter().zip(places).try_for_each(|(name, place)| fields.set(name, place))?;
        let (walker, number) = (Walker::new(fields.take::<Vec3>("at")?, settings)?, self.walkers.len() as u64 + 1);
        self.labels.give(fields, ("walker", number))?;
        self.walkers.insert(number, walker);
        Ok(vec![("walker", json!(number))])
    }

    pub(super) fn walk(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (number, mut walker) = self.find_walker(fields)?;
        let mut input = Input::walk(fields.take::<Vec3>("velocity")?);
        fields.set("jump", &mut input.jump)?;
        fields.set("crouch", &mut input.crouch)?;
        let (ticks, dt): (u64, _) = (fields.or("ticks", 1)?, fields.or("dt", 1.0 / 60.0)?);
        let (impulse, trace) = (fields.or("impulse", Vec3::ZERO)?, fields.or("trace", false)?);
        require!(ticks <= limits::TICKS, TooLarge, "ticks is {ticks}, past the limit of {}", limits::TICKS);
        require!(dt > 0.0, Invalid, "dt must be more than 0, not {dt}");
        in_range("dt", dt, 0.0, limits::TIME_STEP)?;
        let [speed, push] = [input.velocity, impulse].map(|v| v.length().min(f64::MAX));
        in_range("the length of velocity", speed, 0.0, limits::SPEED).and(in_range(
            "the length of impulse",
            push,
            0.0,
            limits::SPEED,
        ))?;
        in_range("the walk's time in seconds", ticks as f64 * dt, 0.0, limits::WALK_TIME)?;
        in_range("the walk's distance in metres", ticks as f64 * dt * speed, 0.0, limits::WALK_DISTANCE)?;

        walker.push(impulse);
        let (mut path, mut touched, mut airborne, mut landing) =
            (Vec::new(), std::collections::BTreeSet::new(), 0, None);
        let last = self.ignored(fields)?.query(&self.world, |query| {
            (0..ticks).fold(None, |_, tick| {
                let step = walker.step(query, input.with_jump(input.jump && tick == 0), dt);
                path.extend(trace.then(|| point(walker.feet())));
                touched.extend(step.touched().iter().map(|touch| touch.target));
                airborne += u64::from(step.ground.is_none());
                landing = step.landing.into_iter().chain(landing).reduce(f64::max);
                Some((step.ground, step.stuck))
            })
        });
        self.walkers.insert(number, walker);
        let (ground, stuck) = last.unwrap_or_default();
        let answer = [
            ("at", point(walker.feet())),
            ("grounded", json!(walker.is_grounded())),
            ("airborne_ticks", json!(airborne)),
            ("ground", ground.map_or(Value::Null, asking::target)),
            ("touched", touched.into_iter().map(asking::target).collect()),
            ("landing", json!(landing.map(|speed| tidy(speed, 1e9)))),
            ("crouching", json!(walker.is_crouching())),
            ("stuck", json!(stuck)),
        ];
        Ok(answer.into_iter().chain(trace.then(|| ("path", path.into()))).collect())
    }

    pub(super) fn trapped_by(&mut self, fields: &mut Fields) -> Result<Answer> {
        let ((_, walker), piece) = (self.find_walker(fields)?, building::piece_at_site(fields)?);
        fields.finish()?;
        match self.world.check(&Command::Place(piece)) {
            Err(refusal @ (Refusal::Invalid(_) | Refusal::TooLarge(_))) => Err(refusal),
            _ => Ok(vec![("trapped", json!(walker.trapped_by(&self.world, &piece)))]),
        }
    }
}
