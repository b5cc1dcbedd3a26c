//! Starting and stopping.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::Duration;

use daiku::{Refusal, Result};
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tracing::{info, warn};

use crate::config::Config;
use crate::game::Game;
use crate::metrics::Metrics;
use crate::worlds::{DEFAULT_WORLD, Host, Letter};
use crate::{connection, keeper};

/// So many connections past the limit are still answered: to be told that the server is full, or to ask after its health.
const SPARE_CONNECTIONS: usize = 32;
/// How long clients have to read their farewells, at a shutdown.
const LAST_ORDERS: Duration = Duration::from_secs(3);
/// A secret with fewer bytes than this can be guessed from any one token.
const SAFE_SECRET: usize = 32;

/// A server that runs on threads of its own. Dropping it shuts it down cleanly, and waits for that.
pub struct Running {
    host: Arc<Host>,
    address: SocketAddr,
    stop: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// Starts a server, and returns once it is listening and its [default world](DEFAULT_WORLD) is open.
pub fn start(config: Config, game: impl Game) -> Result<Running> {
    config.check()?;
    if config.secret.as_ref().is_some_and(|secret| secret.len() < SAFE_SECRET) {
        warn!("the secret is short enough to guess: give it at least {SAFE_SECRET} random bytes");
    }
    let wanted = config.listen;
    let failed = move |why: std::io::Error| Refusal::Io(format!("cannot listen on {wanted}: {why}"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let listener = std::net::TcpListener::bind(wanted).map_err(failed)?;
    listener.set_nonblocking(true).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let listener = {
        let _inside = runtime.enter();
        TcpListener::from_std(listener).map_err(failed)?
    };

    let host = Arc::new(Host {
        own_address: config.advertise.clone().unwrap_or_else(|| format!("ws://{address}")),
        config,
        metrics: Metrics::new(),
        is_stopping: false.into(),
        keep: Box::new(move |host, name, letters| keeper::keep(&game, host, name, letters)),
        open: Default::default(),
    });
    let (stop, stopped) = oneshot::channel();
    let accepting = host.clone();
    let thread = std::thread::Builder::new()
        .name("listener".into())
        .spawn(move || runtime.block_on(accept(accepting, listener, stopped)));
    let running = Running { host, address, stop: Some((stop, thread.map_err(failed)?)) };

    let (knock, answer) = std::sync::mpsc::channel();
    running.host.call_on(DEFAULT_WORLD, Letter::Knock(knock))?;
    answer.recv().unwrap_or_else(|_| Err(Refusal::Io("the game panicked as its world was opened".into())))?;
    info!(%address, "listening");
    Ok(running)
}

async fn accept(host: Arc<Host>, listener: TcpListener, mut stopped: oneshot::Receiver<()>) {
    let (mut connections, mut count) = (JoinSet::new(), 0);
    let most = host.config.limits.connections;
    loop {
        tokio::select! {
            _ = &mut stopped => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) if connections.len() < most.saturating_add(SPARE_CONNECTIONS) => {
                    count += 1;
                    connections.spawn(connection::serve(host.clone(), stream, count, connections.len() < most));
                }
                Ok(_) => drop(host.metrics.turned_away.inc()),
                Err(why) => {
                    warn!(%why, "cannot take a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            },
        }
        host.metrics.connections.set(connections.len() as i64);
    }
    drop(listener);
    let _ = tokio::time::timeout(LAST_ORDERS, connections.join_all()).await;
}

impl Running {
    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// That address as a client takes it.
    pub fn url(&self) -> String {
        format!("ws://{}", self.address)
    }

    /// What it serves at `/metrics`.
    pub fn metrics(&self) -> String {
        self.host.metrics.text()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.host.is_stopping.store(true, Relaxed);
        if let Some((stop, thread)) = self.stop.take() {
            drop(stop);
            let _ = thread.join();
        }
        let threads = std::mem::take(&mut self.host.open().threads);
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}
