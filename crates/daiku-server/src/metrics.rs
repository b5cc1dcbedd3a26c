//! What Prometheus reads. No metric names a world or a player.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

/// In milliseconds.
const TICK_BUCKETS: [f64; 16] =
    [0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 10.0, 12.0, 16.0, 24.0, 33.0, 66.0, 250.0, 1000.0];

pub struct Metrics {
    registry: Registry,
    pub connections: Gauge,
    pub worlds: Gauge,
    pub turned_away: Counter,
    pub dropped: Counter,
    pub requests: Counter,
    pub store_failures: Counter,
    pub received_bytes: Counter,
    pub sent_bytes: Counter,
    pub tick_seconds: Histogram,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("daiku");
        let to = &mut registry;
        let ticks = Histogram::new(TICK_BUCKETS.map(|milliseconds| milliseconds / 1000.0));
        Self {
            connections: add(to, "connections", "Open connections", Gauge::default()),
            worlds: add(to, "worlds", "Worlds that are open here", Gauge::default()),
            turned_away: add(to, "turned_away", "Connections that were not let in", Counter::default()),
            dropped: add(to, "dropped", "Clients that were dropped for passing a limit", Counter::default()),
            requests: add(to, "requests", "Requests that were applied and stored", Counter::default()),
            store_failures: add(to, "store_failures", "Writes that the store did not take", Counter::default()),
            received_bytes: add(to, "received_bytes", "Bytes of frames from clients", Counter::default()),
            sent_bytes: add(to, "sent_bytes", "Bytes of frames to clients", Counter::default()),
            tick_seconds: add(to, "tick_seconds", "The time of a world's tick, with its write to the store", ticks),
            registry,
        }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

/// Adds one to a gauge for as long as it lives, and takes it off again even if a game's code panics.
pub(crate) struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_counted_is_taken_off_again_after_a_panic() {
        let gauge = Gauge::default();
        let count_and_panic = || {
            let _counted = Counted::new(&gauge);
            std::panic::resume_unwind(Box::new(gauge.get()));
        };
        let seen = std::panic::catch_unwind(count_and_panic).unwrap_err();
        assert_eq!((seen.downcast_ref(), gauge.get()), (Some(&1_i64), 0));
    }
}
