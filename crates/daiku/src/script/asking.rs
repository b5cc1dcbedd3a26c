//! The ops that ask about the world, and change nothing.

use serde_json::{Value, json};

use super::fields::{Fields, same_word, unknown};
use super::values::{self, FromJson, Word, point, tidy};
use super::{Answer, Runner};
use crate::refusal::{in_range, require};
use crate::{
    Capsule, Collider, Command, Edit, Filter, Geometry, Hit, Part, PieceId, Pose, Query, Refusal, Result, SceneryId,
    Target, Vec3, World, limits,
};

/// What an op's `ignore` lists: whole kinds, and single things.
pub(super) struct Ignored {
    kinds: Filter<'static>,
    things: Vec<Target>,
}

impl Ignored {
    pub fn query<R>(&self, world: &World, ask: impl FnOnce(Query) -> R) -> R {
        ask(world.filtered(self.kinds.keeping(&|target| !self.things.contains(&target))))
    }
}

/// A target as the fields `piece`, `scenery` and `ground`.
pub(super) fn target(target: Target) -> Value {
    let scenery = if let Target::Scenery(id) = target { Some(id) } else { None };
    json!({ "piece": target.piece(), "scenery": scenery, "ground": target == Target::Ground })
}

fn hit(hit: Option<Hit>) -> Answer {
    let describe = |hit: Hit| {
        let mut fields = target(hit.target);
        (fields["distance"], fields["point"], fields["normal"]) =
            (json!(tidy(hit.distance, 1e9)), point(hit.point), point(hit.normal));
        (fields["opening"], fields["part"]) = (json!(hit.opening), json!(hit.part.map(Word::word)));
        fields
    };
    vec![("hit", hit.map_or(Value::Null, describe))]
}

/// A point for a query, which may look in from well outside the world's extent.
fn place(fields: &mut Fields, name: &str) -> Result<Vec3> {
    let point: Vec3 = fields.take(name)?;
    in_range(&format!("the distance of {name} from the origin"), point.largest(), 0.0, 1000.0 * limits::EXTENT)
        .map(|()| point)
}

fn radius(fields: &mut Fields, default: Option<f64>) -> Result<f64> {
    let radius = match default {
        Some(default) => fields.or("radius", default)?,
        None => fields.take("radius")?,
    };
    in_range("radius", radius, 0.0, limits::EXTENT).map(|()| radius)
}

fn capsule(fields: &mut Fields) -> Result<Capsule> {
    let from = place(fields, "from")?;
    Ok(Capsule::new(from, if fields.has("to") { place(fields, "to")? } else { from }, radius(fields, None)?))
}

fn course(fields: &mut Fields) -> Result<(Vec3, f64)> {
    let (dir, max): (Vec3, _) = (fields.take("dir")?, fields.or("max", 1000.0)?);
    require!(dir != Vec3::ZERO, Invalid, "dir must not be zero");
    in_range("max", max, 0.0, f64::MAX).map(|()| (dir, max))
}

/// A point that came from single precision.
fn coarse(point: Vec3) -> Vec3 {
    point.map(|c| tidy(c, 1e6))
}

fn collider(collider: &Collider, pose: &Pose) -> Value {
    match collider {
        Collider::Hull(points) => {
            json!({ "hull": points.iter().map(|&p| coarse(pose.transform_point(p))).collect::<Vec<_>>() })
        }
        &Collider::Box { center, half, rotation } => {
            let own = pose.axes().then(&Pose::new(center, rotation.map(f64::from)).axes()).pose();
            let rotation = own.checked().unwrap_or(own).rotation.map(|c| tidy(c, 1e9));
            json!({ "box": { "center": coarse(own.position), "half": coarse(half.into()), "rotation": rotation } })
        }
    }
}

impl Runner {
    pub(super) fn ignored(&self, fields: &mut Fields) -> Result<Ignored> {
        let (mut kinds, mut things) = (Filter::default(), Vec::new());
        for value in fields.or::<Vec<Value>>("ignore", Vec::new())? {
            let Filter { pieces, scenery, ground, glass, doors, .. } = &mut kinds;
            let mut words =
                [("pieces", pieces), ("scenery", scenery), ("ground", ground), ("glass", glass), ("doors", doors)];
            let number = match value.as_str().map(|word| (word, self.labels.get(word))) {
                None => u64::from_json(&value).map_err(|refusal| refusal.within("ignore"))?,
                Some((_, Some(("piece" | "scenery", number)))) => number,
                Some((word, _)) => {
                    let refusal =
                        Refusal::Invalid(unknown("a label or a kind to ignore", word, words.iter().map(|w| w.0)));
                    *words.iter_mut().find(|known| same_word(word, known.0)).ok_or(refusal)?.1 = false;
                    continue;
                }
            };
            things.extend([Target::Piece(PieceId(number)), Target::Scenery(SceneryId(number))]);
        }
        Ok(Ignored { kinds, things })
    }

    pub(super) fn aim(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (kind, [feet, eye, look]) =
            (fields.take("kind")?, ["feet", "eye", "look"].map(|name| fields.take::<Vec3>(name)));
        let site = self.world.aim(kind, feet?, eye?, look?)?;
        let refusal = self.world.check(&Command::Place(site.into())).err();
        Ok(vec![("target", values::site(site)), ("refusal", json!(refusal.map(|refusal| refusal.code())))])
    }

    pub(super) fn ray(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (from, (dir, max)) = (place(fields, "from")?, course(fields)?);
        Ok(hit(self.ignored(fields)?.query(&self.world, |query| query.ray(from, dir, max))))
    }

    pub(super) fn sweep(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (shape, (dir, max)) = (capsule(fields)?, course(fields)?);
        Ok(hit(self.ignored(fields)?.query(&self.world, |query| query.sweep(shape, dir, max))))
    }

    pub(super) fn overlap(&mut self, fields: &mut Fields) -> Result<Answer> {
        let shape = capsule(fields)?;
        let targets = self.ignored(fields)?.query(&self.world, |query| query.overlap(shape));
        Ok(vec![("targets", targets.into_iter().map(target).collect())])
    }

    pub(super) fn boom(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (pivot, eye, radius) = (place(fields, "pivot")?, place(fields, "eye")?, radius(fields, Some(0.2))?);
        Ok(vec![("eye", point(self.ignored(fields)?.query(&self.world, |query| query.boom(pivot, eye, radius))))])
    }

    fn geometry(&self, fields: &mut Fields) -> Result<Geometry> {
        let id = PieceId(self.labels.take(fields, "piece")?);
        self.world.geometry(id).ok_or_else(|| Refusal::missing("piece", id))
    }

    pub(super) fn mesh(&mut self, fields: &mut Fields) -> Result<Answer> {
        let geometry = self.geometry(fields)?;
        let (mesh, pose, offset) = (geometry.mesh(), geometry.pose(), geometry.uv_offset());
        let groups =
            [Part::Front, Part::Back, Part::Rim, Part::Lining].map(|part| (part.word(), mesh.group(part).len() / 3));
        Ok(vec![
            ("positions", mesh.positions.iter().map(|&p| json!(coarse(pose.transform_point(p)))).collect()),
            ("normals", mesh.normals.iter().map(|&n| json!(coarse(pose.transform_vector(n)))).collect()),
            ("uvs", mesh.uvs.iter().map(|uv| json!([0, 1].map(|a| tidy(f64::from(uv[a]) + offset[a], 1e6)))).collect()),
            ("indices", json!(mesh.indices)),
            ("groups", groups.into_iter().collect()),
        ])
    }

    pub(super) fn colliders(&mut self, fields: &mut Fields) -> Result<Answer> {
        let geometry = self.geometry(fields)?;
        Ok(vec![("colliders", geometry.colliders().iter().map(|c| collider(c, &geometry.pose())).collect())])
    }

    pub(super) fn inspect(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (world, settings) = (&self.world, self.world.settings());
        let (mut answer, owner, data, style, facing, door_open) = if fields.one_of(&["piece", "opening"])? == "piece" {
            let id = PieceId(self.labels.take(fields, "piece")?);
            let p = world.piece(id).ok_or_else(|| Refusal::missing("piece", id))?;
            let edit = match p.edit {
                Edit::None => Value::Null,
                Edit::Tiles(tiles) => json!({ "tiles": tiles.iter().collect::<Vec<_>>() }),
                Edit::Raised(corners) => json!({ "raise": corners.iter().collect::<Vec<_>>() }),
                Edit::Flight(flight) => json!({ "flight": flight.word() }),
            };
            let own = vec![
                ("site", values::site(p.site)),
                ("edit", edit),
                ("material", json!(settings.materials[usize::from(p.material.0)].name)),
                ("health", json!(world.health(id))),
                ("openings", json!(world.openings_in(id))),
            ];
            (own, p.owner, p.data, p.style, p.facing, p.door_open)
        } else {
            let id = self.opening(fields)?;
            let o = world.opening(id).ok_or_else(|| Refusal::missing("opening", id))?;
            let own = vec![
                ("at", point(world.opening_pose(id).unwrap_or_default().position)),
                ("outline", json!(o.outline())),
                ("fill", json!(o.fill.word())),
                ("hinge", json!(o.hinge.word())),
                ("health", json!(settings.opening_health - o.damage)),
                ("pieces", json!(world.pieces_cut_by(id))),
            ];
            (own, o.owner, o.data, o.style, o.facing, o.door_open)
        };
        answer.extend([("owner", json!(owner)), ("data", json!(data)), ("style", json!(style))]);
        answer.extend([("facing", json!(facing.word())), ("door_open", json!(door_open))]);
        fields.finish().map(|()| answer)
    }

    pub(super) fn stats(&mut self, _: &mut Fields) -> Result<Answer> {
        let world = &self.world;
        Ok(vec![
            ("pieces", json!(world.piece_count())),
            ("openings", json!(world.opening_count())),
            ("scenery", json!(world.all_scenery().len())),
            ("hash", json!(format!("{:032x}", world.building_hash()))),
        ])
    }

    pub(super) fn digest(&mut self, _: &mut Fields) -> Result<Answer> {
        Ok(vec![("digest", json!(format!("{:032x}", self.world.digest())))])
    }
}
