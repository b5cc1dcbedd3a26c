//! The ops for plots and scenery.

use serde_json::json;

use super::fields::Fields;
use super::ops::Position;
use super::values::{Heights, NANOMETRES, point, tidy};
use super::{Answer, Runner};
use crate::refusal::{in_range, require};
use crate::{Command, ImportOptions, Plot, PlotId, Pose, Refusal, Result, Scenery, SceneryId, Vec3};

pub(super) fn pose(fields: &mut Fields, default: Pose) -> Result<Pose> {
    let at = fields.or("at", default.position)?;
    let turn = fields.optional("turn")?;
    let unturned = if turn.is_some() { Pose::IDENTITY } else { default };
    Ok(Pose::new(at, fields.or("rotation", unturned.rotation)?).turned(turn.unwrap_or(0.0)))
}

impl Runner {
    /// The plot that an op names, or `None` for the world's own grid.
    pub(super) fn plot(&self, fields: &mut Fields) -> Result<Option<PlotId>> {
        fields.has("plot").then(|| self.labels.take(fields, "plot").map(PlotId)).transpose()
    }

    pub(super) fn add_plot(&mut self, fields: &mut Fields, position: Position) -> Result<Command> {
        let mut plot = Plot::new(pose(fields, Pose::IDENTITY)?);
        plot.cell = fields.optional("cell")?;
        plot.thickness = fields.optional("thickness")?;
        fields.set("vehicle", &mut plot.vehicle)?;
        fields.set("owner", &mut plot.owner)?;
        self.intents.poses.insert(position.next_id, plot.pose);
        self.label(fields, "plot", position)?;
        Ok(Command::AddPlot(plot))
    }

    pub(super) fn move_plot(&mut self, fields: &mut Fields) -> Result<Command> {
        let plot = PlotId(self.labels.take(fields, "plot")?);
        let now = self.world.plot(plot).map(|plot| plot.pose);
        Ok(Command::MovePlot { plot, pose: self.moved_pose(fields, plot.0, now)? })
    }

    /// The pose to which a plot or scenery moves. It keeps what the fields do not name.
    fn moved_pose(&mut self, fields: &mut Fields, id: u64, now: Option<Pose>) -> Result<Pose> {
        let pose = pose(fields, self.intents.poses.get(&id).copied().or(now).unwrap_or_default())?;
        if pose.checked().is_ok() {
            self.intents.poses.insert(id, pose);
        }
        Ok(pose)
    }

    pub(super) fn scenery(&mut self, fields: &mut Fields, position: Position) -> Result<Command> {
        let scenery = match fields.one_of(&["triangles", "file", "heights"])? {
            "triangles" => Scenery::from_triangles(fields.take::<Vec<[Vec3; 3]>>("triangles")?)?,
            "file" => {
                let options = ImportOptions::default().with_outside_files(fields.or("outside_files", false)?);
                self.scenery_file(fields, options)?
            }
            _ => {
                let Heights { heights, columns } = fields.take("heights")?;
                Scenery::height_field(&heights, columns, fields.or("spacing", 1.0)?)?
            }
        };
        let scenery = scenery.with_pose(pose(fields, Pose::IDENTITY)?).with_support(fields.or("supports", true)?);
        let mut scenery = scenery.with_carrying(fields.or("carries", false)?);
        if let Some(key) = fields.optional::<String>("key")? {
            scenery = scenery.with_key(key);
        }
        self.intents.poses.insert(position.next_id, scenery.pose);
        self.label(fields, "scenery", position)?;
        Ok(Command::AddScenery(scenery))
    }

    pub(super) fn move_scenery(&mut self, fields: &mut Fields) -> Result<Command> {
        let scenery = SceneryId(self.labels.take(fields, "scenery")?);
        let now = self.world.scenery(scenery).map(|scenery| scenery.pose);
        Ok(Command::MoveScenery { scenery, pose: self.moved_pose(fields, scenery.0, now)? })
    }

    pub(super) fn terrain(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let scenery = SceneryId(self.labels.take(fields, "scenery")?);
        let from: [i32; 2] = fields.take("from")?;
        require!(from.iter().all(|&c| c >= 0), Invalid, "from is a column and a row, counted from 0, not {from:?}");
        let Heights { heights, columns } = fields.take("heights")?;
        Ok(Command::SetHeights { scenery, from: from.map(i32::unsigned_abs), columns: columns as u32, heights })
    }

    pub(super) fn aim_plot(&mut self, fields: &mut Fields) -> Result<Answer> {
        let feet: Vec3 = fields.take("feet")?;
        let eye: Vec3 = fields.take("eye")?;
        let look: Vec3 = fields.take("look")?;
        let plot = Plot { cell: fields.optional("cell")?, ..Plot::default() };
        let pose = self.world.aim_plot(plot, feet, eye, look)?.pose;
        Ok(vec![("at", point(pose.position)), ("turn", json!(tidy(pose.turn(), NANOMETRES)))])
    }

    pub(super) fn plot_at(&mut self, fields: &mut Fields) -> Result<Answer> {
        let at = fields.take::<Vec3>("at")?.checked("at")?;
        let Some(reach) = fields.optional("reach")? else { return Ok(vec![("plot", json!(self.world.plot_at(at)))]) };
        in_range("reach", reach, 0.0, f64::MAX)?;
        Ok(vec![("plot", json!(self.world.plot_near(at, reach)))])
    }

    pub(super) fn describe_plot(&self, id: PlotId) -> Result<Answer> {
        let plot = self.world.plot(id).ok_or_else(|| Refusal::missing("plot", id))?;
        Ok(vec![
            ("at", point(plot.pose.position)),
            ("turn", json!(tidy(plot.pose.turn(), NANOMETRES))),
            ("rotation", json!(plot.pose.rotation)),
            ("cell", json!(plot.cell)),
            ("thickness", json!(plot.thickness)),
            ("vehicle", json!(plot.vehicle)),
            ("owner", json!(plot.owner)),
            ("pieces", self.world.pieces_of(id).map(|(id, _)| id.0).collect()),
        ])
    }
}
