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
    weak_asset::WeakAsset,
};

/// On the entity that holds a wall's model.
#[derive(Component)]
#[require(OwnCutOuts)]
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
pub(super) struct OwnCutOuts(HashMap<AssetId<StandardMaterial>, Option<Handle<CutOutMaterial>>>);

/// The material that a mesh had before it was given the cut-out.
#[derive(Component)]
pub(super) struct OriginalMaterial(Handle<StandardMaterial>);

/// Entities that have been given a standard material since the last frame. A scene's meshes come some time after its root.
#[derive(Resource, Default)]
pub(super) struct NewMaterials(Vec<Entity>);

pub(super) fn note_new_material(
    inserted: On<Insert, MeshMaterial3d<StandardMaterial>>,
    mut new_materials: ResMut<NewMaterials>,
) {
    new_materials.0.push(inserted.entity);
}

#[derive(SystemParam)]
pub(super) struct CutOutMaterials<'w, 's> {
    standard: Res<'w, Assets<StandardMaterial>>,
    cut_outs: ResMut<'w, Assets<CutOutMaterial>>,
    /// Walls without holes share these, so that they are drawn together, and with the shader that a first cut will need.
    whole: Local<'s, HashMap<AssetId<StandardMaterial>, WeakAsset<CutOutMaterial>>>,
}

impl CutOutMaterials<'_, '_> {
    /// `None` while the standard material is loading.
    fn get_or_make(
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
pub(super) struct WallEvents<'w, 's> {
    new_materials: ResMut<'w, NewMaterials>,
    materials: MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
    changed: Query<'w, 's, Entity, (With<CutWall>, Or<(Changed<CutWall>, Changed<GlobalTransform>)>)>,
    parents: Query<'w, 's, &'static ChildOf>,
}

pub(super) fn apply_cut_outs(
    mut commands: Commands,
    mut events: WallEvents,
    mut materials: CutOutMaterials,
    mut walls: Query<(Entity, &CutWall, &mut OwnCutOuts)>,
    meshes: Query<(Entity, AnyOf<(&MeshMaterial3d<StandardMaterial>, &OriginalMaterial)>)>,
    children: Query<&Children>,
    transforms: TransformHelper,
) {
    let mut stale: EntityHashSet = events.changed.iter().collect();
    for entity in events.new_materials.0.drain(..) {
        stale.extend(events.parents.iter_ancestors(entity).find(|&ancestor| walls.contains(ancestor)));
    }
    let renewed = events.materials.read().filter_map(|event| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    });
    let renewed: HashSet<_> = renewed.collect();
    if !renewed.is_empty() {
        materials.whole.retain(|base, shared| shared.is_used() && !renewed.contains(base));
        let users = walls.iter().filter(|(_, _, own)| own.0.keys().any(|base| renewed.contains(base)));
        stale.extend(users.map(|(entity, ..)| entity));
    }

    for entity in stale {
        let Ok((_, wall, mut own)) = walls.get_mut(entity) else { continue };
        let Ok(global) = transforms.compute_global_transform(entity) else { continue };
        let cut_out =
            CutOut { wall_from_world: wall.wall_from_model * global.affine().inverse(), edges: wall.edges.clone() };
        for (mesh, (standard, original)) in meshes.iter_many(children.iter_descendants(entity)) {
            let Some(base) = standard.map(|it| &it.0).or(original.map(|it| &it.0)) else { continue };
            if let Some(material) = materials.get_or_make(base.id(), &cut_out, own.0.entry(base.id()).or_default()) {
                let replacement = (MeshMaterial3d(material), OriginalMaterial(base.clone()));
                commands.entity(mesh).try_remove::<MeshMaterial3d<StandardMaterial>>().try_insert(replacement);
            }
        }
    }
}
