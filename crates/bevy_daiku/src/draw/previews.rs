//! Draws the tools' previews.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    light::{NotShadowCaster, NotShadowReceiver},
    mesh::PrimitiveTopology,
    prelude::*,
};

use super::viewer::Viewer;
use crate::{Preview, ToBevy, ToDaiku};

/// How opaque a preview is where something hides it, as a share of what it is elsewhere.
const FAINT: f32 = 0.28;
/// A depth bias that puts a mesh in front of all that is not at the lens. Much more would overflow.
const IN_FRONT: f32 = (1 << 28) as f32;
/// How far the eye moves, in metres, before lines are given their widths again.
const STRAY: f32 = 0.5;

/// For what is in plain sight, and for what is behind something.
#[derive(Resource)]
pub(super) struct PreviewPaints([Handle<StandardMaterial>; 2]);

impl FromWorld for PreviewPaints {
    fn from_world(world: &mut World) -> Self {
        Self([(1.0, 0.0), (FAINT, IN_FRONT)].map(|(alpha, depth_bias)| {
            world.resource_mut::<Assets<StandardMaterial>>().add(StandardMaterial {
                base_color: Color::WHITE.with_alpha(alpha),
                alpha_mode: AlphaMode::Blend,
                unlit: true,
                fog_enabled: false,
                depth_bias,
                ..default()
            })
        }))
    }
}

/// The meshes of a [`Preview`]. They go with it, and are not its children, as they do not move with it.
#[derive(Component)]
#[relationship_target(relationship = MeshOfPreview, linked_spawn)]
pub(super) struct PreviewMeshes(Vec<Entity>);

#[derive(Component)]
#[relationship(relationship_target = PreviewMeshes)]
pub(super) struct MeshOfPreview(Entity);

pub(super) fn clear(removed: On<Remove, Preview>, mut commands: Commands, drawn: Query<&PreviewMeshes>) {
    for &entity in drawn.get(removed.entity).iter().flat_map(|drawn| &drawn.0) {
        commands.entity(entity).try_despawn();
    }
}

pub(super) fn draw(
    mut commands: Commands,
    previews: Query<(Entity, Ref<Preview>, Option<&PreviewMeshes>)>,
    origins: Query<&Transform, With<MeshOfPreview>>,
    viewer: Viewer,
    paints: Res<PreviewPaints>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for (entity, preview, drawn) in &previews {
        let (eye, old) = (viewer.eye(), drawn.map_or(&[][..], |drawn| &drawn.0));
        let has_strayed = origins.iter_many(old).any(|origin| origin.translation.distance(eye) > STRAY);
        if !preview.is_changed() && !has_strayed {
            continue;
        }
        let triangles = if preview.is_hidden { default() } else { preview.mesh(eye.to_daiku()) };
        let count = if triangles.positions.is_empty() { 0 } else { 2 - usize::from(preview.is_occluded) };
        old.iter().skip(count).for_each(|&spare| commands.entity(spare).despawn());
        if count == 0 {
            continue;
        }

        let colors =
            triangles.colors.iter().map(|&color| LinearRgba::from(Srgba::from_f32_array(color)).to_f32_array());
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors.collect::<Vec<_>>())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, triangles.positions);
        let placed = (Mesh3d(meshes.add(mesh)), Transform::from_translation(triangles.origin.to_bevy()));
        for (index, paint) in paints.0.iter().enumerate().take(count) {
            let fixed = (MeshOfPreview(entity), MeshMaterial3d(paint.clone()), NotShadowCaster, NotShadowReceiver);
            match old.get(index) {
                Some(&kept) => _ = commands.entity(kept).insert(placed.clone()),
                None => _ = commands.spawn((placed.clone(), fixed, NoFrustumCulling)),
            }
        }
    }
}
