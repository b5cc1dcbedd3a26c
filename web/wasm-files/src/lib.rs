//! The readers of models and drawings. They are a module of their own, so that a page loads them only when it needs them.

#[path = "../../wasm/src/refusal.rs"]
mod refusal;

use daiku::{Drawing, Scenery};
use wasm_bindgen::prelude::*;

use refusal::Result;

#[wasm_bindgen]
pub struct RawModel(Scenery);

#[wasm_bindgen]
impl RawModel {
    pub fn from_gltf(bytes: &[u8]) -> Result<RawModel> {
        Ok(Self(Scenery::from_gltf(bytes)?))
    }

    pub fn from_obj(bytes: &[u8]) -> Result<RawModel> {
        Ok(Self(Scenery::from_obj(bytes)?))
    }

    pub fn positions(&self) -> Vec<f64> {
        self.0.vertices().iter().flat_map(|vertex| vertex.to_array()).collect()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.triangles().as_flattened().into()
    }
}

/// The loops of a drawing, each a flat list of u and v. With no height, it keeps its proportions and its longer side is
/// `width`.
#[wasm_bindgen]
pub fn drawing_loops(bytes: &[u8], width: f64, height: Option<f64>) -> Result<Vec<js_sys::Float64Array>> {
    let drawing = Drawing::from_bytes(bytes)?;
    let own = drawing.size();
    let size = height.map_or(own.map(|side| side * width / own[0].max(own[1])), |height| [width, height]);
    Ok(drawing.shape(size)?.outline()?.iter().map(|ring| ring.as_flattened().into()).collect())
}
