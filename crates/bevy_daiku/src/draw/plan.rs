//! What to draw for one piece: its geometry, in the game's `Looks`.

use std::{f32::consts::PI, sync::Arc};

use bevy::{math::DVec2, prelude::*};
use daiku::{Facing, Fill, Geometry, Hinge, OpeningId, Pane, Part, Piece, PieceId, Side, Site};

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
    /// The entity that it is drawn under: its plot's, or the building's root.
    pub(super) parent: Entity,
    /// The size of a cell there.
    pub(super) cell: [f64; 3],
    /// In its plot's space, as is its rotation.
    pub(super) position: daiku::Vec3,
    pub(super) rotation: Quat,
    pub(super) uv_offset: Vec2,
    pub(super) layers: Vec<Layer>,
}

pub(super) struct DrawPlan {
    pub(super) site: Site,
    pub(super) shell: Shell,
    pub(super) fittings: Vec<Fitting>,
    /// The low and high corners, in the piece's own space.
    pub(super) bounds: [Vec3; 2],
}

impl DrawPlan {
    pub(super) fn new(
        world: &daiku::World,
        id: PieceId,
        parent: Entity,
        looks: &Looks,
        cache: &mut TriangleCache,
        meshes: &mut Assets<Mesh>,
    ) -> Option<Self> {
        let piece = *world.piece(id)?;
        let geometry = world.geometry(id)?;
        let body = cache.body(&geometry);
        let [front_face, ..] = &body;
        let front = front_face.normals.first().copied().unwrap_or(Vec3::Z);
        let cell = piece.plot().and_then(|plot| world.plot(plot)?.cell).unwrap_or(world.settings().cell);
        let fitter = ModelFitter { world, id, piece, cell, geometry: &geometry, front };

        let mut planner = Planner { fitter, looks, cache, layers: Vec::new(), fittings: Vec::new() };
        planner.add_body(body);
        planner.add_frames();
        for pane in geometry.panes() {
            planner.add_pane(pane, meshes);
        }
        let Planner { mut layers, fittings, .. } = planner;
        layers.shrink_to_fit();

        let pose = geometry.pose_in_plot();
        let uv_offset = DVec2::from(geometry.uv_offset()).as_vec2();
        let shell =
            Shell { parent, cell, position: pose.position, rotation: pose.to_bevy().rotation, uv_offset, layers };
        Some(Self { site: piece.site, shell, fittings, bounds: geometry.bounds().map(Vec3::from) })
    }
}

/// Gathers a piece's layers and fittings.
struct Planner<'a> {
    fitter: ModelFitter<'a>,
    looks: &'a Looks,
    cache: &'a mut TriangleCache,
    layers: Vec<Layer>,
    fittings: Vec<Fitting>,
}

impl Planner<'_> {
    /// The style of a hole: its opening's, or for a tile edit the piece's.
    fn style(&self, opening: Option<OpeningId>) -> u32 {
        match opening.and_then(|id| self.fitter.world.opening(id)) {
            Some(opening) => opening.style,
            None => self.fitter.piece.style,
        }
    }

    fn add_layer(&mut self, triangles: Arc<TriangleList>, paint: &Paint, casts_shadow: bool) {
        if !triangles.is_empty() {
            self.layers.push(Layer { triangles, paint: paint.clone(), casts_shadow });
        }
    }

    fn add_body(&mut self, [front, back, rim, lining]: [Arc<TriangleList>; 4]) {
        let (looks, piece) = (self.looks, self.fitter.piece);
        self.add_layer(lining, looks.paint(&piece, Part::Lining), true);
        if let Some(model) = looks.walls.get(&piece.style)
            && let Some(wall) = self.fitter.wall(model)
        {
            self.fittings.push(wall);
        } else {
            self.add_layer(front, looks.paint(&piece, Part::Front), true);
            self.add_layer(back, looks.paint(&piece, Part::Back), true);
            self.add_layer(rim, looks.paint(&piece, Part::Rim), true);
        }
    }

    fn add_frames(&mut self) {
        let looks = self.looks;
        for frame in self.fitter.geometry.frames() {
            let paint = match looks.frames.get(self.style(frame.opening)) {
                Look::Paint(paint) => paint,
                // A tile edit is no opening, and has nowhere to put a model.
                Look::Model(_) if frame.opening.is_none() => looks.paint(&self.fitter.piece, Part::Lining),
                Look::Model(_) | Look::Hidden => continue,
            };
            let triangles = self.cache.frame_or_pane(&frame.mesh);
            self.add_layer(triangles, paint, true);
        }
        if !looks.frames.has_models() {
            return;
        }
        // By opening and not by frame, since merged outlines may share one frame.
        for opening in self.fitter.world.openings_in(self.fitter.id) {
            if let Look::Model(model) = looks.frames.get(self.style(Some(opening))) {
                self.fittings.extend(self.fitter.opening(opening, model, Role::Fixed));
            }
        }
    }

    fn add_pane(&mut self, mut pane: Pane, meshes: &mut Assets<Mesh>) {
        let is_door = pane.fill == Fill::Door;
        let styles = if is_door { &self.looks.doors } else { &self.looks.glass };
        let hinge = HingeLine { pivot: pane.pivot.into(), axis: pane.axis.into(), open: pane.open };
        let role = if is_door { Role::Door(hinge) } else { Role::Fixed };
        match styles.get(self.style(pane.opening)) {
            Look::Paint(paint) if is_door => {
                let content = Content::Mesh(self.cache.door_mesh(&pane.mesh, meshes), paint.clone());
                self.fittings.push(Fitting { content, at: Transform::IDENTITY, opening: None, role });
            }
            Look::Paint(paint) => {
                // Its edges would show as a line where one window runs across two pieces.
                pane.mesh.indices = [pane.mesh.group(Part::Front), pane.mesh.group(Part::Back)].concat();
                let triangles = self.cache.frame_or_pane(&pane.mesh);
                self.add_layer(triangles, paint, false);
            }
            Look::Model(model) => match pane.opening {
                Some(opening) => {
                    // An opening over several facets has a pane in each, and one model.
                    let fitting = self.fitter.opening(opening, model, role);
                    let is_new = |new: &Fitting| {
                        self.fittings
                            .iter()
                            .all(|old| (&old.content, old.opening, old.at) != (&new.content, new.opening, new.at))
                    };
                    let fitting = fitting.filter(is_new);
                    self.fittings.extend(fitting);
                }
                None => self.fittings.push(self.fitter.tile_door(&pane, model, role)),
            },
            Look::Hidden => {}
        }
    }
}

/// Works out where models sit on a piece, in its own space.
struct ModelFitter<'a> {
    world: &'a daiku::World,
    id: PieceId,
    piece: Piece,
    cell: [f64; 3],
    geometry: &'a Geometry,
    /// The way that its front faces.
    front: Vec3,
}

impl ModelFitter<'_> {
    fn wall(&self, model: &Model) -> Option<Fitting> {
        let [x, y, z] = self.cell;
        let size = match self.piece.site {
            Site::Wall { side: Side::NegX | Side::PosX, .. } => DVec2::new(z, y),
            Site::Wall { .. } => DVec2::new(x, y),
            Site::FreeWall(wall) if wall.bulge() == 0.0 && wall.end_height() == wall.height() => {
                DVec2::new(wall.length(), wall.height())
            }
            _ => return None,
        };
        let foot = Transform::from_xyz(size.x as f32 / 2.0, 0.0, 0.0);
        Some(fit(model, foot, size.as_vec2(), self.front, Role::Wall(self.geometry.holes())))
    }

    fn tile_door(&self, pane: &Pane, model: &Model, role: Role) -> Fitting {
        let bounds = bounds(pane.mesh.positions.iter().map(|&[u, v, _]| vec2(u, v)));
        let middle = Transform::from_translation(bounds.center().extend(0.0));
        fit(model, middle, bounds.size(), self.front, role)
    }

    /// An opening that crosses several pieces has one model, which the first of them carries.
    fn opening(&self, id: OpeningId, model: &Model, role: Role) -> Option<Fitting> {
        if self.world.pieces_cut_by(id).into_iter().min() != Some(self.id) {
            return None;
        }
        let opening = self.world.opening(id)?;
        let opening_pose = self.world.opening_pose(id)?;
        let piece_pose = self.geometry.pose();
        let mut bounds = bounds(opening.outline().into_iter().flatten().map(|point| DVec2::from(point).as_vec2()));
        if let (Role::Door(line), Some(axis)) =
            (&role, [Hinge::BothU, Hinge::BothV].iter().position(|&it| it == opening.hinge))
        {
            // Each of two leaves fills the half that its hinge is on.
            let pivot =
                opening_pose.inverse_transform_point(piece_pose.transform_point(line.pivot.to_array())).to_bevy();
            let middle = bounds.center()[axis];
            *if pivot[axis] < middle { &mut bounds.max[axis] } else { &mut bounds.min[axis] } = middle;
        }
        let middle = opening_pose.transform_point(bounds.center().extend(0.0).to_array());
        let at = Transform::from_translation(piece_pose.inverse_transform_point(middle).to_bevy())
            .with_rotation(piece_pose.to_bevy().rotation.inverse() * opening_pose.to_bevy().rotation);
        let front = match self.piece.site {
            // These face another way at each opening.
            Site::FreeWall(_) | Site::FreeRoof(_) => {
                at.rotation * if opening.facing == Facing::Positive { Vec3::Z } else { -Vec3::Z }
            }
            _ if opening.facing == self.piece.facing => self.front,
            _ => -self.front,
        };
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
