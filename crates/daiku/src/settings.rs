//! What a game decides once, when it makes a world.

use serde::{Deserialize, Serialize};

use crate::grid::{Grid, metres};
pub use crate::id::MaterialId;
use crate::limits;
use crate::math::without_negative_zero;
use crate::refusal::{Refusal, Result, at_most, in_range, require};

/// The fixed facts of a world. The defaults work; change the fields that you need.
///
/// ```
/// use daiku::{Material, Settings, World};
///
/// let mut settings = Settings::default();
/// settings.cell = [5.12, 3.84, 5.12];
/// settings.materials.push(Material::new("ice", 40.0));
/// settings.rules.allow_overlap = false;
/// let world = World::new(settings)?;
/// assert!(world.settings().material("ice").is_some());
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// A cell's size along x, y and z: 6 × 4 × 6 m by default, and at least 0.1 m each way.
    pub cell: [f64; 3],
    /// How thick pieces are: 0.2 m by default, from 2 mm to a quarter of the cell's shortest side.
    pub thickness: f64,
    /// The height of an endless ground plane, 0 by default. Everything under it is solid.
    pub ground: Option<f64>,
    /// Whether pieces need holding up, and fall when they are not. On by default.
    pub support: bool,
    /// What pieces can be made of, in the order of their [`MaterialId`]s: wood, stone and metal by default.
    pub materials: Vec<Material>,
    /// The damage that destroys an opening, which restores the wall: 100 by default.
    pub opening_health: f64,
    /// Restrictions on openings, free walls and plots; none by default.
    pub rules: Rules,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cell: [6.0, 4.0, 6.0],
            thickness: 0.2,
            ground: Some(0.0),
            support: true,
            materials: vec![Material::new("wood", 150.0), Material::new("stone", 300.0), Material::new("metal", 500.0)],
            opening_health: 100.0,
            rules: Rules::default(),
        }
    }
}

/// The least health that anything can have. Nearer to 0, the ratio of two materials' healths could overflow.
const LEAST_HEALTH: f64 = 1e-6;
/// The least that a material can reach, in metres.
const LEAST_REACH: f64 = 0.001;
/// The shortest side of a cell, in metres. Smaller cells put too many slots under a ray or a walker.
const SHORTEST_SIDE: f64 = 0.1;
/// The least thickness, in metres. Half of it is ten steps of fixed point, and rounding would deform thinner pieces.
const THINNEST: f64 = 0.002;

/// The grid with these sizes, if they make sense.
pub(crate) fn checked_grid(cell: [f64; 3], thickness: f64) -> Result<Grid> {
    for side in cell {
        in_range("cell", side, SHORTEST_SIDE, limits::SIZE)?;
    }
    in_range("thickness", thickness, THINNEST, limits::SIZE)?;
    let grid = Grid::new(cell, thickness);
    let shortest = grid.steps.into_iter().min().unwrap_or(0);
    require!(
        8 * grid.half_steps <= shortest,
        Invalid,
        "thickness must be at most a quarter of the cell's shortest side: {} m, not {}",
        metres(shortest / 8 * 2),
        thickness
    );
    Ok(grid)
}

impl Settings {
    /// The material with this name, in any letter case.
    pub fn material(&self, name: &str) -> Option<MaterialId> {
        let name = name.to_lowercase();
        let is_named = |Material { name: own, .. }: &Material| {
            if own.is_ascii() { own.eq_ignore_ascii_case(&name) } else { own.to_lowercase() == name }
        };
        self.materials.iter().position(is_named).map(|index| MaterialId(index as u16))
    }

    /// [`material`](Self::material) for many names at once.
    pub(crate) fn materials_named(&self, names: &[String]) -> Vec<Option<MaterialId>> {
        if names.iter().eq(self.materials.iter().map(|material| &material.name)) {
            return (0..names.len()).map(|index| Some(MaterialId(index as u16))).collect();
        }
        let lowered = self.materials.iter().map(|material| material.name.to_lowercase());
        let known: std::collections::BTreeMap<String, u16> = lowered.zip(0..).collect();
        names.iter().map(|name| known.get(&name.to_lowercase()).copied().map(MaterialId)).collect()
    }

    /// The health of an undamaged piece of a material.
    pub(crate) fn full_health(&self, material: MaterialId) -> Result<f64> {
        let found = self.materials.get(usize::from(material.0));
        found.map(|m| m.health).ok_or_else(|| Refusal::Invalid(format!("there is no material {}", material.0)))
    }

    /// The same settings with sizes rounded to fixed point, if they make sense.
    pub(crate) fn checked(mut self) -> Result<Self> {
        let grid = checked_grid(self.cell, self.thickness)?;
        self.cell = grid.cell.to_array();
        self.thickness = 2.0 * grid.half;
        if let Some(ground) = &mut self.ground {
            in_range("the ground's distance from 0", ground.abs(), 0.0, limits::EXTENT)?;
            *ground = without_negative_zero(*ground);
        }
        in_range("opening_health", self.opening_health, LEAST_HEALTH, limits::HEALTH)?;
        require!(!self.materials.is_empty(), Invalid, "materials must list at least one material");
        at_most("materials", self.materials.len(), limits::MATERIALS)?;
        let mut names = std::collections::BTreeSet::new();
        for Material { name, health, reach } in &self.materials {
            for &metres in reach.iter().flatten() {
                in_range(&format!("the reach of {name:?}"), metres, LEAST_REACH, f64::MAX)?;
            }
            in_range(&format!("the health of {name:?}"), *health, LEAST_HEALTH, limits::HEALTH)?;
            require!(names.insert(name.to_lowercase()), Invalid, "two materials are named {name:?}");
        }
        require!(self.rules.max_openings != Some(0), Invalid, "max_openings must be at least 1");
        Ok(self)
    }
}

/// Something that pieces can be made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Material {
    /// Its name in scripts, blueprints and exports.
    pub name: String,
    /// The damage that destroys a piece of it.
    pub health: f64,
    /// How far it reaches from the ground, up and out, in metres; without limit by default. A step onto a piece of it
    /// costs the rise or fall / up + the level distance / out of that piece's [stability](crate::World::stability).
    #[serde(default)]
    pub reach: Option<[f64; 2]>,
}

impl Material {
    /// A material with a name and a health.
    pub fn new(name: impl Into<String>, health: f64) -> Self {
        Self { name: name.into(), health, reach: None }
    }

    /// Sets [`reach`](Self::reach).
    #[must_use]
    pub fn with_reach(self, up: f64, out: f64) -> Self {
        Self { reach: Some([up, out]), ..self }
    }
}

/// Restrictions for stricter games. Those on openings apply when an opening is cut, moved, reshaped or pasted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rules {
    /// Whether a shape may reach past the pieces that it cuts, making a notch. On by default.
    pub allow_overhang: bool,
    /// Whether openings may overlap. They may always touch. On by default.
    pub allow_overlap: bool,
    /// Whether an opening cuts only the piece that it was cut in, and not its neighbours. Off by default.
    pub confine: bool,
    /// The most openings that may cut one piece; no cap by default.
    pub max_openings: Option<u32>,
    /// At that cap, whether the oldest opening gives way to a new one. Off by default: the new one is refused.
    pub replace_oldest: bool,
    /// Whether a free wall is refused as [`Occupied`](Refusal::Occupied) where one with the same ends, height and
    /// thickness stands, whichever way that runs. Off by default.
    pub unique_free_walls: bool,
    /// Whether a piece is refused as [`CutsThrough`](Refusal::CutsThrough) where it would sink over 2 cm into one in
    /// another plot. It applies to placing, pasting and moving a piece, and not to moving a plot or to an undo. Off by
    /// default.
    pub separate_plots: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            allow_overhang: true,
            allow_overlap: true,
            confine: false,
            max_openings: None,
            replace_oldest: false,
            unique_free_walls: false,
            separate_plots: false,
        }
    }
}
