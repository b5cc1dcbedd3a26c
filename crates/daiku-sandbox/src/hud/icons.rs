//! The hotbar's pictures, drawn from polygons.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_daiku::prelude::*;

use crate::tools::InHand;

const SIDE: u32 = 56;
/// Samples to a pixel, each way.
const SAMPLES: u32 = 2;

/// Polygons in a square of 100 with y down, each with its brightness. Later ones cover earlier; 0 rubs out.
fn drawing(held: InHand) -> &'static [(u8, &'static str)] {
    let InHand::Tool(tool) = held else {
        return &[
            (190, "10,16 34,15 56,24 76,44 85,66 84,90 77,67 68,49 51,32 33,23"),
            (140, "10,16 12,14 86,88 84,90"),
            (255, "14,82 76,20 80,24 18,86"),
            (255, "94,6 86,33 67,14"),
            (255, "4,82 16,70 28,72 30,84 18,96 16,84"),
        ];
    };
    match tool {
        Tool::Floor => {
            &[(255, "4,50 50,27 96,50 50,73"), (130, "4,50 50,73 50,82 4,59"), (185, "50,73 96,50 96,59 50,82")]
        }
        Tool::Ramp => &[(255, "4,72 56,10 94,26 42,90"), (150, "42,90 94,26 94,66")],
        Tool::Roof => &[(255, "50,16 50,84 2,62"), (165, "50,16 98,62 50,84")],
        Tool::Wall => {
            &[(255, "16,14 76,32 76,94 16,76"), (140, "76,32 86,26 86,88 76,94"), (195, "16,14 26,8 86,26 76,32")]
        }
        Tool::FreeWall => {
            &[(255, "4,30 36,48 36,88 4,70"), (150, "36,48 62,18 62,58 36,88"), (220, "62,18 96,30 96,70 62,58")]
        }
        Tool::Opening => &[
            (255, "10,10 90,10 90,90 10,90"),
            (0, "30,76 30,44 32,35 37,28 43,25 50,24 57,25 63,28 68,35 70,44 70,76"),
            (170, "48,24 52,24 52,76 48,76"),
            (170, "30,48 70,48 70,52 30,52"),
        ],
        Tool::Tiles => &[
            (255, "9,9 91,9 91,91 9,91"),
            (0, "33,0 38,0 38,100 33,100"),
            (0, "62,0 67,0 67,100 62,100"),
            (0, "0,33 100,33 100,38 0,38"),
            (0, "0,62 100,62 100,67 0,67"),
            (0, "36,36 64,36 64,100 36,100"),
        ],
        Tool::Demolish => &[(170, "8,84 54,38 63,47 17,93"), (255, "34,26 54,6 95,47 75,67")],
        Tool::Copy => &[(160, "8,8 66,8 66,66 8,66"), (0, "28,28 98,28 98,98 28,98"), (255, "34,34 92,34 92,92 34,92")],
        Tool::Room => &[
            (130, "6,32 50,10 94,32 50,54"),
            (255, "6,32 50,54 50,94 6,72"),
            (195, "50,54 94,32 94,72 50,94"),
            (0, "20,56 34,63 34,88 20,81"),
        ],
        Tool::Tower => {
            &[(255, "50,0 82,40 18,40"), (180, "28,44 72,44 72,92 50,98 28,92"), (0, "44,76 44,60 50,54 56,60 56,76")]
        }
        Tool::Bend => &[(255, "6,24 24,40 50,46 50,88 24,82 6,66"), (175, "50,46 76,40 94,24 94,66 76,82 50,88")],
        Tool::RoomFloor => &[(140, "4,36 50,12 96,36 96,64 50,40 4,64"), (255, "4,68 50,44 96,68 50,92")],
        Tool::RoomRoof => {
            &[(255, "26,20 70,20 62,60 0,60"), (190, "70,20 100,56 62,60"), (130, "12,64 88,64 88,88 12,88")]
        }
        Tool::Stairs => &[(255, "6,92 6,70 28,70 28,50 50,50 50,30 72,30 72,10 94,10 94,92")],
        Tool::Corner => {
            &[(165, "4,14 16,6 56,62 44,70"), (165, "96,14 84,6 44,62 56,70"), (255, "50,50 74,74 50,98 26,74")]
        }
        Tool::Paint => {
            &[(255, "10,8 78,8 78,36 10,36"), (165, "78,18 94,18 94,54 54,54 54,96 40,96 40,46 86,46 86,26 78,26")]
        }
        Tool::Prop => &[(255, "22,6 34,6 34,50 80,50 80,96 69,96 69,62 34,62 34,96 22,96")],
        Tool::Base => &[(150, "0,96 30,72 100,44 100,96"), (255, "14,34 86,34 86,46 30,46 30,72 20,80 20,46 14,46")],
        _ => &[(
            255,
            "30,96 8,58 17,51 30,64 30,16 41,16 42,46 44,6 55,6 56,46 59,12 70,13 69,50 74,26 84,28 80,72 70,96",
        )],
    }
}

pub fn icon(held: InHand) -> Image {
    let corner = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    let polygon = |(shade, corners): &(u8, &str)| {
        let mut shape = daiku_tools::Variant::default();
        shape.outline = vec![corners.split(' ').filter_map(corner).collect()];
        (*shade, shape)
    };
    let polygons: Vec<_> = drawing(held).iter().map(polygon).collect();
    picture(|at| {
        polygons.iter().rfind(|(_, shape)| shape.covers(at.as_dvec2().to_array())).map_or(0, |(shade, _)| *shade)
    })
}

/// A grey picture of the brightness at each point of a square of 100, with y down. It is clear where that is 0.
pub fn picture(brightness: impl Fn(Vec2) -> u8) -> Image {
    let pixel = |index: u32| {
        let (mut covered, mut light) = (0, 0);
        for sample in 0..SAMPLES * SAMPLES {
            let at = uvec2(index % SIDE * SAMPLES + sample % SAMPLES, index / SIDE * SAMPLES + sample / SAMPLES);
            let shade = brightness((at.as_vec2() + 0.5) * 100.0 / (SIDE * SAMPLES) as f32);
            covered += u32::from(shade > 0);
            light += u32::from(shade);
        }
        let grey = light.checked_div(covered).unwrap_or(200) as u8;
        [grey, grey, grey, (covered * 255 / (SAMPLES * SAMPLES)) as u8]
    };
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let bytes = (0..SIDE * SIDE).flat_map(pixel).collect();
    Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default())
}
