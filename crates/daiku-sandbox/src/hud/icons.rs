//! The hotbar's pictures, drawn from polygons.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_daiku::prelude::*;

use crate::tools::{Tool, encloses};

const SIDE: u32 = 64;
/// Samples to a pixel, each way.
const SAMPLES: u32 = 3;

/// Polygons in a square of 100 with y down, each with its brightness. Later ones cover earlier; 0 rubs out.
fn drawing(tool: Tool) -> &'static [(u8, &'static str)] {
    match tool {
        Tool::Grid(Kind::Floor) => {
            &[(255, "4,50 50,27 96,50 50,73"), (130, "4,50 50,73 50,82 4,59"), (185, "50,73 96,50 96,59 50,82")]
        }
        Tool::Grid(Kind::Ramp) => &[(255, "4,72 56,10 94,26 42,90"), (150, "42,90 94,26 94,66")],
        Tool::Grid(Kind::Roof) => &[(255, "50,16 50,84 2,62"), (165, "50,16 98,62 50,84")],
        Tool::Grid(_) => {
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
        Tool::Bow => &[
            (190, "10,16 34,15 56,24 76,44 85,66 84,90 77,67 68,49 51,32 33,23"),
            (140, "10,16 12,14 86,88 84,90"),
            (255, "14,82 76,20 80,24 18,86"),
            (255, "94,6 86,33 67,14"),
            (255, "4,82 16,70 28,72 30,84 18,96 16,84"),
        ],
        Tool::Demolish => &[(170, "8,84 54,38 63,47 17,93"), (255, "34,26 54,6 95,47 75,67")],
        Tool::Copy => &[(160, "8,8 66,8 66,66 8,66"), (0, "28,28 98,28 98,98 28,98"), (255, "34,34 92,34 92,92 34,92")],
    }
}

pub fn icon(tool: Tool) -> Image {
    let corner = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    let polygons: Vec<(u8, [Vec<[f64; 2]>; 1])> = drawing(tool)
        .iter()
        .map(|(shade, corners)| (*shade, [corners.split(' ').filter_map(corner).collect()]))
        .collect();
    let pixel = |index: u32| {
        let (mut covered, mut light) = (0, 0);
        for sample in 0..SAMPLES * SAMPLES {
            let at = [index % SIDE * SAMPLES + sample % SAMPLES, index / SIDE * SAMPLES + sample / SAMPLES];
            let at = at.map(|n| (f64::from(n) + 0.5) * 100.0 / f64::from(SIDE * SAMPLES));
            let shade = polygons.iter().rfind(|(_, polygon)| encloses(polygon, at)).map_or(0, |(shade, _)| *shade);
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
