//! All that a renderer or a physics engine asks of a piece, a plot or scenery.

use daiku::{OpeningId, Pane, Part, PieceId, PlotId, SceneryId, Site};
use daiku_tools::Mount;
use daiku_tools::trim::{self, TrimKind};
use wasm_bindgen::prelude::*;

use crate::refusal::Result;
use crate::values::{ToJs, floats, indices, list, record};
use crate::words::Word;
use crate::world::RawWorld;

impl ToJs for Mount {
    fn to_js(&self) -> JsValue {
        record! { "pose": self.pose, "size": self.size }
    }
}

fn describe_pane(pane: &Pane) -> JsValue {
    record! {
        "opening": pane.opening,
        "fill": pane.fill.word(),
        "mesh": pane.mesh,
        "open": pane.open,
        "pivot": pane.pivot,
        "axis": pane.axis,
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn appearance(&self, id: f64) -> JsValue {
        let (world, id) = (self.world(), PieceId(id as u64));
        let Some((piece, geometry)) = world.piece(id).zip(world.geometry(id)) else { return JsValue::NULL };
        let opening = |id: OpeningId| {
            let opening = world.opening(id)?;
            Some(
                record! { "id": id, "style": opening.style, "breach": opening.is_breach(), "pieces": world.pieces_cut_by(id) },
            )
        };
        let paint = record! {
            "front": piece.paint(Part::Front),
            "back": piece.paint(Part::Back),
            "rim": piece.paint(Part::Rim),
            "lining": piece.paint(Part::Lining),
        };
        record! {
            "id": id,
            "kind": piece.site.kind().name(),
            "material": world.settings().materials[usize::from(piece.material.0)].name,
            "style": piece.style,
            "paint": paint,
            "prop": world.prop_of(piece).map(|prop| prop.name()),
            "mirror": matches!(piece.site, Site::Prop(site) if site.is_mirrored()),
            "openings": list(world.openings_in(id).into_iter().filter_map(opening)),
            "plot": piece.plot(),
            "pose": geometry.pose(),
            "poseInPlot": geometry.pose_in_plot(),
            "bounds": geometry.bounds(),
        }
    }

    pub fn geometry(&self, id: f64) -> JsValue {
        let Some(geometry) = self.world().geometry(PieceId(id as u64)) else { return JsValue::NULL };
        record! {
            "key": geometry.key(),
            "pose": geometry.pose(),
            "uvOffset": geometry.uv_offset(),
            "mesh": geometry.mesh(),
            "frames": list(geometry.frames().iter().map(|it| record! { "opening": it.opening, "mesh": it.mesh })),
            "panes": list(geometry.panes().iter().map(describe_pane)),
        }
    }

    pub fn colliders(&self, id: f64) -> JsValue {
        self.world().geometry(PieceId(id as u64)).map(|geometry| geometry.all_colliders()).to_js()
    }

    pub fn holes(&self, id: f64) -> JsValue {
        self.world().geometry(PieceId(id as u64)).map(|geometry| geometry.holes()).to_js()
    }

    pub fn trim(&self, id: f64, kinds: &str) -> Result<JsValue> {
        let all = trim::of(self.world(), PieceId(id as u64), &TrimKind::from_words(kinds)?);
        Ok(list(all.iter().map(|it| record! { "kind": it.kind.word(), "mesh": it.mesh, "pane": it.pane })))
    }

    pub fn mounts(&self, id: f64) -> JsValue {
        let (world, id) = (self.world(), PieceId(id as u64));
        let Some(geometry) = world.geometry(id) else { return JsValue::NULL };
        record! {
            "wall": Mount::of_wall(world, id),
            "frames": list(world.openings_in(id).into_iter().map(|opening| Mount::of_frame(world, id, opening))),
            "panes": list(geometry.panes().iter().map(|pane| Mount::of_pane(world, id, pane))),
        }
    }

    /// The pose of a plot or of scenery.
    pub fn pose(&self, id: f64) -> JsValue {
        let of_plot = self.world().plot(PlotId(id as u64)).map(|plot| plot.pose);
        of_plot.or(self.world().scenery(SceneryId(id as u64)).map(|scenery| scenery.pose)).to_js()
    }

    pub fn scenery_mesh(&self, id: f64) -> JsValue {
        let Some(scenery) = self.world().scenery(SceneryId(id as u64)) else { return JsValue::NULL };
        let positions: Vec<_> = scenery.vertices().iter().map(|vertex| vertex.to_f32()).collect();
        record! {
            "positions": floats(&positions),
            "indices": indices(scenery.triangles().as_flattened()),
            "terrain": scenery.heights().is_some(),
            "key": scenery.key(),
        }
    }
}
