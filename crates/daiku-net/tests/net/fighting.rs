//! What a game with shots needs besides building.

use daiku::{Command, Input, Piece, Side, Vec3, World};
use daiku_net::{Client, Credential, Event, GuestId, Happened, Loopback, Options, Record, Server};

struct Fight {
    server: Server<Option<daiku::Claims>>,
    clients: [Client; 2],
    network: Loopback,
    happened: Vec<Happened>,
}

fn client(name: &str) -> Client {
    Client::new(Credential::Guest(name.into()), None, 1)
}

impl Fight {
    fn on(network: Loopback) -> Self {
        Self::with_options(network, Options::default())
    }

    fn with_options(network: Loopback, options: Options) -> Self {
        let server = Server::new(Record::new(World::default()), None, options).unwrap();
        let mut fight = Self { server, clients: ["ann", "bo"].map(client), network, happened: Vec::new() };
        fight.clients.iter_mut().for_each(Client::enter);
        fight.stand(40);
        fight
    }

    fn new() -> Self {
        Self::on(Loopback::new(3))
    }

    /// Bo walks, and Ann stands.
    fn tick(&mut self, velocity: Vec3) {
        self.clients[0].step(Input::default(), 0.0);
        self.clients[1].step(Input::walk(velocity), 0.0);
        self.happened.extend(self.network.tick(&mut self.server, &mut self.clients));
    }

    fn stand(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.tick(Vec3::ZERO));
    }

    fn guest(&self, player: u64) -> GuestId {
        self.server.guests().find(|&(_, other)| other == player).unwrap().0
    }

    fn anns_events(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| self.clients[0].event()).collect()
    }

    fn anns_refusals(&mut self) -> Vec<&'static str> {
        let code = |event| if let Event::Refused { refusal, .. } = event { Some(refusal.code()) } else { None };
        self.anns_events().into_iter().filter_map(code).collect()
    }

    fn where_ann_sees_bo(&self) -> Vec3 {
        self.clients[0].others().next().unwrap().feet
    }
}

fn wall(cell: [i32; 3]) -> Piece {
    Piece::wall(cell, Side::NegZ)
}

#[test]
fn a_collapse_is_news_even_in_the_frame_that_answers_a_guess() {
    for delay in 0..6 {
        let mut fight = Fight::new();
        for level in 0..3 {
            fight.server.apply(Command::Place(wall([5, level, 5]))).unwrap();
        }
        fight.stand(10);
        fight.anns_events();
        fight.clients[0].submit(Command::Place(Piece::floor([2, 0, 2]))).unwrap();
        fight.stand(delay);
        fight.server.apply(Command::remove(wall([5, 0, 5]).site)).unwrap();
        fight.stand(10);
        let fell = |event: Event| if let Event::Changed(changes) = event { changes.collapsed().len() } else { 0 };
        assert_eq!(fight.anns_events().into_iter().map(fell).sum::<usize>(), 2, "{delay}");
    }
}

#[test]
fn every_shot_is_judged_or_refused_and_the_game_hears_of_misses() {
    let mut fight = Fight::new();
    for _ in 0..200 {
        fight.clients[0].shoot_with(7, Vec3::Y * 2.0).unwrap();
    }
    fight.stand(40);
    let events = fight.anns_events();
    let judged = events.iter().filter(|it| matches!(it, Event::Shot { .. })).count();
    let is_limited = |it: &&Event| matches!(it, Event::Refused { refusal, .. } if refusal.code() == "rate_limited");
    assert!(judged < 200 && judged + events.iter().filter(is_limited).count() == 200);
    let is_fired = |it: &&Happened| matches!(it, Happened::Fired { player: 1, weapon: 7, look: Vec3::Y, .. });
    assert_eq!(fight.happened.iter().filter(is_fired).count(), judged);

    fight.clients[0].shoot([f64::NAN; 3]).unwrap();
    fight.stand(10);
    fight.clients[0].shoot(Vec3::X).unwrap();
    fight.stand(4);
    fight.clients[0].disconnected();
    fight.stand(20);
    assert_eq!(fight.anns_refusals(), ["invalid", "offline"]);
}

#[test]
fn another_player_moves_evenly_through_jitter() {
    let mut fight = Fight::on(Loopback::new(2).with_jitter(2));
    let mut uneven = 0;
    for _ in 0..600 {
        let before = fight.where_ann_sees_bo().x;
        fight.tick(Vec3::X * 6.0);
        uneven += usize::from(before > 1.0 && (fight.where_ann_sees_bo().x - before - 0.2).abs() > 0.05);
    }
    assert!(uneven < 10 && fight.where_ann_sees_bo().x > 116.0, "{uneven} ticks");
}

#[test]
fn a_teleported_player_is_neither_seen_nor_shot_on_the_way() {
    let mut fight = Fight::new();
    fight.server.walker_mut(fight.guest(1)).unwrap().teleport([50.0, 0.0, 9.0]);
    fight.stand(20);
    fight.server.walker_mut(fight.guest(2)).unwrap().teleport([100.0, 0.0, 0.0]);
    for _ in 0..20 {
        fight.stand(1);
        for _ in 0..4 {
            fight.clients[0].advance(0.001);
            let (seen, speed) = fight.clients[0].others().map(|bo| (bo.feet.x, bo.velocity.length())).next().unwrap();
            assert!([0.0, 100.0].contains(&seen) && speed < 1.0, "at {seen}, at {speed} m/s");
        }
        fight.clients[0].shoot(-Vec3::Z).unwrap();
    }
    assert_eq!(fight.where_ann_sees_bo().x, 100.0);
    assert!(!fight.happened.iter().any(|it| matches!(it, Happened::Shot { .. })));
}

#[test]
fn a_crouch_makes_nobody_a_taller_target() {
    let mut options = Options::default();
    options.walker.crouch_height = 3.0;
    let mut fight = Fight::with_options(Loopback::new(3), options);
    fight.server.walker_mut(fight.guest(2)).unwrap().teleport([9.0, 0.0, 0.0]);
    let mut crouching = Input::default();
    crouching.crouch = true;
    for (height, hits) in [(None, 0), (Some(2.3), 0), (Some(1.0), 1)] {
        if let Some(height) = height {
            let eye = fight.clients[0].walker().unwrap().eye();
            fight.clients[0].shoot(Vec3::new(9.0, height, 0.0) - eye).unwrap();
        }
        for _ in 0..30 {
            fight.clients[0].step(Input::default(), 0.0);
            fight.clients[1].step(crouching, 0.0);
            fight.happened.extend(fight.network.tick(&mut fight.server, &mut fight.clients));
        }
        let is_hit = |it: &&Happened| matches!(it, Happened::Shot { victim: Some(2), .. });
        assert_eq!(fight.happened.iter().filter(is_hit).count(), hits, "{height:?}");
    }
}

#[test]
fn neither_player_wins_every_race() {
    let mut fight = Fight::new();
    for x in 0..40 {
        for client in &mut fight.clients {
            client.submit(Command::Place(wall([x, 0, 9]))).unwrap();
        }
        fight.stand(8);
    }
    let owners: Vec<u64> = fight.server.world().pieces().map(|(_, piece)| piece.owner).collect();
    assert!(
        owners.len() == 40 && (10..=30).contains(&owners.iter().filter(|&&owner| owner == 1).count()),
        "{owners:?}"
    );
}

#[test]
fn a_new_client_may_take_up_the_session_of_one_that_has_gone() {
    let mut fight = Fight::new();
    for round in 0..2 {
        for x in 0..3 {
            fight.clients[0].submit(Command::Place(wall([x, 0, 9 + round]))).unwrap();
        }
        fight.stand(10);
        assert_eq!(fight.anns_refusals(), [""; 0]);
        fight.clients[0] = client("ann");
        fight.stand(20);
    }
    assert_eq!(fight.server.world().piece_count(), 6);
}

#[test]
fn the_game_hears_of_walkers_and_has_messages_of_its_own() {
    let mut fight = Fight::new();
    let ann = fight.guest(1);
    assert!(matches!(fight.happened[..], [Happened::Entered { .. }, Happened::Entered { .. }]));
    fight.happened.clear();
    fight.anns_events();
    fight.clients[0].say("ready").unwrap();
    fight.server.tell(ann, "fight").unwrap();
    fight.server.walker_mut(ann).unwrap().teleport([0.0, 10.0, 0.0]);
    fight.stand(40);
    assert!(fight.server.walker(ann).unwrap().is_grounded());
    fight.clients[0].disconnected();
    assert_eq!(fight.clients[0].say("gone").unwrap_err().code(), "offline");
    fight.stand(1);

    let [Happened::Said { player: 1, message, .. }, Happened::Landed { speed, .. }, Happened::Left { guest, .. }] =
        &fight.happened[..]
    else {
        panic!("{:?}", fight.happened)
    };
    assert_eq!((&message[..], speed.round(), *guest), (&b"ready"[..], 20.0, ann));
    assert!(fight.anns_events().iter().any(|it| matches!(it, Event::Told(message) if message == b"fight")));
    assert_eq!(fight.server.tell(ann, "late").unwrap_err().code(), "not_found");
    assert_eq!(fight.clients[1].say([0; 961]).unwrap_err().code(), "too_large");
}
