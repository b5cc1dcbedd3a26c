//! A headless server for two players, each with their own window style and their own undo.
//!
//! Commands travel as JSON. The server refuses whatever would harm another player's work, and logs the rest, so that a
//! late joiner can catch up from a save and the commands since.

use std::collections::HashMap;
use std::error::Error;

use daiku::{Command, History, Opening, Piece, Shape, Side, World};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const ALICE: u64 = 1;
const BOB: u64 = 2;
/// The one message that is not a command. Histories stay on the server, since a `Restore` can set anything.
const UNDO: &str = r#""undo""#;
const NOT_YOURS: &str = "that would harm another player's work";
const NOT_ALLOWED: &str = "players may not send that command";

#[derive(Default)]
struct Server {
    world: World,
    histories: HashMap<u64, History>,
    /// Every command that was applied, as it is sent on to replicas.
    log: Vec<String>,
}

impl Server {
    /// Handles one message. Who sent it is known from the connection, never from the message.
    fn receive(&mut self, player: u64, message: &str) -> Result {
        let history = self.histories.entry(player).or_default();
        let undo = message == UNDO;
        let command = if undo {
            history.next_undo().ok_or("there is nothing to undo")?.clone()
        } else {
            admit(player, serde_json::from_str(message)?)?
        };
        // One test covers removing, damaging and cutting, and all that would fall as a result.
        if self.world.check(&command)?.owners().any(|owner| owner != player) {
            return Err(NOT_YOURS.into());
        }
        let json = serde_json::to_string(&command)?;
        if undo {
            history.undo(&mut self.world)?;
        } else {
            history.apply(&mut self.world, command)?;
        }
        self.log.push(json);
        Ok(())
    }
}

/// Lets through only what a player may ask for, and stamps what they make with their own name and window style.
fn admit(player: u64, command: Command) -> Result<Command> {
    Ok(match command {
        Command::Place(piece) => Command::Place(piece.with_owner(player)),
        Command::Cut { piece, opening } => {
            Command::Cut { piece, opening: opening.with_owner(player).with_style(window_style(player)) }
        }
        Command::Group(all) => Command::Group(all.into_iter().map(|one| admit(player, one)).collect::<Result<_>>()?),
        Command::Remove(_) | Command::Damage { .. } | Command::Edit { .. } | Command::RemoveOpening(_) => command,
        _ => return Err(NOT_ALLOWED.into()),
    })
}

/// The key by which a client picks the model of a player's window frames.
fn window_style(player: u64) -> u32 {
    if player == ALICE { 10 } else { 20 }
}

/// Sends each message, and holds the server to the refusal that is expected, if any.
fn play(server: &mut Server, turns: &[(u64, &str, String, Option<&str>)]) {
    for (player, what, message, expected) in turns {
        let refusal = server.receive(*player, message).err().map(|error| error.to_string());
        println!("player {player} {what}: {}", refusal.as_deref().unwrap_or("done"));
        assert_eq!(refusal.as_deref(), *expected);
    }
}

fn main() -> Result {
    let json = |command| serde_json::to_string(&command).expect("commands serialise");
    let cut = |wall: Piece, shape, at: [f64; 3]| json(Command::cut(wall.site, Opening::new(shape, at)));
    // Two walls in one plane, which meet at x = 6, and a balcony that only Alice's wall holds up.
    let (hers, his) = (Piece::wall([0, 0, 0], Side::NegZ), Piece::wall([1, 0, 0], Side::NegZ));
    let balcony = Piece::floor([0, 1, 0]);

    let mut server = Server::default();
    let before_the_save = [
        (ALICE, "builds a wall", json(Command::Place(hers)), None),
        (BOB, "builds a wall beside it", json(Command::Place(his)), None),
        (BOB, "hangs a balcony on hers", json(Command::Place(balcony)), None),
    ];
    play(&mut server, &before_the_save);
    let (save, saved_at) = (server.world.to_bytes(), server.log.len());

    let forged = Command::Group(vec![server.world.check(&Command::remove(his.site))?.inverse()]);
    let after_the_save = [
        (BOB, "removes her wall", json(Command::remove(hers.site)), Some(NOT_YOURS)),
        (BOB, "cuts her wall", cut(hers, Shape::circle(0.8), [2.0, 2.0, 0.0]), Some(NOT_YOURS)),
        (ALICE, "brings his balcony down", json(Command::remove(hers.site)), Some(NOT_YOURS)),
        (BOB, "sends a restore of his own", json(forged), Some(NOT_ALLOWED)),
        (ALICE, "cuts a circle across the seam", cut(hers, Shape::circle(1.0), [5.5, 2.0, 0.0]), None),
        (BOB, "cuts an arch", cut(his, Shape::arch(1.0, 2.0), [8.0, 2.0, 0.0]), None),
        (ALICE, "cuts another circle", cut(hers, Shape::circle(0.5), [2.0, 2.0, 0.0]), None),
        (BOB, "cuts another arch", cut(his, Shape::arch(1.0, 2.0), [10.0, 2.0, 0.0]), None),
        (ALICE, "undoes her last step", UNDO.into(), None),
    ];
    play(&mut server, &after_the_save);

    let open_at = |x| server.world.ray([x, 2.0, 3.0], [0.0, 0.0, -1.0], 6.0).is_none();
    assert!(open_at(5.7) && !open_at(6.3), "her window stops where his wall starts");
    assert!(!open_at(2.0) && open_at(10.0), "her undo took back her window, and not his later one");
    assert!(server.world.openings().all(|(_, window)| window.style == window_style(window.owner)));

    let mut joiner = World::from_bytes(&save)?;
    for message in &server.log[saved_at..] {
        joiner.apply(serde_json::from_str(message)?)?;
    }
    assert_eq!(joiner.digest(), server.world.digest());
    println!(
        "a late joiner replays {} commands: both digests are {:032x}",
        server.log.len() - saved_at,
        joiner.digest()
    );
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
