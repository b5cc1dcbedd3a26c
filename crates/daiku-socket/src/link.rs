//! One WebSocket, on a thread of its own.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;
use tokio_tungstenite::connect_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

const TIME_TO_CONNECT: Duration = Duration::from_secs(10);
/// A server pings every ten seconds, so one that is silent for this long is gone.
const SILENCE: Duration = Duration::from_secs(30);
/// The largest frame from a server. The first holds all of a world's scenery.
const MOST_FRAME_BYTES: usize = 256 << 20;
/// With so many frames unread, it stops reading, and the server will drop it. It resumes when it is next polled.
const MOST_UNREAD: usize = 4096;

pub enum Arrival {
    Opened,
    Frame(Vec<u8>),
    Closed(String),
}

/// Dropping it closes the socket.
pub struct Link {
    pub outgoing: UnboundedSender<Vec<u8>>,
    pub arrivals: Receiver<Arrival>,
}

impl Link {
    pub fn open(url: String) -> Self {
        let (outgoing, to_send) = unbounded_channel();
        let (arrived, arrivals) = sync_channel(MOST_UNREAD);
        let failed = arrived.clone();
        let run = move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let ended =
                runtime.map_err(|why| why.to_string()).and_then(|it| it.block_on(carry(&url, to_send, &arrived)));
            let _ = arrived.send(Arrival::Closed(ended.err().unwrap_or_else(|| "the connection was closed".into())));
        };
        if let Err(why) = std::thread::Builder::new().name("daiku-socket".into()).spawn(run) {
            let _ = failed.send(Arrival::Closed(why.to_string()));
        }
        Self { outgoing, arrivals }
    }
}

async fn carry(
    url: &str,
    mut to_send: UnboundedReceiver<Vec<u8>>,
    arrived: &SyncSender<Arrival>,
) -> Result<(), String> {
    // This fails only if the program has chosen a provider already, and then that one serves.
    #[allow(deprecated, reason = "the provider with post-quantum key exchange takes minutes more to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config =
        WebSocketConfig::default().max_message_size(Some(MOST_FRAME_BYTES)).max_frame_size(Some(MOST_FRAME_BYTES));
    let connecting = timeout(TIME_TO_CONNECT, connect_async_with_config(url, Some(config), true));
    let (socket, _) = connecting.await.map_err(|_| "it does not answer")?.map_err(|why| why.to_string())?;
    let (mut writer, mut reader) = socket.split();
    let _ = arrived.send(Arrival::Opened);

    let writing = async {
        while let Some(frame) = to_send.recv().await {
            writer.send(Message::binary(frame)).await.map_err(|why| why.to_string())?;
        }
        writer.close().await.map_err(|why| why.to_string())
    };
    let reading = async {
        while let Some(message) = timeout(SILENCE, reader.next()).await.map_err(|_| "it has fallen silent")? {
            if let Message::Binary(frame) = message.map_err(|why| why.to_string())?
                && arrived.send(Arrival::Frame(frame.into())).is_err()
            {
                break;
            }
        }
        Ok(())
    };
    // Reading comes first, since a farewell says more than the failed write that follows it.
    tokio::select! {
        biased;
        ended = reading => ended,
        ended = writing => ended,
    }
}
