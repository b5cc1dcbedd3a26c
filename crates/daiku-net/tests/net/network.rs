//! A server, its store and its clients, joined by links that delay, stall and break.

use std::collections::VecDeque;

use daiku::{Claims, Refusal, World};
use daiku_net::{Area, Client, Credential, Event, GuestId, Happened, Hello, Options, Record, Server, Status};

/// Frames on their way, each with the tick at which it arrives.
type Pipe = VecDeque<(u64, Vec<u8>)>;

#[derive(Default)]
pub struct Link {
    pub guest: Option<GuestId>,
    up: Pipe,
    down: Pipe,
}

pub struct Peer {
    pub client: Client,
    pub player: u64,
    pub link: Option<Link>,
    /// In ticks, each way.
    pub latency: u64,
    pub stalled_until: u64,
    pub events: Vec<Event>,
}

/// A snapshot, and the log since.
#[derive(Default)]
pub struct Store {
    pub snapshot: (u64, Vec<u8>, Vec<u8>),
    pub log: Vec<(u64, Vec<u8>)>,
    pub is_full: bool,
}

impl Store {
    pub fn compact(&mut self, record: &Record) {
        self.snapshot = (record.sequence(), record.world().to_bytes(), record.ledger());
        self.log.clear();
    }

    pub fn read(&self) -> Record {
        let (sequence, save, ledger) = &self.snapshot;
        let mut record = Record::from_snapshot(*sequence, save, ledger, |_| None).unwrap();
        self.log.iter().for_each(|(sequence, entry)| record.replay(*sequence, entry).unwrap());
        record
    }
}

pub struct Network {
    pub server: Server<Option<Claims>>,
    policy: Option<Claims>,
    pub store: Store,
    pub peers: Vec<Peer>,
    pub now: u64,
    pub happened: Vec<Happened>,
    /// Every frame that has been sent, up and down.
    pub traffic: [Vec<Vec<u8>>; 2],
}

fn arrived(pipe: &mut Pipe, now: u64) -> Vec<Vec<u8>> {
    let count = pipe.iter().take_while(|(due, _)| *due <= now).count();
    pipe.drain(..count).map(|(_, frame)| frame).collect()
}

impl Network {
    pub fn new(world: World, policy: Option<Claims>) -> Self {
        let mut store = Store::default();
        store.compact(&Record::new(world));
        let server = Server::new(store.read(), policy.clone(), Options::default()).unwrap();
        Self { server, policy, store, peers: Vec::new(), now: 0, happened: Vec::new(), traffic: Default::default() }
    }

    /// Adds the next player, and waits until their area has arrived.
    pub fn add(&mut self, area: Option<Area>, latency: u64) -> usize {
        let index = self.peers.len();
        let client = Client::new(Credential::Guest(format!("player {index}")), area, 1);
        self.peers.push(Peer {
            client,
            player: index as u64 + 1,
            link: None,
            latency,
            stalled_until: 0,
            events: Vec::new(),
        });
        self.connect(index);
        self.run_until(|network| network.peers[index].client.status() == Status::Ready);
        index
    }

    pub fn client(&mut self, index: usize) -> &mut Client {
        &mut self.peers[index].client
    }

    pub fn connect(&mut self, index: usize) {
        self.peers[index].link = Some(Link::default());
        self.client(index).connected();
    }

    /// Loses all that is on its way. The server may not notice.
    pub fn cut(&mut self, index: usize, is_noticed: bool) {
        let guest = self.peers[index].link.take().and_then(|link| link.guest);
        guest.filter(|_| is_noticed).into_iter().for_each(|guest| self.server.leave(guest));
        self.client(index).disconnected();
    }

    pub fn restart(&mut self) {
        let record = self.store.read();
        assert_eq!(
            (record.world().digest(), record.ledger()),
            (self.server.record().world().digest(), self.server.record().ledger())
        );
        (0..self.peers.len()).for_each(|index| self.cut(index, false));
        self.server = Server::new(record, self.policy.clone(), Options::default()).unwrap();
    }

    pub fn tick(&mut self) {
        self.now += 1;
        for peer in &mut self.peers {
            let Some(link) = &mut peer.link else { continue };
            while let Some(frame) = peer.client.outgoing() {
                self.traffic[0].push(frame.clone());
                link.up.push_back(((self.now + peer.latency).max(peer.stalled_until), frame));
            }
            for frame in arrived(&mut link.up, self.now) {
                match link.guest {
                    Some(guest) => self.server.receive(guest, &frame).unwrap(),
                    None => {
                        link.guest = Some(self.server.join(&Hello::from_bytes(&frame).unwrap(), peer.player, "a name"))
                    }
                }
            }
        }
        let ticked = self.server.tick(|sequence, entry| {
            let has_room = !self.store.is_full;
            has_room
                .then(|| self.store.log.push((sequence, entry.into())))
                .ok_or_else(|| Refusal::Io("the disk is full".into()))
        });
        self.happened.extend(ticked.happened);
        for peer in &mut self.peers {
            if let Some(link) = &mut peer.link {
                for (_, frame) in ticked.frames.iter().filter(|(guest, _)| Some(*guest) == link.guest) {
                    self.traffic[1].push(frame.clone());
                    link.down.push_back(((self.now + peer.latency).max(peer.stalled_until), frame.clone()));
                }
                arrived(&mut link.down, self.now).iter().for_each(|frame| peer.client.receive(frame).unwrap());
            }
            peer.client.advance(1.0 / 30.0);
            peer.events.extend(std::iter::from_fn(|| peer.client.event()));
        }
    }

    pub fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.tick());
    }

    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..1000 {
            if is_done(self) {
                return;
            }
            self.tick();
        }
        panic!("it did not happen in 1,000 ticks");
    }

    /// Mends every link, and waits until every request is answered and every client has caught up.
    pub fn settle(&mut self) {
        for index in 0..self.peers.len() {
            if self.peers[index].link.is_none() {
                self.connect(index);
            }
        }
        self.run_until(|network| network.peers.iter().all(|peer| peer.client.unanswered() == 0));
        let tickets: Vec<_> = self.peers.iter_mut().map(|peer| peer.client.sync()).collect();
        let has = |(peer, ticket): (&Peer, &_)| {
            peer.events.iter().any(|event| matches!(event, Event::Synced(it) if it == ticket))
        };
        self.run_until(|network| network.peers.iter().zip(&tickets).all(has));
    }

    pub fn refusals(&self, index: usize) -> Vec<&'static str> {
        let code = |event: &Event| if let Event::Refused { refusal, .. } = event { Some(refusal.code()) } else { None };
        self.peers[index].events.iter().filter_map(code).collect()
    }
}
