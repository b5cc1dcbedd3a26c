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
    /// From 0 to 1.
    pub volume: f64,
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
            volume: 0.75,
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

    /// Writes one setting into the file, and leaves the rest of that as the player wrote it.
    pub fn keep(&self, store: &Store, name: &str) -> Result<(), String> {
        let path = store.path(FILE)?;
        let write = || {
            let text =
                if path.exists() { fs::read_to_string(&path).map_err(|why| why.to_string())? } else { String::new() };
            let value =
                toml::Table::try_from(self).ok().and_then(|mut table| table.remove(name)).ok_or("no such setting")?;
            let mut lines: Vec<String> = text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect();
            match lines.iter_mut().find(|line| line.split('=').next().is_some_and(|key| key.trim() == name)) {
                Some(line) => *line = format!("{name} = {value}{}", line.find(" #").map_or("", |at| &line[at..])),
                None => lines.insert(0, format!("{name} = {value}")),
            }
            let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let (text, draft) = (lines.join(ending) + ending, path.with_extension("toml.new"));
            Self::parse(&text)?;
            fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path)).map_err(|why| why.to_string())
        };
        write().map_err(|why| format!("{}: {why}. The change will last until you quit.", path.display()))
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
            ("volume", settings.volume, 1.0),
        ] {
            if !(0.0..=most).contains(&value) {
                return Err(format!("{name} must be from 0 to {most}"));
            }
        }
        let taken: Vec<_> = settings.bindings.values().flatten().map(|binding| binding.switches.clone()).collect();
        for (action, mut defaults) in Self::default().bindings {
            defaults.retain(|binding| !action.yields_its_buttons() || !taken.contains(&binding.switches));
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
