//! Sky, sun, shadows and haze.

use bevy::anti_alias::smaa::Smaa;
use bevy::asset::RenderAssetUsages;
use bevy::camera::ShadowLodOrigin;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, Skybox};
use bevy::pbr::ScreenSpaceAmbientOcclusion;
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};

use bevy::render::view::{ColorGrading, ColorGradingGlobal};

use super::bake::{AssetMaker, pixel};
use crate::options::Quality;
use crate::scenes::noise::{layered, smooth};

/// Toward the sun: late in the afternoon, over the left shoulder of someone who faces the house.
const SUN: Vec3 = Vec3::new(-0.62, 0.42, 0.66);
const ZENITH: Vec3 = Vec3::new(0.27, 0.52, 0.88);
const HAZE: Vec3 = Vec3::new(0.82, 0.87, 0.92);
/// The brightness at which the default camera shows a texture's own colours.
const AS_PAINTED: f32 = 1000.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_from_array(HAZE.into())))
        .insert_resource(DirectionalLightShadowMap { size: 2048 })
        .add_systems(Startup, light_the_world);
}

/// How bright the light of the whole sky is, outdoors.
#[derive(Resource)]
pub struct Daylight(pub f32);

fn light_the_world(mut commands: Commands, camera: Single<Entity, With<Camera3d>>, mut maker: AssetMaker) {
    let high = *maker.quality == Quality::High;
    commands.spawn((
        DirectionalLight {
            color: Color::srgb(1.0, 0.9, 0.74),
            illuminance: 4300.0,
            shadow_maps_enabled: high,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 3,
            first_cascade_far_bound: 14.0,
            maximum_distance: 130.0,
            ..default()
        }
        .build(),
        Transform::default().looking_to(-SUN, Vec3::Y),
    ));
    let sky = maker.images.add(cube(if high { 512 } else { 96 }, sky));
    let mut camera = commands.entity(*camera);
    camera.insert((
        Projection::from(PerspectiveProjection { fov: 55.0_f32.to_radians(), near: 0.08, far: 3000.0, ..default() }),
        Tonemapping::KhronosPbrNeutral,
        ColorGrading { global: ColorGradingGlobal { post_saturation: 0.9, ..default() }, ..default() },
        ShadowLodOrigin,
        // Ambient occlusion cannot be had with it.
        Msaa::Off,
        Skybox { image: Some(sky), brightness: AS_PAINTED, ..default() },
        DistanceFog {
            color: Color::srgb_from_array(HAZE.into()),
            falloff: FogFalloff::Exponential { density: 0.0012 },
            ..default()
        },
    ));
    if high {
        let (diffuse_map, specular_map) = (maker.images.add(cube(8, shade)), maker.images.add(cube(64, reflection)));
        let occlusion = ScreenSpaceAmbientOcclusion { constant_object_thickness: 1.0, ..default() };
        camera.insert((EnvironmentMapLight { diffuse_map, specular_map, ..default() }, occlusion, Smaa::default()));
    }
    commands.insert_resource(GlobalAmbientLight { brightness: 0.0, ..default() });
    commands.insert_resource(Daylight(if high { 1000.0 } else { 650.0 }));
}

fn clear_sky(toward: Vec3) -> Vec3 {
    HAZE.lerp(ZENITH, 1.0 - (1.0 - toward.y.max(0.0)).powf(3.2))
}

fn sky(toward: Vec3) -> Vec3 {
    let sunward = toward.dot(SUN.normalize()).max(0.0);
    let glare = 0.45 * sunward.powi(48) + smooth(0.9988, 0.9995, sunward);
    let clear = clear_sky(toward).lerp(vec3(1.0, 0.98, 0.9), glare.min(1.0));
    if toward.y <= 0.0 {
        return clear;
    }
    let overhead = toward.xz() / (toward.y + 0.22) / 12.0;
    let cloud = layered(overhead, [14, 14], 5);
    let white = Vec3::ONE.lerp(vec3(0.82, 0.86, 0.93), smooth(0.6, 0.8, cloud));
    clear.lerp(white, smooth(0.54, 0.68, cloud) * smooth(0.02, 0.2, toward.y) * 0.92)
}

/// The light on a face that the sun does not reach: cool from above, warm from the ground, and more on the sun's side.
fn shade(facing: Vec3) -> Vec3 {
    let light = vec3(0.76, 0.73, 0.68).lerp(vec3(0.80, 0.87, 0.98), facing.y * 0.5 + 0.5);
    light * (0.94 + 0.07 * facing.z - 0.05 * facing.x)
}

/// The sky is drawn down past the horizon, so that upright glass shows some from above too.
fn reflection(toward: Vec3) -> Vec3 {
    let raised = (toward + Vec3::Y * 0.5).normalize();
    vec3(0.50, 0.54, 0.42).lerp(sky(raised), smooth(-0.6, -0.3, toward.y))
}

/// A cube map of the colour in each direction.
fn cube(side: u32, color: fn(Vec3) -> Vec3) -> Image {
    let texel = |index: u32| {
        let [u, v] = [index % side, index / side % side].map(|n| (n as f32 + 0.5) / side as f32 * 2.0 - 1.0);
        let faces = [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
        // Cube maps are left-handed.
        let [x, y, z] = faces[(index / side / side) as usize];
        pixel(color(vec3(x, y, -z).normalize()))
    };
    let size = Extent3d { width: side, height: side, depth_or_array_layers: 6 };
    let (bytes, format) = ((0..6 * side * side).flat_map(texel).collect(), TextureFormat::Rgba8UnormSrgb);
    let view = TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() };
    let image = Image::new(size, TextureDimension::D2, bytes, format, RenderAssetUsages::RENDER_WORLD);
    Image { texture_view_descriptor: Some(view), ..image }
}
