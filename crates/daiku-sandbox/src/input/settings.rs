//! The settings file.

use std::collections::BTreeMap;
use std::fs;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ACTIONS, Action, Binding, Device};
use crate::store::Store;

const FILE: &str = "settings.toml";
const HEADING: &str = "# Read when the sandbox starts. Delete a line, or the whole file, to get the default back.\n\n";

#[derive(Resource, Serialize, Deserialize, PartialEq, Debug)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Degrees for each count of the mouse.
    pub mouse_sensitivity: f64,
    /// Degrees a second, with the stick pushed all the way.
    pub stick_sensitivity: f64,
    /// The part of a stick's travel that does nothing.
    pub dead_zone: f64,
    pub invert_x: bool,
    pub invert_y: bool,
    pub bindings: BTreeMap<Action, Vec<Binding>>,
}

impl Default for Settings {
    fn default() -> Self {
        let parse = |names: &str| names.split(' ').filter_map(|name| name.to_owned().try_into().ok()).collect();
        Self {
            mouse_sensitivity: 0.12,
            stick_sensitivity: 160.0,
            dead_zone: 0.15,
            invert_x: false,
            invert_y: false,
            bindings: ACTIONS.iter().map(|(action, _, names)| (*action, parse(names))).collect(),
        }
    }
}

impl Settings {
    /// Reads the file, or writes one with the defaults for the player to edit.
    pub fn load_or_create(store: &Store) -> Result<Self, String> {
        let path = store.path(FILE)?;
        let outcome = if path.exists() {
            fs::read_to_string(&path).map_err(|why| why.to_string()).and_then(|text| Self::parse(&text))
        } else {
            let text = HEADING.to_owned() + &toml::to_string(&Self::default()).unwrap_or_default();
            fs::write(&path, text).map(|()| Self::default()).map_err(|why| why.to_string())
        };
        outcome.map_err(|why| format!("{}: {why}. The default settings are in use.", path.display()))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut settings: Self = toml::from_str(text).map_err(|why| {
            let before = why.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            // A list of every known name is too long for the screen.
            let cause = why.message().split(", expected one of").next().unwrap_or_default();
            format!("line {}: {cause}", before.matches('\n').count() + 1)
        })?;
        for (name, value, most) in [
            ("mouse_sensitivity", settings.mouse_sensitivity, 10.0),
            ("stick_sensitivity", settings.stick_sensitivity, 2000.0),
            ("dead_zone", settings.dead_zone, 0.9),
        ] {
            if !(0.0..=most).contains(&value) {
                return Err(format!("{name} must be from 0 to {most}"));
            }
        }
        for (action, defaults) in Self::default().bindings {
            settings.bindings.entry(action).or_insert(defaults);
        }
        Ok(settings)
    }

    /// The first binding of an action on a device.
    pub fn binding(&self, action: Action, device: Device) -> Option<&Binding> {
        self.bindings.get(&action)?.iter().find(|binding| binding.is_on_pad() == (device == Device::Pad))
    }

    /// What to press, as it is shown on screen.
    pub fn label(&self, action: Action, device: Device) -> Option<String> {
        self.binding(action, device).map(Binding::label)
    }
}
