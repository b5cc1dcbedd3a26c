//! Buttons and chords of them, by the names that the settings file uses.

use std::str::FromStr;

use bevy::prelude::*;
use leafwing_input_manager::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Switch {
    Key(KeyCode),
    /// The left or the right one of a pair of keys.
    Modifier(ModifierKey),
    Mouse(MouseButton),
    Wheel {
        up: bool,
    },
    Pad(GamepadButton),
}

/// Every name that is not a key's. Keys go by Bevy's `KeyCode`, whose `Key` and `Digit` may be left off.
const NAMES: &[(&str, Switch)] = &[
    ("Ctrl", Switch::Modifier(ModifierKey::Control)),
    ("Shift", Switch::Modifier(ModifierKey::Shift)),
    ("Alt", Switch::Modifier(ModifierKey::Alt)),
    ("Super", Switch::Modifier(ModifierKey::Super)),
    ("MouseLeft", Switch::Mouse(MouseButton::Left)),
    ("MouseRight", Switch::Mouse(MouseButton::Right)),
    ("MouseMiddle", Switch::Mouse(MouseButton::Middle)),
    ("MouseBack", Switch::Mouse(MouseButton::Back)),
    ("MouseForward", Switch::Mouse(MouseButton::Forward)),
    ("WheelUp", Switch::Wheel { up: true }),
    ("WheelDown", Switch::Wheel { up: false }),
    ("PadA", Switch::Pad(GamepadButton::South)),
    ("PadB", Switch::Pad(GamepadButton::East)),
    ("PadX", Switch::Pad(GamepadButton::West)),
    ("PadY", Switch::Pad(GamepadButton::North)),
    ("PadLB", Switch::Pad(GamepadButton::LeftTrigger)),
    ("PadRB", Switch::Pad(GamepadButton::RightTrigger)),
    ("PadLT", Switch::Pad(GamepadButton::LeftTrigger2)),
    ("PadRT", Switch::Pad(GamepadButton::RightTrigger2)),
    ("PadLS", Switch::Pad(GamepadButton::LeftThumb)),
    ("PadRS", Switch::Pad(GamepadButton::RightThumb)),
    ("PadView", Switch::Pad(GamepadButton::Select)),
    ("PadMenu", Switch::Pad(GamepadButton::Start)),
    ("PadUp", Switch::Pad(GamepadButton::DPadUp)),
    ("PadDown", Switch::Pad(GamepadButton::DPadDown)),
    ("PadLeft", Switch::Pad(GamepadButton::DPadLeft)),
    ("PadRight", Switch::Pad(GamepadButton::DPadRight)),
];

/// How names are shortened on screen.
const LABELS: &[(&str, &str)] = &[
    ("Pad", ""),
    ("MouseLeft", "Click"),
    ("MouseRight", "R-click"),
    ("WheelUp", "Wheel up"),
    ("WheelDown", "Wheel down"),
    ("Escape", "Esc"),
    ("Equal", "="),
    ("Minus", "-"),
    ("BracketLeft", "["),
    ("BracketRight", "]"),
    ("Backquote", "~"),
    ("Comma", "<"),
];

impl FromStr for Switch {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let key = |prefix| toml::Value::from(format!("{prefix}{name}")).try_into().ok().map(Self::Key);
        let named = NAMES.iter().find(|(known, _)| *known == name).map(|(_, switch)| *switch);
        named.or_else(|| ["", "Key", "Digit"].into_iter().find_map(key)).ok_or(format!("no button is called `{name}`"))
    }
}

impl Switch {
    fn to_input(self) -> Box<dyn Buttonlike> {
        match self {
            Self::Key(key) => Box::new(key),
            Self::Modifier(pair) => Box::new(pair),
            Self::Mouse(button) => Box::new(button),
            Self::Wheel { up } => Box::new(if up { MouseScrollDirection::UP } else { MouseScrollDirection::DOWN }),
            Self::Pad(button) => Box::new(button),
        }
    }
}

/// One button, or several held together: `Ctrl+Z`.
#[derive(Serialize, Deserialize, Clone, PartialEq, Debug)]
#[serde(try_from = "String", into = "String")]
pub struct Binding {
    name: String,
    pub switches: Vec<Switch>,
}

impl TryFrom<String> for Binding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let switches = name.split('+').map(|part| part.trim().parse()).collect::<Result<_, _>>()?;
        Ok(Self { name, switches })
    }
}

impl From<Binding> for String {
    fn from(binding: Binding) -> Self {
        binding.name
    }
}

impl Binding {
    pub fn is_on_pad(&self) -> bool {
        matches!(self.switches[0], Switch::Pad(_))
    }

    pub fn label(&self) -> String {
        LABELS.iter().fold(self.name.clone(), |label, (long, short)| label.replace(long, short))
    }

    pub fn to_input(&self) -> Box<dyn Buttonlike> {
        match self.switches[..] {
            [only] => only.to_input(),
            _ => Box::new(self.switches.iter().fold(ButtonlikeChord::default(), |chord, switch| match *switch {
                Switch::Key(key) => chord.with(key),
                Switch::Modifier(pair) => chord.with(pair),
                Switch::Mouse(button) => chord.with(button),
                Switch::Wheel { up: true } => chord.with(MouseScrollDirection::UP),
                Switch::Wheel { up: false } => chord.with(MouseScrollDirection::DOWN),
                Switch::Pad(button) => chord.with(button),
            })),
        }
    }
}
