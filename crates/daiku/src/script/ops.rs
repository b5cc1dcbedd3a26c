//! The table of ops: each one's name, its fields, and what runs it.

use super::fields::Fields;
use super::spelling::{same_word, unknown};
use super::{Answer, Runner};
use crate::{Command, Refusal, Result, World};

/// Where an op's command will be run.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// The id of the first thing that it makes.
    pub next_id: u64,
    /// How many groups and batches it lies in.
    depth: usize,
}

impl Position {
    /// That of a line's own op.
    pub fn first_in(world: &World) -> Self {
        Self { next_id: world.next_id(), depth: 0 }
    }

    /// That of the first op in a group or a batch that is here.
    pub fn inside(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    /// Goes on past a command that is here.
    pub fn pass(&mut self, command: &Command) {
        self.next_id += command.ids_taken(self.depth);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Builds a command.
    Command(fn(&mut Runner, &mut Fields, Position) -> Result<Command>),
    Other(fn(&mut Runner, &mut Fields) -> Result<Answer>),
}

use Action::{Command as Changes, Other};

/// Fields that every op which changes the world takes, unless it is inside a group.
const COMMON: [&str; 2] = ["check", "player"];

/// The fields that say where a piece stands. In the table, `SITE` stands for them.
const SITE: &str = "kind cell side from to height thickness bulge end_height width riser points holes outline pitch eaves gables room prop at turn rotation mirror plot footing";

fn each_field(listed: &'static str) -> impl Iterator<Item = &'static str> {
    listed.split_whitespace().flat_map(|field| if field == "SITE" { SITE } else { field }.split_whitespace())
}

const OPS: &[(&str, &str, Action)] = &[
    (
        "world",
        "cell thickness ground support materials opening_health overhang overlap confine max_openings replace_oldest unique_free_walls separate_plots history budget",
        Other(Runner::new_world),
    ),
    ("place", "SITE well material owner data style facing as", Changes(Runner::place)),
    ("remove", "piece opening scenery plot", Changes(Runner::remove)),
    ("edit", "piece tiles flight raise", Changes(Runner::edit)),
    ("damage", "piece opening amount", Changes(Runner::damage)),
    ("repair", "piece opening amount", Changes(Runner::repair)),
    ("material", "piece material", Changes(Runner::set_material)),
    ("tag", "piece opening data style", Changes(Runner::tag)),
    ("paint", "piece part style", Changes(Runner::paint)),
    (
        "cut",
        "piece at shape rotate fill owner data style facing hinge across remove_covered when_broken as",
        Changes(Runner::cut),
    ),
    ("move", "opening scenery piece corner SITE", Changes(Runner::relocate)),
    ("reshape", "opening shape rotate", Changes(Runner::reshape)),
    ("fill", "opening fill", Changes(Runner::fill)),
    ("door", "opening piece open from", Changes(Runner::door)),
    (
        "scenery",
        "triangles file outside_files heights spacing at turn rotation supports carries key as",
        Changes(Runner::scenery),
    ),
    ("terrain", "scenery from heights", Changes(Runner::terrain)),
    ("plot", "at turn rotation cell thickness vehicle owner as", Changes(Runner::add_plot)),
    ("define", "name parts file sockets bears crosses", Changes(Runner::define)),
    ("blast", "at radius damage carve", Changes(Runner::blast)),
    ("policy", "claims teams clearance doorway may_bring_down price refund", Other(Runner::set_policy)),
    ("lock", "opening piece locked", Other(Runner::lock)),
    ("give", "player material amount", Other(Runner::give)),
    ("copy", "from to plot file as", Other(Runner::copy)),
    ("paste", "blueprint file plot cell turns mirror owner skip_occupied", Changes(Runner::paste)),
    ("group", "ops", Changes(Runner::group)),
    ("batch", "ops", Changes(Runner::batch)),
    ("checkpoint", "as", Other(Runner::checkpoint)),
    ("rollback", "checkpoint", Other(Runner::rollback)),
    ("undo", "player discard", Other(Runner::undo)),
    ("redo", "player discard", Other(Runner::redo)),
    ("aim", "kind plot feet eye look", Other(Runner::aim)),
    ("snap", "prop eye look turn", Other(Runner::snap)),
    ("aim_plot", "feet eye look cell", Other(Runner::aim_plot)),
    ("plot_at", "at reach", Other(Runner::plot_at)),
    ("ray", "from dir max ignore bodies", Other(Runner::ray)),
    ("sweep", "from to radius dir max ignore bodies", Other(Runner::sweep)),
    ("overlap", "from to radius ignore bodies", Other(Runner::overlap)),
    ("boom", "pivot eye radius ignore bodies", Other(Runner::boom)),
    ("pieces_in", "from to", Other(Runner::pieces_in)),
    ("neighbours", "piece", Other(Runner::neighbours)),
    ("room", "at", Other(Runner::room)),
    ("preview", "ops", Other(Runner::preview)),
    ("mesh", "piece", Other(Runner::mesh)),
    ("colliders", "piece", Other(Runner::colliders)),
    ("inspect", "piece opening plot", Other(Runner::inspect)),
    ("stats", "", Other(Runner::stats)),
    ("digest", "", Other(Runner::digest)),
    ("walker", "at radius height crouch_height step slope gravity jump comfort as", Other(Runner::walker)),
    ("walk", "walker velocity ticks dt jump crouch impulse trace ignore bodies", Other(Runner::walk)),
    ("trapped_by", "walker SITE", Other(Runner::trapped_by)),
    ("join", "url name token around radius", Other(Runner::join)),
    ("sync", "", Other(Runner::sync)),
    ("save", "file", Other(Runner::save)),
    ("load", "file", Other(Runner::load)),
    ("export", "file colliders", Other(Runner::export)),
];

/// Takes the op out of a line's fields, and checks that it knows all the others.
pub(super) fn find(fields: &mut Fields) -> Result<(&'static str, Action)> {
    let typed: String = fields.take("op")?;
    let Some(&(name, known, action)) = OPS.iter().find(|op| same_word(&typed, op.0)) else {
        return Err(Refusal::Invalid(unknown("an op", &typed, OPS.iter().map(|op| op.0))));
    };
    let common = if matches!(action, Changes(_)) { &COMMON[..] } else { &[] };
    let known: Vec<_> = each_field(known).chain(common.iter().copied()).collect();
    fields.allow(name, &known)?;
    Ok((name, action))
}

#[cfg(test)]
mod tests {
    use super::super::fields::MOST_FIELDS;
    use super::*;

    #[test]
    fn an_object_whose_fields_are_not_all_kept_has_too_many_for_any_op() {
        for (name, fields, _) in OPS {
            let with_op = 1 + COMMON.len() + each_field(fields).count();
            assert!(with_op < MOST_FIELDS, "{name}");
        }
    }

    #[test]
    fn the_manual_names_every_op_and_field() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/script.md")).unwrap();
        for (name, fields, _) in OPS {
            let row =
                manual.lines().find(|row| row.starts_with(&format!("| `{name}` "))).unwrap_or_else(|| panic!("{name}"));
            for field in fields.split_whitespace() {
                assert!(
                    row.contains(&if field == "SITE" { "a site".to_owned() } else { format!("`{field}`") }),
                    "{name} {field}"
                );
            }
        }
        for field in each_field("SITE") {
            assert!(manual.contains(&format!("`{field}`")), "{field}");
        }
    }
}
