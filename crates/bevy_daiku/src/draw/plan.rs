//! What to draw for one piece: its geometry, in the game's `Looks`.

use std::{f32::consts::PI, sync::Arc};

use bevy::{math::DVec2, prelude::*};
use daiku::{Fill, Geometry, OpeningId, Piece, PieceId, Side, Site};

use super::{
    cache::TriangleCache,
    doors::HingeLine,
    fittings::{Content, Fitting, Role},
    looks::{Look, Looks, Model},
    paint::Paint,
    rect::bounds,
    triangles::TriangleList,
};
use crate::ToBevy;

/// Triangles of one paint, in the piece's own space.
#[derive(Clone, PartialEq)]
pub(super) struct Layer {
    pub(super) triangles: Arc<TriangleList>,
    pub(super) paint: Paint,
    pub(super) casts_shadow: bool,
}

/// The parts of a piece that stand still, and so can be merged with its neighbours'.
#[derive(PartialEq)]
pub(super) struct Shell {
    pub(super) position: daiku::Vec3,
    pub(super) rotation: Quat,
    pub(super) uv_offset: Vec2,
    pub(super) layers: Vec<Layer>,
}

pub(super) struct DrawPlan {
    pub(super) piece: Piece,
    pub(super) shell: Shell,
    pub(super) fittings: Vec<Fitting>,
    /// The low and high corners, in the piece's own space.
    pub(super) bounds: [Vec3; 2],
}

impl DrawPlan {
    pub(super) fn new(
        world: &daiku::World,
        id: PieceId,
        looks: &Looks,
        cache: &mut TriangleCache,
        meshes: &mut Assets<Mesh>,
    ) -> Option<Self> {
        let (piece, geometry) = (*world.piece(id)?, world.geometry(id)?);
        let [front, back, rim, lining] = cache.body(&geometry);
        let fitter = ModelFitter {
            world,
            id,
            piece,
            geometry: &geometry,
            front: front.normals.first().copied().unwrap_or(Vec3::Z),
        };
        let style =
            |opening: Option<OpeningId>| opening.and_then(|id| world.opening(id)).map_or(piece.style, |it| it.style);

        let (mut layers, mut fittings) = (Vec::new(), Vec::new());
        let mut paint = |triangles: Arc<TriangleList>, paint: &Paint, casts_shadow| {
            if !triangles.is_empty() {
                layers.push(Layer { triangles, paint: paint.clone(), casts_shadow });
            }
        };

        let finish = looks.finish(&piece);
        paint(lining, &finish.lining, true);
        if let Some(wall) = looks.walls.get(&piece.style).and_then(|model| fitter.wall(model)) {
            fittings.push(wall);
        } else {
            paint(front, &finish.front, true);
            paint(back, &finish.back, true);
            paint(rim, &finish.rim, true);
        }

        for frame in geometry.frames() {
            match (looks.frames.get(style(frame.opening)), frame.opening) {
                (Look::Paint(own), _) => paint(cache.frame_or_pane(&frame.mesh), own, true),
                // A tile edit is no opening, and has nowhere to put a model.
                (Look::Model(_), None) => paint(cache.frame_or_pane(&frame.mesh), &finish.lining, true),
                _ => {}
            }
        }
        // By opening and not by frame, since merged outlines may share one frame.
        for opening in if looks.frames.has_models() { world.openings_in(id) } else { Vec::new() } {
            if let Look::Model(model) = looks.frames.get(style(Some(opening))) {
                fittings.extend(fitter.opening(opening, model, Role::Fixed));
            }
        }

        for pane in geometry.panes() {
            let door = pane.fill == Fill::Door;
            let hinge = HingeLine { pivot: pane.pivot.into(), axis: pane.axis.into(), open: pane.open };
            let role = if door { Role::Door(hinge) } else { Role::Fixed };
            match (if door { &looks.doors } else { &looks.glass }.get(style(pane.opening)), pane.opening) {
                (Look::Paint(own), _) if door => {
                    let content = Content::Mesh(cache.door_mesh(&pane.mesh, meshes), own.clone());
                    fittings.push(Fitting { content, at: Transform::IDENTITY, opening: None, role });
                }
                (Look::Paint(own), _) => {
                    // Its edges would show as a line where one window runs across two pieces.
                    let mut faces = pane.mesh.clone();
                    faces.indices = [daiku::Part::Front, daiku::Part::Back].map(|part| pane.mesh.group(part)).concat();
                    paint(cache.frame_or_pane(&faces), own, false);
                }
                (Look::Model(model), Some(opening)) => fittings.extend(fitter.opening(opening, model, role)),
                (Look::Model(model), None) => {
                    let bounds = bounds(pane.mesh.positions.iter().map(|&[u, v, _]| vec2(u, v)));
                    fittings.push(fit(
                        model,
                        Transform::from_translation(bounds.center().extend(0.0)),
                        bounds.size(),
                        fitter.front,
                        role,
                    ));
                }
                (Look::Hidden, _) => {}
            }
        }

        let pose = geometry.pose();
        let uv_offset = DVec2::from(geometry.uv_offset()).as_vec2();
        layers.shrink_to_fit();
        let shell = Shell { position: pose.position, rotation: pose.to_bevy().rotation, uv_offset, layers };
        Some(Self { piece, shell, fittings, bounds: geometry.bounds().map(Vec3::from) })
    }
}

/// Works out where models sit on a piece, in its own space.
struct ModelFitter<'a> {
    world: &'a daiku::World,
    id: PieceId,
    piece: Piece,
    geometry: &'a Geometry,
    /// The way that its front faces.
    front: Vec3,
}

impl ModelFitter<'_> {
    fn wall(&self, model: &Model) -> Option<Fitting> {
        let [x, y, z] = self.world.settings().cell;
        let size = match self.piece.site {
            Site::Wall { side: Side::NegX | Side::PosX, .. } => DVec2::new(z, y),
            Site::Wall { .. } => DVec2::new(x, y),
            Site::FreeWall(wall) => DVec2::new((wall.end() - wall.start()).length(), wall.height()),
            _ => return None,
        };
        let foot = Transform::from_xyz(size.x as f32 / 2.0, 0.0, 0.0);
        Some(fit(model, foot, size.as_vec2(), self.front, Role::Wall(self.geometry.holes())))
    }

    /// An opening that crosses several pieces has one model, which the first of them carries.
    fn opening(&self, id: OpeningId, model: &Model, role: Role) -> Option<Fitting> {
        if self.world.pieces_cut_by(id).into_iter().min() != Some(self.id) {
            return None;
        }
        let (opening, pose, own) = (self.world.opening(id)?, self.world.opening_pose(id)?, self.geometry.pose());
        let bounds = bounds(opening.outline().into_iter().flatten().map(|point| DVec2::from(point).as_vec2()));
        let middle = pose.transform_point(bounds.center().extend(0.0).to_array());
        let at = Transform::from_translation(own.inverse_transform_point(middle).to_bevy())
            .with_rotation(own.to_bevy().rotation.inverse() * pose.to_bevy().rotation);
        let front = if opening.facing == self.piece.facing { self.front } else { -self.front };
        Some(Fitting { opening: Some(id), ..fit(model, at, bounds.size(), front, role) })
    }
}

/// A model at `at`, stretched to `size`, and turned about its own Y if that brings its +Z round to `front`.
fn fit(model: &Model, mut at: Transform, size: Vec2, front: Vec3, role: Role) -> Fitting {
    if (at.rotation * Vec3::Z).dot(front) < 0.0 {
        at.rotate_local_y(PI);
    }
    Fitting { content: Content::Model(model.clone()), at: at.with_scale(model.scale_for(size)), opening: None, role }
}
