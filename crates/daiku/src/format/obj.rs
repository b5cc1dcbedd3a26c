//! The triangles of a Wavefront .obj file.

use crate::math::Vec3;
use crate::refusal::{Refusal, Result};

/// A face with more corners than this is split from its first, with no search for a better one.
const MOST_CORNERS_SEARCHED: usize = 64;

pub(super) fn read(bytes: &[u8]) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
    // Names and comments may be in any encoding; only the numbers matter.
    let text = String::from_utf8_lossy(bytes);
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))
        .map_err(|error| Refusal::Corrupt(format!("it is not a sound .obj file: {error}")))?;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for tobj::Mesh { positions, indices, face_arities, .. } in models.into_iter().map(|model| model.mesh) {
        let first = vertices.len() as u32;
        vertices.extend(positions.as_chunks::<3>().0.iter().map(|&position| Vec3::from(position)));
        let (indices, mut sizes): (Vec<u32>, _) = (indices.iter().map(|i| first + i).collect(), face_arities.iter());
        let mut rest = &indices[..];
        while let Some((face, others)) = rest.split_at_checked(sizes.next().map_or(3, |&size| size as usize)) {
            triangles.extend(fan(face, best_hub(face, &vertices)));
            rest = others;
        }
    }
    Ok((vertices, triangles))
}

fn fan(face: &[u32], hub: usize) -> impl Iterator<Item = [u32; 3]> + '_ {
    (2..face.len()).map(move |i| [0, i - 1, i].map(|step| face[(hub + step) % face.len()]))
}

/// The corner whose fan covers least. A concave face split from the wrong corner would spill over its outline.
fn best_hub(face: &[u32], vertices: &[Vec3]) -> usize {
    let area = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|i| vertices.get(i as usize).copied().unwrap_or_default());
        (b - a).cross(c - a).length()
    };
    let hubs = if (4..=MOST_CORNERS_SEARCHED).contains(&face.len()) { 0..face.len() } else { 0..1 };
    let covered = hubs.map(|hub| (hub, fan(face, hub).map(area).sum::<f64>()));
    covered.reduce(|best, next| if next.1 < best.1 * 0.999 { next } else { best }).map_or(0, |(hub, _)| hub)
}
