//! Bots that walk and build in a town, on a real server over loopback.

use std::time::{Duration, Instant};

use daiku::{Claims, Command, Input, Kind, Piece, Vec3, World};
use daiku_bench::town::Town;
use daiku_net::{Area, Credential, Event, GuestId, Happened, Server};
use daiku_server::{Config, Game, Storage};
use daiku_socket::Connection;
use fastrand::Rng;

use crate::timing::heading;

const PIECES: usize = 100_000;
const RADIUS: f64 = 60.0;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
const MEASURED: Duration = Duration::from_secs(20);
/// How many bots start to join in each tick.
const JOINING: usize = 2;

/// The town, in which each new walker is put somewhere of its own.
struct Scattered {
    town: Town,
    placed: std::sync::Mutex<std::collections::BTreeSet<GuestId>>,
}

impl Game for Scattered {
    type Policy = Claims;

    fn seed(&self, _: &str) -> Option<World> {
        Some(self.town.world.clone())
    }

    fn policy(&self, _: &str) -> Claims {
        Claims::default()
    }

    fn tick(&self, _: &str, server: &mut Server<Claims>, _: &[Happened]) {
        let Ok(mut placed) = self.placed.lock() else { return };
        for guest in server.guests().map(|(guest, _)| guest).filter(|guest| !placed.contains(guest)).collect::<Vec<_>>()
        {
            if let Some(walker) = server.walker_mut(guest) {
                walker.teleport(self.town.feet(&mut Rng::with_seed(guest.0.into())));
                placed.insert(guest);
            }
        }
    }
}

struct Bot {
    connection: Connection,
    started: Instant,
    time_to_join: Option<Duration>,
    way: Vec3,
    losses: usize,
}

impl Bot {
    fn tick(&mut self, rng: &mut Rng, is_building: bool) {
        self.connection.poll();
        while let Some(event) = self.connection.event() {
            match event {
                Event::Entered => self.time_to_join = self.time_to_join.or(Some(self.started.elapsed())),
                Event::Farewell(_) => self.losses += 1,
                _ => {}
            }
        }
        let client = self.connection.client_mut();
        let Some(walker) = client.walker() else { return };
        let feet = walker.feet();
        if walker.velocity().length() < 2.0 || rng.u8(..60) == 0 {
            let (sin, cos) = (rng.f64() * std::f64::consts::TAU).sin_cos();
            self.way = Vec3::new(cos, 0.0, sin);
        }
        client.step(Input::walk(self.way * 4.0), 0.0);
        if is_building {
            // It takes down a wall of its own if the slot has one, and else tries other slots until one is free.
            let turns = [self.way, -self.way, self.way.cross(Vec3::Y), Vec3::Y.cross(self.way)];
            let looks = turns.into_iter().chain(turns.map(|way| way + Vec3::Y * 2.0));
            let sites: Vec<_> = looks
                .filter_map(|look| client.world().aim(Kind::Wall, feet, feet + Vec3::Y * 1.5, look).ok())
                .collect();
            sites.into_iter().any(|site| {
                let own = client
                    .world()
                    .piece_at(site)
                    .filter(|&id| client.world().piece(id).map(|it| it.owner) == client.player());
                client.submit(own.map_or(Command::Place(Piece::new(site)), Command::remove)).is_ok()
            });
        }
        self.connection.send();
    }
}

/// A counter's value in the server's metrics.
fn counter(metrics: &str, name: &str) -> f64 {
    metrics.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).unwrap_or(0.0)
}

/// The upper bound, in milliseconds, of the bucket that holds a share of the ticks between two readings.
fn tick_quantile([before, after]: [&str; 2], share: f64) -> f64 {
    let since = |name: &str| counter(after, name) - counter(before, name);
    let mut buckets = after
        .lines()
        .filter(|line| line.starts_with("daiku_tick_seconds_bucket"))
        .filter_map(|line| line.split(' ').next());
    let found = buckets.find(|bucket| since(bucket) >= share * since("daiku_tick_seconds_count"));
    found
        .and_then(|bucket| bucket.split('"').nth(1)?.parse::<f64>().ok())
        .map_or(f64::INFINITY, |seconds| seconds * 1000.0)
}

pub fn measure(count: usize) -> Result<(), String> {
    let folder = tempfile::tempdir().map_err(|why| why.to_string())?;
    let town = Town::new(PIECES, 0.3);
    let middle = town.feet(&mut Rng::with_seed(0));
    let mut config = Config::new(Storage::Folder(folder.path().into()));
    config.listen.set_port(0);
    config.limits.connections = count;
    config.options.spawn = Some(middle);
    let server =
        daiku_server::start(config, Scattered { town, placed: Default::default() }).map_err(|why| why.to_string())?;

    let (mut rng, mut bots) = (Rng::with_seed(1), Vec::<Bot>::new());
    let (mut due, mut ticks, mut measuring) = (Instant::now(), 0, None::<(Instant, String, usize)>);
    while measuring.as_ref().is_none_or(|(since, ..)| since.elapsed() < MEASURED) {
        for _ in 0..JOINING.min(count - bots.len()) {
            let credential = Credential::Guest(format!("bot {}", bots.len()));
            let mut connection = Connection::open(&server.url(), credential, Some(Area::new(middle, RADIUS)))
                .map_err(|why| why.to_string())?;
            connection.client_mut().enter();
            bots.push(Bot { connection, started: Instant::now(), time_to_join: None, way: Vec3::X, losses: 0 });
        }
        ticks += 1;
        for (index, bot) in bots.iter_mut().enumerate() {
            bot.tick(&mut rng, (ticks + index).is_multiple_of(15));
        }
        if measuring.is_none() && ticks > count / JOINING + 90 {
            measuring = Some((Instant::now(), server.metrics(), ticks));
        }
        due = (due + TICK).max(Instant::now() - TICK);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }

    let (Some((since, before, first_tick)), after) = (measuring, server.metrics()) else { return Ok(()) };
    let seconds = since.elapsed().as_secs_f64();
    let grown = |name| counter(&after, name) - counter(&before, name);
    let for_each_bot = |name| grown(name) / seconds / count as f64;
    let mut joins: Vec<Duration> = bots.iter().filter_map(|bot| bot.time_to_join).collect();
    joins.sort();
    let join = |index: usize| joins.get(index).map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0);

    heading(&format!("{count} bots in a town of {PIECES} pieces, each holding {RADIUS} m"), &["what", "figure"]);
    println!(
        "| the server's tick, mean | {:.1} ms |",
        1000.0 * grown("daiku_tick_seconds_sum") / grown("daiku_tick_seconds_count")
    );
    println!("| its 99th percentile | under {} ms |", tick_quantile([&before, &after], 0.99));
    println!("| each bot's steps in a second | {:.1} |", (ticks - first_tick) as f64 / seconds);
    println!("| its changes that were applied in a second | {:.2} |", for_each_bot("daiku_requests_total"));
    println!("| bytes in a second to it | {:.0} |", for_each_bot("daiku_sent_bytes_total"));
    println!("| and from it | {:.0} |", for_each_bot("daiku_received_bytes_total"));
    println!(
        "| the time to join, median and longest | {:.0} and {:.0} ms |",
        join(joins.len() / 2),
        join(joins.len().wrapping_sub(1))
    );
    println!("| connections lost | {} |", bots.iter().map(|bot| bot.losses).sum::<usize>());
    Ok(())
}
