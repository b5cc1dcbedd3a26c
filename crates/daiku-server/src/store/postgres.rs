//! Worlds that several servers share. PostgreSQL says which owns each, by a lease on its own clock.
//!
//! Each taking of a lease raises the world's epoch, and each write is one statement that first renews the lease of its own
//! epoch. So a former owner writes nothing, and one that is paused holds no lock that would keep the next one out.

use std::time::{Duration, Instant};

use daiku::{Refusal, Result};
use postgres::error::Severity;
use postgres::types::{ToSql, Type};
use postgres::{Client, NoTls};

use super::{Claim, Failure, Kept, Log, Opened, Snapshot, from_a_newer_release, missing};

const VERSION: i32 = 1;
const PATIENCE: Duration = Duration::from_secs(10);
/// The lock keeps two servers that start at once from both making the tables.
const SET_UP: &str = "
    SELECT pg_advisory_xact_lock(7373);
    CREATE TABLE IF NOT EXISTS daiku_worlds (
        name text PRIMARY KEY, version int NOT NULL, owner text NOT NULL, epoch bigint NOT NULL, leased_until timestamptz NOT NULL);
    CREATE TABLE IF NOT EXISTS daiku_snapshots (
        world text PRIMARY KEY, sequence bigint NOT NULL, save bytea NOT NULL, ledger bytea NOT NULL);
    CREATE TABLE IF NOT EXISTS daiku_log (world text, sequence bigint, entry bytea NOT NULL, PRIMARY KEY (world, sequence));";
const CREATE: &str = "
    WITH made AS (INSERT INTO daiku_worlds VALUES ($1, $2, '', 0, '-infinity') ON CONFLICT DO NOTHING RETURNING name)
    INSERT INTO daiku_snapshots SELECT name, 0, $3, $4 FROM made";
const TAKE: &str = "
    UPDATE daiku_worlds SET owner = $2, epoch = epoch + 1, leased_until = now() + make_interval(secs => $3)
    WHERE name = $1 AND leased_until < now() RETURNING epoch";
/// It is one statement, so that the snapshot and the entries are of one moment. The snapshot has the lowest sequence.
const READ: &str = "
    SELECT sequence, save, ledger FROM daiku_snapshots WHERE world = $1
    UNION ALL SELECT sequence, entry, NULL FROM daiku_log WHERE world = $1 ORDER BY 1";
const HELD: &str = "
    WITH held AS (
        UPDATE daiku_worlds SET leased_until = now() + make_interval(secs => $3) WHERE name = $1 AND epoch = $2 RETURNING name)";

struct PostgresLog {
    client: Client,
    name: String,
    epoch: i64,
    lease: Duration,
    renewed: Instant,
}

fn cause(error: &postgres::Error) -> String {
    std::error::Error::source(error).map_or_else(|| error.to_string(), |source| format!("{error}: {source}"))
}

fn failed(error: postgres::Error) -> Refusal {
    Refusal::Io(format!("cannot use PostgreSQL: {}", cause(&error)))
}

fn connect(url: &str) -> Result<Client> {
    let mut config: postgres::Config = url.parse().map_err(failed)?;
    let mut client = config.connect_timeout(PATIENCE).tcp_user_timeout(PATIENCE).connect(NoTls).map_err(failed)?;
    // A database that is set up for speed would say that a commit is made before it is on the disk.
    let is_hasty = client.query_one("SHOW synchronous_commit", &[]).map_err(failed)?.get::<_, &str>(0) == "off";
    let commits = if is_hasty { "SET synchronous_commit = on;" } else { "" };
    client.batch_execute(&format!("{commits} SET statement_timeout = '60s'")).map_err(failed)?;
    Ok(client)
}

/// The world's owner, if it is there.
fn owner_of(client: &mut Client, name: &str) -> Result<Option<String>> {
    let row = client.query_opt("SELECT version, owner FROM daiku_worlds WHERE name = $1", &[&name]).map_err(failed)?;
    if row.as_ref().is_some_and(|row| row.get::<_, i32>(0) > VERSION) {
        return Err(from_a_newer_release());
    }
    Ok(row.map(|row| row.get(1)))
}

pub fn open(url: &str, claim: &Claim) -> Result<Opened> {
    let (name, lease) = (claim.name, claim.config.lease);
    let mut client = connect(url)?;
    client.batch_execute(SET_UP).map_err(failed)?;
    if owner_of(&mut client, name)?.is_none() {
        let others: i64 = client.query_one("SELECT count(*) FROM daiku_worlds", &[]).map_err(failed)?.get(0);
        let Snapshot { save, ledger, .. } = claim.first_snapshot(others as usize)?;
        client.execute(CREATE, &[&name, &VERSION, &save, &ledger]).map_err(failed)?;
    }
    let Some(taken) = client.query_opt(TAKE, &[&name, &claim.own_address, &lease.as_secs_f64()]).map_err(failed)?
    else {
        return owner_of(&mut client, name)?.map(Opened::Elsewhere).ok_or_else(|| missing(name));
    };
    let mut log = PostgresLog { client, name: name.into(), epoch: taken.get(0), lease, renewed: Instant::now() };
    let kept = read_kept(&mut log.client, name)?;
    Ok(Opened::Here(Box::new(log), kept))
}

pub fn read(url: &str, name: &str) -> Result<Kept> {
    let mut client = connect(url)?;
    owner_of(&mut client, name)?;
    read_kept(&mut client, name)
}

fn read_kept(client: &mut Client, name: &str) -> Result<Kept> {
    let mut rows = client.query(READ, &[&name]).map_err(failed)?.into_iter();
    let first = rows.next().ok_or_else(|| missing(name))?;
    let snapshot = Snapshot {
        sequence: first.get::<_, i64>(0) as u64,
        save: first.get(1),
        ledger: first.try_get(2).map_err(failed)?,
    };
    Ok(Kept { snapshot, entries: rows.map(|row| (row.get::<_, i64>(0) as u64, row.get(1))).collect() })
}

impl PostgresLog {
    /// Runs the rest of a statement that starts by holding the lease for so long. It must count one row, if that is held.
    fn write(&mut self, lease: Duration, rest: &str, values: &[(&(dyn ToSql + Sync), Type)]) -> Result<(), Failure> {
        let seconds = lease.as_secs_f64();
        let holding: [(&(dyn ToSql + Sync), Type); 3] =
            [(&self.name, Type::TEXT), (&self.epoch, Type::INT8), (&seconds, Type::FLOAT8)];
        let started = Instant::now();
        match self.client.query_typed(&format!("{HELD} {rest}"), &[&holding, values].concat()) {
            Ok(rows) if rows.is_empty() => {
                Err(Failure::Lost(Refusal::Offline("another server has taken the world over".into())))
            }
            Ok(_) => {
                self.renewed = started;
                Ok(())
            }
            Err(error) => {
                // An error of the statement's own has rolled it back. After a broken connection, nobody knows.
                let is_rolled_back =
                    error.as_db_error().is_some_and(|error| error.parsed_severity() == Some(Severity::Error));
                let refusal = Refusal::Io(format!("the server cannot store changes just now: {}", cause(&error)));
                Err(if is_rolled_back { Failure::Refused(refusal) } else { Failure::Lost(refusal) })
            }
        }
    }
}

impl Log for PostgresLog {
    fn append(&mut self, sequence: u64, entry: &[u8]) -> Result<(), Failure> {
        let insert = "INSERT INTO daiku_log SELECT name, $4, $5 FROM held RETURNING 1";
        self.write(self.lease, insert, &[(&(sequence as i64), Type::INT8), (&entry, Type::BYTEA)])
    }

    fn compact(&mut self, Snapshot { sequence, save, ledger }: &Snapshot) -> Result<(), Failure> {
        let replace = ", dropped AS (DELETE FROM daiku_log WHERE world IN (SELECT name FROM held) AND sequence <= $4)
            UPDATE daiku_snapshots SET sequence = $4, save = $5, ledger = $6 WHERE world IN (SELECT name FROM held) RETURNING 1";
        self.write(
            self.lease,
            replace,
            &[(&(*sequence as i64), Type::INT8), (save, Type::BYTEA), (ledger, Type::BYTEA)],
        )
    }

    fn renew(&mut self) -> Result<(), Failure> {
        if self.renewed.elapsed() < self.lease / 4 { Ok(()) } else { self.write(self.lease, "SELECT 1 FROM held", &[]) }
    }
}

impl Drop for PostgresLog {
    /// Ends the lease, so that another server need not wait for that.
    fn drop(&mut self) {
        let _ = self.write(Duration::ZERO, "SELECT 1 FROM held", &[]);
    }
}
