//! What to draw for one piece: its geometry, in the game's `Looks`.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};
use daiku::{Fill, Geometry, OpeningId, Pane, Part, Piece, PieceId, Site};
use daiku_tools::Mount;

use super::{
    cache::TriangleCache,
    doors::HingeLine,
    fittings::{Content, Fitting, Role},
    looks::{Look, Looks},
    paint::Paint,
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
        let cell = piece.plot().and_then(|plot| world.plot(plot)?.cell).unwrap_or(world.settings().cell);

        let mut planner =
            Planner { world, id, piece, geometry: &geometry, looks, cache, layers: Vec::new(), fittings: Vec::new() };
        planner.add_body(body);
        planner.add_frames();
        let panes = geometry.panes();
        planner.add_trim(&panes, meshes);
        for pane in panes {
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
    world: &'a daiku::World,
    id: PieceId,
    piece: Piece,
    geometry: &'a Geometry,
    looks: &'a Looks,
    cache: &'a mut TriangleCache,
    layers: Vec<Layer>,
    fittings: Vec<Fitting>,
}

impl Planner<'_> {
    /// The style of a hole: its opening's, or for a tile edit the piece's.
    fn style(&self, opening: Option<OpeningId>) -> u32 {
        match opening.and_then(|id| self.world.opening(id)) {
            Some(opening) => opening.style,
            None => self.piece.style,
        }
    }

    fn add_layer(&mut self, triangles: Arc<TriangleList>, paint: &Paint, casts_shadow: bool) {
        if !triangles.is_empty() {
            self.layers.push(Layer { triangles, paint: paint.clone(), casts_shadow });
        }
    }

    fn add_body(&mut self, [front, back, rim, lining]: [Arc<TriangleList>; 4]) {
        let (looks, piece) = (self.looks, self.piece);
        self.add_layer(lining, looks.paint(&piece, Part::Lining), true);
        if let Site::Prop(site) = piece.site
            && let Some(model) = self.world.prop_of(&piece).and_then(|prop| looks.props.get(prop.name()))
        {
            let at = Transform::from_scale(vec3(if site.is_mirrored() { -1.0 } else { 1.0 }, 1.0, 1.0));
            self.fittings.push(Fitting {
                content: Content::Model(model.clone()),
                at,
                opening: None,
                role: Role::Fixed,
            });
        } else if let Some(model) = looks.walls.get(&piece.style)
            && let Some(mount) = Mount::of_wall(self.world, self.id)
        {
            self.fittings.push(Fitting::mounted(model, mount, None, Role::Wall(self.geometry.holes())));
        } else {
            self.add_layer(front, looks.paint(&piece, Part::Front), true);
            self.add_layer(back, looks.paint(&piece, Part::Back), true);
            self.add_layer(rim, looks.paint(&piece, Part::Rim), true);
        }
    }

    fn add_frames(&mut self) {
        let looks = self.looks;
        for frame in self.geometry.frames() {
            let style = self.style(frame.opening);
            let paint = match looks.frames.get(style) {
                _ if !looks.frames.is_own(style)
                    && let Some(paint) = &looks.finish(&self.piece).frame =>
                {
                    paint
                }
                Look::Paint(paint) => paint,
                // A tile edit is no opening, and has nowhere to put a model.
                Look::Model(_) if frame.opening.is_none() => looks.paint(&self.piece, Part::Lining),
                Look::Model(_) | Look::Hidden => continue,
            };
            let triangles = self.cache.frame_or_pane(&frame.mesh);
            self.add_layer(triangles, paint, true);
        }
        if !looks.frames.has_models() {
            return;
        }
        // By opening and not by frame, since merged outlines may share one frame.
        for opening in self.world.openings_in(self.id) {
            let style = self.style(Some(opening));
            if let Look::Model(model) = looks.frames.get(style)
                && (looks.frames.is_own(style) || looks.finish(&self.piece).frame.is_none())
                && self.world.opening(opening).is_some_and(|opening| !opening.is_breach())
                && let Some(mount) = Mount::of_frame(self.world, self.id, opening)
            {
                self.fittings.push(Fitting::mounted(model, mount, Some(opening), Role::Fixed));
            }
        }
    }

    fn add_trim(&mut self, panes: &[Pane], meshes: &mut Assets<Mesh>) {
        let (looks, piece) = (self.looks, self.piece);
        let paints = &looks.finish(&piece).trim;
        // A wall's model has the artist's own trim.
        let is_modelled = self.fittings.iter().any(|fitting| matches!(fitting.role, Role::Wall(_)));
        let kinds: Vec<_> = paints.iter().map(|(kind, _)| *kind).collect();
        for trim in daiku_tools::trim::of(self.world, self.id, &kinds) {
            let Some((_, paint)) = paints.iter().find(|(kind, _)| *kind == trim.kind) else { continue };
            let pane = trim.pane.and_then(|index| panes.get(index));
            let look = |pane: &Pane| {
                if pane.fill == Fill::Door { &looks.doors } else { &looks.glass }.get(self.style(pane.opening))
            };
            if pane.map_or(is_modelled, |pane| !matches!(look(pane), Look::Paint(_))) {
                continue;
            }
            if let Some(role @ Role::Door(_)) = pane.map(role_of) {
                let content = Content::Mesh(self.cache.door_mesh(&trim.mesh, meshes), paint.clone());
                self.fittings.push(Fitting { content, at: Transform::IDENTITY, opening: None, role });
            } else {
                let triangles = self.cache.frame_or_pane(&trim.mesh);
                self.add_layer(triangles, paint, true);
            }
        }
    }

    fn add_pane(&mut self, mut pane: Pane, meshes: &mut Assets<Mesh>) {
        let is_door = pane.fill == Fill::Door;
        let styles = if is_door { &self.looks.doors } else { &self.looks.glass };
        let role = role_of(&pane);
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
            Look::Model(model) => {
                let Some(mount) = Mount::of_pane(self.world, self.id, &pane) else { return };
                let new = Fitting::mounted(model, mount, pane.opening, role);
                // An opening over several facets has a pane in each, and one model.
                let is_same =
                    |old: &Fitting| (&old.content, old.opening, old.at) == (&new.content, new.opening, new.at);
                if !self.fittings.iter().any(is_same) {
                    self.fittings.push(new);
                }
            }
            Look::Hidden => {}
        }
    }
}

fn role_of(pane: &Pane) -> Role {
    let hinge = HingeLine { pivot: pane.pivot.into(), axis: pane.axis.into(), open: pane.open };
    if pane.fill == Fill::Door { Role::Door(hinge) } else { Role::Fixed }
}
