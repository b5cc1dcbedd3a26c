//! Tells the plugin what each material and style looks like.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_daiku::prelude::*;

use super::bake::{AssetMaker, matte};
use super::{models, patterns};
use crate::scenes::style;
use crate::tools::Overlay;

const TIMBER: Color = Color::srgb(0.38, 0.28, 0.22);
const CREAM: Color = Color::srgb(0.96, 0.91, 0.81);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, (dress_pieces, dress_openings));
}

fn dress_pieces(mut maker: AssetMaker, mut looks: ResMut<Looks>) {
    let [planks, stone, metal, shingles, plaster] =
        [patterns::PLANKS, patterns::STONE, patterns::METAL, patterns::SHINGLES, patterns::PLASTER]
            .map(|pattern| maker.bake(&pattern));
    let upright = planks.uv_transform * Affine2::from_angle(std::f32::consts::FRAC_PI_2);
    let door = StandardMaterial { base_color: Color::srgb(0.92, 0.62, 0.58), uv_transform: upright, ..planks.clone() };
    let metal = StandardMaterial { metallic: 0.6, perceptual_roughness: 0.45, reflectance: 0.5, ..metal };
    let cream = StandardMaterial { base_color: CREAM, ..plaster.clone() };
    let [planks, door, stone, metal, shingles, cream, white, timber] =
        [planks, door, stone, metal, shingles, cream, plaster, matte(TIMBER)].map(|it| maker.materials.add(it));

    looks.set_material(MaterialId::WOOD, Finish::all(planks.clone()));
    looks.set_material(MaterialId::STONE, Finish::all(stone));
    looks.set_material(MaterialId::METAL, Finish::all(metal));
    looks.set_piece_finish(style::PLASTER, Finish::all(cream));
    looks.set_piece_finish(style::BEAM, Finish::all(timber.clone()));
    looks.set_piece_finish(style::SHINGLES, Finish::all(timber.clone()).with_front(shingles).with_back(planks));
    looks.set_piece_finish(style::GALLERY, Finish::all(white));
    looks.set_door(style::PLAIN, door);

    let parts = models::half_timbered_wall().map(|mesh| Mesh3d(maker.meshes.add(mesh)));
    let paints = [timber, maker.matte(CREAM.darker(0.12))].map(MeshMaterial3d);
    let wall = Model::new(move |entity| {
        for part in parts.clone().into_iter().zip(paints.clone()) {
            entity.with_child(part);
        }
    });
    looks.set_wall_model(style::HALF_TIMBERED, wall.sized(models::WALL));

    let [allowed, refused] = [Overlay::ALLOWED, Overlay::REFUSED].map(|color| {
        let glow = color.to_linear() * 0.35;

        let ghost = StandardMaterial { emissive: glow, ..matte(color.with_alpha(0.4)) };
        maker.materials.add(StandardMaterial { alpha_mode: AlphaMode::Blend, ..ghost })
    });
    looks.set_ghost(allowed, refused);
}

fn dress_openings(mut maker: AssetMaker, mut looks: ResMut<Looks>) {
    let glass = StandardMaterial {
        base_color: Color::srgba(0.45, 0.72, 0.9, 0.14),
        alpha_mode: AlphaMode::Blend,
        perceptual_roughness: 0.08,
        reflectance: 1.0,
        ..default()
    };
    looks.set_glass(style::PLAIN, maker.materials.add(glass));
    looks.set_frame(style::PLAIN, maker.matte(Color::srgb(0.24, 0.45, 0.46)));

    let (canvas, gilt) = (maker.meshes.add(Cuboid::new(1.0, 1.0, 0.03)), maker.matte(Color::srgb(0.72, 0.55, 0.22)));
    for (style, pattern) in style::PAINTINGS.zip(&patterns::PAINTINGS) {
        let paint = StandardMaterial { normal_map_texture: None, ..maker.bake(pattern) };
        looks.set_glass(style, Model::mesh(canvas.clone(), maker.materials.add(paint)).sized(Vec2::ONE));
        looks.set_frame(style, gilt.clone());
    }
}
