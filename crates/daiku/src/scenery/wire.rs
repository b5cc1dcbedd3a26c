//! The `serde` form of scenery. A height field goes as its heights, with an empty mesh.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Sample, Scenery, Surface};
use crate::math::{Pose, Vec3};
use crate::refusal::{Result, require};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Scenery")]
struct Wire<'a> {
    mesh: (Cow<'a, [Vec3]>, Cow<'a, [[u32; 3]]>),
    pose: Pose,
    supports: bool,
    #[serde(default)]
    carries: bool,
    /// The columns, the spacing and the heights. Under a key, they are as the game supplies them.
    #[serde(default)]
    heights: Option<(u32, f64, Vec<f32>)>,
    /// The key, and the heights that have been set since.
    #[serde(default)]
    key: Option<(Cow<'a, str>, Vec<Sample>)>,
}

impl Serialize for Scenery {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mesh, heights) = match self.supplied() {
            Surface::Triangles(mesh) => ((mesh.vertices().into(), mesh.triangles().into()), None),
            Surface::Heights(field) => {
                (Default::default(), Some((field.columns() as u32, field.spacing(), field.all().collect())))
            }
        };
        let key = self.key().map(|key| (key.into(), self.samples_set_since_supplied()));
        Wire { mesh, pose: self.pose, supports: self.supports, carries: self.carries, heights, key }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scenery {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Wire::deserialize(deserializer)?.into_scenery().map_err(D::Error::custom)
    }
}

impl Wire<'_> {
    fn into_scenery(self) -> Result<Scenery> {
        let (vertices, triangles) = self.mesh;
        let mut scenery = match self.heights {
            Some((columns, spacing, heights)) => {
                require!(vertices.is_empty() && triangles.is_empty(), Invalid, "scenery has both heights and a mesh");
                Scenery::height_field(&heights, columns as usize, spacing)?
            }
            None => Scenery::new(vertices.into_owned(), triangles.into_owned())?,
        };
        if let Some((key, samples)) = self.key {
            scenery = scenery.with_key(key).with_samples(&samples)?;
        }
        Ok(scenery.with_pose(self.pose).with_support(self.supports).with_carrying(self.carries))
    }
}
