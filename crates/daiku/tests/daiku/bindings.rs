//! The runner as a binding to another language uses it.

use std::collections::BTreeMap;

use daiku::script::{Attachment, Reply, Runner};
use daiku::{Command, Piece, Scenery, World};

const FLOOR: &str = r#"{"op":"place","kind":"floor","cell":[0,0,0],"as":"floor"}"#;

fn call(runner: &mut Runner, op: &str) -> Reply {
    runner.call(op, BTreeMap::new())
}

fn code(reply: &Reply) -> Option<&'static str> {
    reply.refusal().map(daiku::Refusal::code)
}

#[test]
fn a_reply_carries_the_changes_of_its_own_op_alone() {
    let mut runner = Runner::default();
    assert_eq!(call(&mut runner, FLOOR).changes().unwrap().placed().count(), 1);
    assert!(call(&mut runner, FLOOR).changes().is_none());
    assert!(call(&mut runner, r#"{"op":"stats"}"#).changes().is_none());
    assert_eq!(call(&mut runner, r#"{"op":"undo"}"#).changes().unwrap().removed().count(), 1);
}

#[test]
fn attachments_stand_for_files_in_one_op() {
    let mut world = World::default();
    world.place(Piece::floor([0, 0, 0])).unwrap();
    let model = Scenery::height_field(&[0.0; 4], 2, 1.0).unwrap();
    let attachments = BTreeMap::from([
        ("a save".to_owned(), Attachment::Bytes(world.to_bytes())),
        ("a blueprint".to_owned(), Attachment::Bytes(world.copy([0; 3], [0; 3]).unwrap().to_bytes())),
        ("a model".to_owned(), Attachment::Scenery(model)),
    ]);
    let mut runner = Runner::default();
    for (op, refusal) in [
        (r#"{"op":"load","file":"a save"}"#, None),
        (r#"{"op":"paste","file":"a blueprint","cell":[1,0,0]}"#, None),
        (r#"{"op":"scenery","file":"a model"}"#, None),
        (r#"{"op":"load","file":"a model"}"#, Some("invalid")),
        (r#"{"op":"load","file":"a blueprint"}"#, Some("corrupt")),
        (r#"{"op":"scenery","file":"a save"}"#, Some("invalid")),
    ] {
        assert_eq!(code(&runner.call(op, attachments.clone())), refusal, "{op}");
    }
    assert_eq!(code(&call(&mut runner, r#"{"op":"load","file":"a save"}"#)), Some("io"));
    assert_eq!((runner.world().piece_count(), runner.world().all_scenery().len()), (2, 1));
}

#[test]
fn a_command_is_read_without_a_trace_and_applied_under_the_policy() {
    let mut runner = Runner::default();
    let command = runner.command(FLOOR, BTreeMap::new()).unwrap();
    assert_eq!(command, Command::Place(Piece::floor([0, 0, 0])));
    assert_eq!(code(&call(&mut runner, r#"{"op":"inspect","piece":"floor"}"#)), Some("not_found"));
    assert_eq!(runner.command(r#"{"op":"stats"}"#, BTreeMap::new()).unwrap_err().code(), "invalid");

    call(&mut runner, r#"{"op":"policy","claims":false,"price":5}"#);
    assert_eq!(runner.apply(&command, Some(7), true).unwrap_err().code(), "unaffordable");
    runner.apply(&command, None, false).unwrap();
    assert!(runner.history(0).is_none());
}

#[test]
fn a_runner_rolls_back_to_its_clone_with_its_histories() {
    let mut runner = Runner::default();
    let earlier = runner.clone();
    call(&mut runner, FLOOR);
    assert!(runner.history(0).unwrap().next_undo().is_some());
    assert_eq!(runner.roll_back_to(&earlier).removed().count(), 1);
    assert_eq!(runner.world().digest(), earlier.world().digest());
    assert!(runner.history(0).is_none());
}
