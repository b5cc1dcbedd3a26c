//! A preview as triangles that any engine can draw.

use daiku::{Kind, Vec3};

use crate::edges;
use crate::preview::{GhostPiece, Tone, ToolPreview};

/// Half the width of a line, as a share of its distance from the eye: about a pixel at 720 lines.
const LINE: f64 = 0.0013;
/// How far a ghost's faces stand out, in metres. Less flickers against a piece in the same place.
const PROUD: f64 = 0.012;
/// Past this many ghosts, they are drawn with no edges.
const MOST_EDGED: usize = 400;
/// A roof with more edges than this is round, and only its level ones are drawn.
const MOST_ON_A_ROOF: usize = 200;
/// Ghosts are shaded as if by a light from here.
const LIGHT: Vec3 = Vec3::new(-0.35, 0.8, 0.49);

/// Triangles, three vertices each, to be drawn unlit and blended, with their back faces culled. Draw them once more,
/// faintly and with no depth test, and they show through the ground.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PreviewMesh {
    /// Where the positions are measured from, so that they stay exact far out.
    pub origin: Vec3,
    /// Where the vertices are.
    pub positions: Vec<[f32; 3]>,
    /// Their colours in sRGB, and their opacities.
    pub colors: Vec<[f32; 4]>,
}

impl ToolPreview {
    /// Its ghosts with their bright edges, its tints and its lines. Lines are as wide as suits a view from `eye`.
    pub fn mesh(&self, eye: impl Into<Vec3>) -> PreviewMesh {
        let mut mesh = PreviewMesh { origin: eye.into(), ..PreviewMesh::default() };
        let mut lines = self.lines.clone();
        for ghost in &self.ghosts {
            let (body, pose) = (ghost.geometry.mesh(), ghost.geometry.pose());
            mesh.add_faces(ghost, &body);
            if self.ghosts.len() <= MOST_EDGED {
                let in_world = |ends: [Vec3; 2]| (ends.map(|end| pose.transform_point(end)), ghost.tone);
                let mut creases = edges::creases(&body);
                if ghost.piece.site.kind() == Kind::FreeRoof && creases.len() > MOST_ON_A_ROOF {
                    creases.retain(|[from, to]| (from.y - to.y).abs() < PROUD);
                }
                lines.extend(creases.into_iter().map(in_world));
            }
        }
        for &([a, b, c, d], tone, opacity) in &self.tints {
            let [red, green, blue] = tone.color();
            mesh.add(&[a, b, c, a, c, d, a, c, b, a, d, c], [red, green, blue, opacity]);
        }
        for (ends, tone) in lines {
            mesh.add_line(ends, tone);
        }
        mesh
    }
}

impl PreviewMesh {
    fn add(&mut self, corners: &[Vec3], color: [f32; 4]) {
        self.positions.extend(corners.iter().map(|&corner| (corner - self.origin).to_f32()));
        self.colors.resize(self.positions.len(), color);
    }

    fn add_faces(&mut self, ghost: &GhostPiece, body: &daiku::Mesh) {
        // Thinner red would look purple against the sky.
        let opacity = if matches!(ghost.tone, Tone::Allowed | Tone::Held) { 0.3 } else { 0.62 };
        let pose = ghost.geometry.pose();
        for (corners, normal) in edges::faces(body, &body.indices) {
            let light = 0.82 + 0.18 * pose.transform_vector(normal).dot(LIGHT) as f32;
            let [red, green, blue] = ghost.tone.color().map(|c| c * light);
            self.add(&corners.map(|corner| pose.transform_point(corner + normal * PROUD)), [red, green, blue, opacity]);
        }
    }

    /// A rod with four sides.
    fn add_line(&mut self, [from, to]: [Vec3; 2], tone: Tone) {
        let Some(along) = (to - from).normalized() else { return };
        let side = along.cross(if along.y.abs() < 0.9 { Vec3::Y } else { Vec3::X }).normalized().unwrap_or(Vec3::Z);
        let round = [side, along.cross(side), -side, side.cross(along)];
        let paler = if tone == Tone::Refused { 0.1 } else { 0.4 };
        let [red, green, blue] = tone.color().map(|c| c + (1.0 - c) * paler);
        for index in 0..4 {
            let [first, next] = [round[index], round[(index + 1) % 4]];
            let out = |end: Vec3, way: Vec3| end + way * (PROUD / 2.0 + LINE * (end - self.origin).length());
            let [a, b, c, d] = [out(from, first), out(from, next), out(to, next), out(to, first)];
            self.add(&[a, b, c, a, c, d], [red, green, blue, 1.0]);
        }
    }
}
