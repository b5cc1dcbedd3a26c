//! Draws ghosts.

use bevy::{
    light::{NotShadowCaster, NotShadowReceiver},
    prelude::*,
};

use super::{looks::Looks, paint::Paint, triangles::TriangleList};
use crate::{Building, Ghost, ToBevy, building::BuildingLookup};

/// How far a ghost's faces stand out, in metres. Less flickers against a piece in the same slot; more shows gaps at its edges.
const PROUD: f32 = 0.01;

/// The ghost as it is drawn, so that writing the same one every frame costs nothing.
#[derive(Component)]
pub(super) struct DrawnGhost(Ghost, Paint);

pub(super) fn clear(removed: On<Remove, Ghost>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(Mesh3d, DrawnGhost)>();
}

pub(super) fn draw(
    mut commands: Commands,
    looks: Res<Looks>,
    mut meshes: ResMut<Assets<Mesh>>,
    ghosts: Query<(Entity, Ref<Ghost>, Option<&DrawnGhost>)>,
    buildings: Query<Ref<Building>>,
    lookup: BuildingLookup,
) {
    for (entity, ghost, drawn) in &ghosts {
        let Some(building) = lookup.of(&[entity]).and_then(|home| buildings.get(home).ok()) else {
            if drawn.is_some() {
                commands.entity(entity).remove::<(Mesh3d, DrawnGhost)>();
            }
            continue;
        };
        let current = drawn.is_some_and(|drawn| !ghost.is_changed() || drawn.0 == *ghost);
        if current && !looks.is_changed() && !building.is_changed() {
            continue;
        }

        let (mut merged, mut origin) = (TriangleList::default(), None);
        for geometry in ghost.pieces.iter().filter_map(|piece| building.preview(piece).ok()) {
            let (pose, mesh) = (geometry.pose(), geometry.mesh());
            let offset = pose.position - *origin.get_or_insert(pose.position);
            merged.append(
                &TriangleList::new(&mesh, &mesh.indices),
                pose.to_bevy().rotation,
                offset.to_bevy(),
                Vec2::ZERO,
            );
        }
        merged.positions.iter_mut().zip(&merged.normals).for_each(|(position, normal)| *position += normal * PROUD);

        let mut entity = commands.entity(entity);
        let paint = &looks.ghost[usize::from(ghost.refused)];
        if let Some(DrawnGhost(_, old)) = drawn.filter(|drawn| drawn.1 != *paint) {
            old.take_off(&mut entity);
        }
        paint.put_on(entity.insert((
            DrawnGhost(Ghost::clone(&ghost), paint.clone()),
            NotShadowCaster,
            NotShadowReceiver,
        )));
        match origin {
            Some(origin) => {
                entity.insert((Mesh3d(meshes.add(merged.into_mesh())), Transform::from_translation(origin.to_bevy())))
            }
            None => entity.remove::<Mesh3d>(),
        };
    }
}
