//! The ops for props, blasts and policies.

use std::sync::Arc;

use serde_json::json;

use super::fields::Fields;
use super::ops::Position;
use super::sites::pose;
use super::spelling::excerpt;
use super::values;
use super::{Answer, Runner};
use crate::refusal::{at_most, in_range, require};
use crate::{
    Blast, Claims, Command, Door, ImportOptions, Kind, Piece, PieceId, Pose, Prices, Prop, Refusal, Result, Site,
    Socket, Vec3, limits,
};

fn with_part(prop: Prop, mut part: Fields) -> Result<Prop> {
    part.allow("a part", &["box", "hull"])?;
    let prop = if part.one_of(&["box", "hull"])? == "box" {
        let mut fields = Fields::of_object(part.take_json("box")?)?;
        fields.allow("a box", &["center", "half"])?;
        prop.with_box(fields.take::<Vec3>("center")?, fields.take::<Vec3>("half")?)
    } else {
        prop.with_hull(part.take::<Vec<Vec3>>("hull")?)
    };
    at_most("parts of a prop", prop.0.parts.len(), limits::PARTS_OF_A_PROP)?;
    part.finish().map(|()| prop)
}

fn with_socket(prop: Prop, mut fields: Fields) -> Result<Prop> {
    fields.allow("a socket", &["at", "out", "tag", "accepts"])?;
    at_most("sockets of a prop", prop.sockets().len() + 1, limits::SOCKETS_OF_A_PROP)?;
    let socket = Socket::new(fields.take::<Vec3>("at")?, fields.take::<Vec3>("out")?);
    let socket = socket.with_tag(fields.or("tag", String::new())?);
    Ok(prop.with_socket(fields.or::<Vec<String>>("accepts", Vec::new())?.into_iter().fold(socket, Socket::accepting)))
}

impl Runner {
    pub(super) fn define(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let mut prop = Prop::new(fields.take::<String>("name")?);
        prop = if fields.one_of(&["parts", "file"])? == "parts" {
            fields.take_objects("parts")?.try_fold(prop, with_part).map_err(|refusal| refusal.within("parts"))?
        } else {
            let model = self.scenery_file(fields, ImportOptions::default())?;
            prop.with_mesh(model.vertices(), model.triangles())?
        };
        if fields.has("sockets") {
            prop = fields.take_objects("sockets")?.try_fold(prop, with_socket).map_err(|it| it.within("sockets"))?;
        }
        let prop = prop.with_bearing(fields.or("bears", true)?).with_crossing(fields.or("crosses", false)?);
        if prop.check().is_ok() {
            self.intents.props.insert(prop.name().into(), prop.clone());
        }
        Ok(Command::Define(prop))
    }

    fn prop(&self, fields: &mut Fields) -> Result<&Prop> {
        let name: String = fields.take("prop")?;
        let unknown = || Refusal::NotFound(format!("no prop is named {:?}: define it first", excerpt(&name)));
        self.intents.props.get(&name).or(self.world.prop(&name)).ok_or_else(unknown)
    }

    pub(super) fn prop_piece(&self, fields: &mut Fields) -> Result<Piece> {
        require!(fields.has("at"), Invalid, "the field at is missing");
        let site = self.prop(fields)?.site(pose(fields, Pose::IDENTITY)?);
        Ok(Piece::new(Site::Prop(site.with_mirror(fields.or("mirror", false)?))))
    }

    /// The site of a prop that stands, with what the fields change of it. It is `None` for any other piece.
    pub(super) fn moved_prop(&mut self, id: PieceId, fields: &mut Fields) -> Result<Option<Site>> {
        let standing = || self.world.piece(id)?.site.prop().copied();
        let Some(old) = self.intents.sites.get(&id.0).copied().or_else(standing) else { return Ok(None) };
        let kind = fields.or("kind", Kind::Prop)?;
        require!(kind == Kind::Prop, Invalid, "piece {id} is of the kind prop, and cannot become {}", kind.name());
        let pose = pose(fields, old.pose())?;
        let site = if fields.has("prop") { self.prop(fields)?.site(pose) } else { old.with_pose(pose) };
        let site = site.with_mirror(fields.or("mirror", old.is_mirrored())?);
        if pose.checked().is_ok() {
            self.intents.sites.insert(id.0, site);
        }
        Ok(Some(Site::Prop(site)))
    }

    pub(super) fn snap(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (eye, look): (Vec3, Vec3) = (fields.take("eye")?, fields.take("look")?);
        let piece = self.world.snap(self.prop(fields)?, eye, look, fields.or("turn", 0.0)?)?;
        let refusal = self.world.check(&Command::Place(piece)).err().map(|refusal| refusal.code());
        Ok(vec![("target", values::site(&piece, None, &self.world)), ("refusal", json!(refusal))])
    }

    pub(super) fn blast(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let blast = Blast::new(fields.take::<Vec3>("at")?, fields.take("radius")?, fields.take("damage")?);
        Ok(Command::Blast(blast.with_carving(fields.or("carve", false)?)))
    }

    /// Replaces the policy. Nobody then has any stock.
    pub(super) fn set_policy(&mut self, fields: &mut Fields) -> Result<Answer> {
        self.require_own_world("a policy")?;
        let claims = fields.or("claims", true)?.then(|| self.claims(fields)).transpose()?;
        let refund = fields.or("refund", 0.0)?;
        in_range("refund", refund, 0.0, 1.0)?;
        let prices = fields.optional("price")?.map(|price| Prices::new(price).with_refund(refund));
        fields.finish()?;
        self.policy = (claims, prices).into();
        Ok(Vec::new())
    }

    fn claims(&self, fields: &mut Fields) -> Result<Claims> {
        let mut claims = Claims::default();
        for (players, team) in fields.or::<Vec<Vec<u64>>>("teams", Vec::new())?.into_iter().zip(0..) {
            claims.teams.extend(players.into_iter().map(|player| (player, team)));
        }
        fields.set("clearance", &mut claims.clearance)?;
        fields.set("doorway", &mut claims.doorway)?;
        fields.set("may_bring_down", &mut claims.may_bring_down)?;
        Ok(claims)
    }

    pub(super) fn lock(&mut self, fields: &mut Fields) -> Result<Answer> {
        let door = self.named_door(fields)?;
        let is_locked = fields.or("locked", true)?;
        fields.finish()?;
        let exists = match door {
            Door::Opening(id) => self.world.opening(id).is_some(),
            Door::Piece(id) => self.world.piece(id).is_some(),
        };
        require!(exists, NotFound, "there is no such door");
        let no_claims = || Refusal::Invalid("only a policy with claims has locks".into());
        let locked = &mut Arc::make_mut(&mut self.policy).0.as_mut().ok_or_else(no_claims)?.locked;
        if is_locked {
            locked.insert(door)
        } else {
            locked.remove(&door)
        };
        Ok(Vec::new())
    }

    pub(super) fn give(&mut self, fields: &mut Fields) -> Result<Answer> {
        let material = self.material(&fields.take::<String>("material")?)?;
        let (player, amount): (u64, i32) = (fields.take("player")?, fields.or("amount", 0)?);
        let no_prices = || Refusal::Invalid("only a policy with a price has stocks".into());
        let prices = Arc::make_mut(&mut self.policy).1.as_mut().ok_or_else(no_prices)?;
        prices.give(player, material, amount.into());
        Ok(vec![("stock", json!(prices.stock(player, material)))])
    }
}
