//! The parts of a piece that are entities of their own: doors, and the game's models.

use std::mem::discriminant;

use bevy::{math::DVec2, prelude::*};
use daiku::OpeningId;
use daiku_tools::Mount;

use super::{
    cut_walls::CutWall,
    doors::{DoorLeaf, HingeLine, Swinging},
    looks::Model,
    paint::Paint,
};
use crate::ToBevy;

#[derive(PartialEq)]
pub(super) enum Content {
    Mesh(Handle<Mesh>, Paint),
    Model(Model),
}

#[derive(PartialEq)]
pub(super) enum Role {
    Fixed,
    Door(HingeLine),
    /// A wall's model, with the outlines to cut out of it.
    Wall(Vec<Vec<[f32; 2]>>),
}

pub(super) struct Fitting {
    pub(super) content: Content,
    /// Where it sits in the piece's space; for a door, when shut.
    pub(super) at: Transform,
    /// The opening whose one model this is.
    pub(super) opening: Option<OpeningId>,
    pub(super) role: Role,
}

impl Fitting {
    /// A model, stretched to fill its mount.
    pub(super) fn mounted(model: &Model, mount: Mount, opening: Option<OpeningId>, role: Role) -> Self {
        let at = mount.pose.to_bevy().with_scale(model.scale_for(DVec2::from(mount.size).as_vec2()));
        Self { content: Content::Model(model.clone()), at, opening, role }
    }

    /// Whether the entity of one can serve for the other. Keeping it lets a door swing, and spares a scene from being
    /// spawned again, which takes a frame.
    fn is_like(&self, other: &Self) -> bool {
        self.content == other.content
            && self.opening == other.opening
            && discriminant(&self.role) == discriminant(&other.role)
    }
}

/// Makes the children of `parent`, which stands at `origin` in the piece's space, go from `old` to `new`.
pub(super) fn refit(
    commands: &mut Commands,
    parent: Entity,
    origin: Vec3,
    mut old: Vec<(Fitting, Entity)>,
    new: Vec<Fitting>,
) -> Vec<(Fitting, Entity)> {
    let mut fitted = Vec::with_capacity(new.len());
    for fitting in new {
        let Some(index) = old.iter().position(|(old, _)| old.is_like(&fitting)) else {
            let entity = spawn(commands, parent, &fitting.content);
            configure(&mut commands.entity(entity), &fitting, origin);
            fitted.push((fitting, entity));
            continue;
        };
        let (kept, entity) = old.remove(index);
        if kept.at != fitting.at || kept.role != fitting.role {
            configure(&mut commands.entity(entity), &fitting, origin);
        }
        fitted.push((fitting, entity));
    }
    for (_, entity) in old {
        commands.entity(entity).try_despawn();
    }
    fitted
}

/// Gives a fitting's entity its transform, and the components of its role.
fn configure(entity: &mut EntityCommands, fitting: &Fitting, origin: Vec3) {
    let at = fitting.at.with_translation(fitting.at.translation - origin);
    match &fitting.role {
        Role::Fixed => entity.try_insert(at),
        Role::Wall(holes) => entity.try_insert((at, CutWall::new(holes, fitting.at))),
        Role::Door(hinge) => {
            let door = DoorLeaf { shut: at, hinge: HingeLine { pivot: hinge.pivot - origin, ..*hinge } };
            entity.try_insert((door, Swinging)).try_insert_if_new(door.at_rest())
        }
    };
}

fn spawn(commands: &mut Commands, parent: Entity, content: &Content) -> Entity {
    let entity = commands.spawn((Transform::default(), Visibility::default(), ChildOf(parent))).id();
    match content {
        Content::Mesh(mesh, paint) => paint.put_on(commands.entity(entity).insert(Mesh3d(mesh.clone()))),
        Content::Model(model) => model.spawn(commands, entity),
    }
    entity
}
