//! Puts the cut-out material on the meshes of wall models, whenever they turn up.

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemParam},
    math::Affine3A,
    platform::collections::{HashMap, HashSet},
    prelude::*,
    transform::helper::TransformHelper,
};

use super::{
    cut_out::{CutOut, CutOutMaterial, Edges},
    shared::Shared,
};

/// On the entity that holds a wall's model.
#[derive(Component)]
#[require(Bases)]
pub(super) struct CutWall {
    edges: Edges,
    wall_from_model: Affine3A,
}

impl CutWall {
    pub(super) fn new(holes: &[Vec<[f32; 2]>], model: Transform) -> Self {
        Self { edges: Edges::new(holes), wall_from_model: model.compute_affine() }
    }
}

/// The standard materials of a wall's meshes, each with the cut-out that is the wall's alone, if it has needed one.
#[derive(Component, Default)]
pub(super) struct Bases(HashMap<AssetId<StandardMaterial>, Option<Handle<CutOutMaterial>>>);

/// The material that a mesh had before it was given the cut-out.
#[derive(Component)]
pub(super) struct Original(Handle<StandardMaterial>);

/// Entities that have been given a standard material since the last frame. A scene's meshes come some time after its root.
#[derive(Resource, Default)]
pub(super) struct Newcomers(Vec<Entity>);

pub(super) fn notice(inserted: On<Insert, MeshMaterial3d<StandardMaterial>>, mut newcomers: ResMut<Newcomers>) {
    newcomers.0.push(inserted.entity);
}

#[derive(SystemParam)]
pub(super) struct Wardrobe<'w, 's> {
    standard: Res<'w, Assets<StandardMaterial>>,
    cut_outs: ResMut<'w, Assets<CutOutMaterial>>,
    /// Walls without holes share these, so that they are drawn together, and with the shader that a first cut will need.
    whole: Local<'s, HashMap<AssetId<StandardMaterial>, Shared<CutOutMaterial>>>,
}

impl Wardrobe<'_, '_> {
    /// `None` while the standard material is loading.
    fn fit(
        &mut self,
        base: AssetId<StandardMaterial>,
        cut_out: &CutOut,
        own: &mut Option<Handle<CutOutMaterial>>,
    ) -> Option<Handle<CutOutMaterial>> {
        let material = cut_out.clone().over(self.standard.get(base)?);
        if cut_out.edges.is_empty() {
            *own = None;
            return Some(self.whole.entry(base).or_default().get_or_add(&mut self.cut_outs, || material));
        }
        let handle = own.get_or_insert_with(|| self.cut_outs.reserve_handle());
        self.cut_outs.insert(&*handle, material).ok()?;
        Some(handle.clone())
    }
}

#[derive(SystemParam)]
pub(super) struct Triggers<'w, 's> {
    newcomers: ResMut<'w, Newcomers>,
    materials: MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
    changed: Query<'w, 's, Entity, (With<CutWall>, Or<(Changed<CutWall>, Changed<GlobalTransform>)>)>,
    parents: Query<'w, 's, &'static ChildOf>,
}

pub(super) fn dress(
    mut commands: Commands,
    mut triggers: Triggers,
    mut wardrobe: Wardrobe,
    mut walls: Query<(Entity, &CutWall, &mut Bases)>,
    meshes: Query<(Entity, AnyOf<(&MeshMaterial3d<StandardMaterial>, &Original)>)>,
    children: Query<&Children>,
    transforms: TransformHelper,
) {
    let mut stale: EntityHashSet = triggers.changed.iter().collect();
    for newcomer in triggers.newcomers.0.drain(..) {
        stale.extend(triggers.parents.iter_ancestors(newcomer).find(|&ancestor| walls.contains(ancestor)));
    }
    let renewed = triggers.materials.read().filter_map(|event| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    });
    let renewed: HashSet<_> = renewed.collect();
    if !renewed.is_empty() {
        wardrobe.whole.retain(|base, shared| shared.is_used() && !renewed.contains(base));
        let users = walls.iter().filter(|(_, _, bases)| bases.0.keys().any(|base| renewed.contains(base)));
        stale.extend(users.map(|(entity, ..)| entity));
    }

    for entity in stale {
        let (Ok((_, wall, mut bases)), Ok(placed)) =
            (walls.get_mut(entity), transforms.compute_global_transform(entity))
        else {
            continue;
        };
        let cut_out =
            CutOut { wall_from_world: wall.wall_from_model * placed.affine().inverse(), edges: wall.edges.clone() };
        for (mesh, (standard, original)) in meshes.iter_many(children.iter_descendants(entity)) {
            let Some(base) = standard.map(|it| &it.0).or(original.map(|it| &it.0)) else { continue };
            if let Some(fitted) = wardrobe.fit(base.id(), &cut_out, bases.0.entry(base.id()).or_default()) {
                let dressed = (MeshMaterial3d(fitted), Original(base.clone()));
                commands.entity(mesh).try_remove::<MeshMaterial3d<StandardMaterial>>().try_insert(dressed);
            }
        }
    }
}
