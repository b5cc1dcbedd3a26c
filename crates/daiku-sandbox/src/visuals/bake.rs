//! Turns a pattern into a material, with its colour and its bumps.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::renderer::RenderAdapterInfo;

use crate::options::Quality;

/// One point of a pattern.
pub struct Texel {
    /// sRGB, from 0 to 1.
    pub color: Vec3,
    /// In metres.
    pub height: f32,
}

/// A picture of the unit square that tiles, with y up the wall.
pub struct Pattern {
    pub paint: fn(Vec2) -> Texel,
    /// The side of the square on a wall.
    pub metres: f32,
    /// The side of its texture, at high quality.
    pub pixels: usize,
}

/// Makes meshes and materials.
#[derive(SystemParam)]
pub struct AssetMaker<'w> {
    pub meshes: ResMut<'w, Assets<Mesh>>,
    pub materials: ResMut<'w, Assets<StandardMaterial>>,
    pub images: ResMut<'w, Assets<Image>>,
    pub quality: Res<'w, Quality>,
    adapter: Option<Res<'w, RenderAdapterInfo>>,
}

impl AssetMaker<'_> {
    /// A dull material of one colour.
    pub fn matte(&mut self, color: Color) -> Handle<StandardMaterial> {
        self.materials.add(matte(color))
    }

    /// A material for meshes whose UVs are in metres.
    pub fn bake(&mut self, pattern: &Pattern) -> StandardMaterial {
        let high = *self.quality == Quality::High;
        let side = if high { pattern.pixels } else { pattern.pixels / 4 };
        let at = |index: usize| (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
        let texels: Vec<Texel> = (0..side * side).map(|index| (pattern.paint)(at(index))).collect();
        let height = |x: usize, y: usize| texels[y % side * side + x % side].height;
        let normal = |index: usize| {
            let (x, y) = (index % side + side, index / side + side);
            let rise = Vec2::new(height(x + 1, y) - height(x - 1, y), height(x, y + 1) - height(x, y - 1));
            (-rise).extend(2.0 * pattern.metres / side as f32).normalize() * 0.5 + 0.5
        };
        // A software renderer takes minutes over one frame with anisotropic filtering.
        let sharp = high && self.adapter.as_ref().is_some_and(|it| format!("{:?}", it.device_type) != "Cpu");
        let colors = texels.iter().map(|texel| texel.color).collect();
        let bumps =
            high.then(|| texture((0..side * side).map(normal).collect(), side, TextureFormat::Rgba8Unorm, sharp));
        StandardMaterial {
            base_color_texture: Some(self.images.add(texture(colors, side, TextureFormat::Rgba8UnormSrgb, sharp))),
            normal_map_texture: bumps.map(|image| self.images.add(image)),
            uv_transform: Affine2::from_scale(Vec2::splat(1.0 / pattern.metres)),
            ..matte(Color::WHITE)
        }
    }
}

pub fn matte(base_color: Color) -> StandardMaterial {
    StandardMaterial { base_color, perceptual_roughness: 0.9, reflectance: 0.2, ..default() }
}

/// An opaque pixel.
pub fn pixel(color: Vec3) -> [u8; 4] {
    let byte = |value: f32| (value * 255.0 + 0.5) as u8;
    [byte(color.x), byte(color.y), byte(color.z), 255]
}

/// A repeating square texture with all its smaller levels, without which distant walls would shimmer.
fn texture(mut level: Vec<Vec3>, mut side: usize, format: TextureFormat, sharp: bool) -> Image {
    let size = Extent3d { width: side as u32, height: side as u32, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count = side.ilog2() + 1;
    let mut bytes = Vec::new();
    while side > 0 {
        level.iter().for_each(|color| bytes.extend(pixel(*color)));
        let half = side / 2;
        let mean =
            |first: usize| (level[first] + level[first + 1] + level[first + side] + level[first + side + 1]) / 4.0;
        level = (0..half * half).map(|index| mean(2 * (index / half * side + index % half))).collect();
        side = half;
    }
    image.data = Some(bytes);
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        anisotropy_clamp: if sharp { 8 } else { 1 },
        ..ImageSamplerDescriptor::linear()
    });
    image
}
