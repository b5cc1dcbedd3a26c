//! A folder with an SQLite file for each world.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use daiku::{Refusal, Result};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, ffi};

use super::{Claim, Failure, Kept, Log, Opened, Snapshot, from_a_newer_release, missing};

/// The file's `user_version`.
const VERSION: u32 = 1;
const EXTENSION: &str = "sqlite";
/// With `synchronous = FULL`, a commit is on the disk before it returns.
const SET_UP: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE IF NOT EXISTS snapshot (id INTEGER PRIMARY KEY CHECK (id = 1), sequence INTEGER NOT NULL, save BLOB NOT NULL, ledger BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS log (sequence INTEGER PRIMARY KEY, entry BLOB NOT NULL);";

struct SqliteLog {
    connection: Connection,
    /// Held so that no second server opens the world. The system lets go of it when this process ends, however it does.
    _lock: File,
}

/// The prefix keeps a name such as `con` from being that of a device on Windows.
fn path_of(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("world-{name}.{EXTENSION}"))
}

fn failed(path: &Path, why: impl std::fmt::Display) -> Refusal {
    Refusal::Io(format!("cannot use {}: {why}", path.display()))
}

pub fn open(folder: &Path, claim: &Claim) -> Result<Opened> {
    fs::create_dir_all(folder).map_err(|why| failed(folder, why))?;
    let path = path_of(folder, claim.name);
    let is_a_world =
        |entry: &fs::DirEntry| entry.path() != path && entry.path().extension().is_some_and(|it| it == EXTENSION);
    let first_snapshot =
        || claim.first_snapshot(fs::read_dir(folder).into_iter().flatten().flatten().filter(is_a_world).count());
    // Before any file is made, so that a name which is refused leaves nothing behind.
    let seed = (!path.exists()).then(first_snapshot).transpose()?;

    let lock = File::create(path.with_extension("lock")).map_err(|why| failed(&path, why))?;
    lock.try_lock().map_err(|_| failed(&path, "another server has it open"))?;
    let sql = |why| failed(&path, why);
    let mut log = SqliteLog { connection: Connection::open(&path).map_err(sql)?, _lock: lock };
    check_version(&log.connection, &path)?;
    log.connection.execute_batch(SET_UP).map_err(sql)?;
    let kept = match read_kept(&mut log.connection).map_err(sql)? {
        Some(kept) => kept,
        None => {
            let snapshot = seed.map_or_else(first_snapshot, Ok)?;
            log.connection.pragma_update(None, "user_version", VERSION).map_err(sql)?;
            log.write_snapshot(&snapshot).map_err(sql)?;
            Kept { snapshot, entries: Vec::new() }
        }
    };
    if let Some(most) = claim.config.limits.world_bytes {
        let page: u32 = log.connection.pragma_query_value(None, "page_size", |row| row.get(0)).map_err(sql)?;
        let pages = u32::try_from(most / u64::from(page)).unwrap_or(u32::MAX - 1).max(1);
        log.connection.pragma_update(None, "max_page_count", pages).map_err(sql)?;
    }
    Ok(Opened::Here(Box::new(log), kept))
}

pub fn read(folder: &Path, name: &str) -> Result<Kept> {
    let path = path_of(folder, name);
    if !path.exists() {
        return Err(missing(name));
    }
    let mut connection =
        Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(|why| failed(&path, why))?;
    check_version(&connection, &path)?;
    read_kept(&mut connection).map_err(|why| failed(&path, why))?.ok_or_else(|| missing(name))
}

fn check_version(connection: &Connection, path: &Path) -> Result<()> {
    let version: u32 =
        connection.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(|why| failed(path, why))?;
    if version > VERSION { Err(from_a_newer_release()) } else { Ok(()) }
}

fn read_kept(connection: &mut Connection) -> rusqlite::Result<Option<Kept>> {
    let transaction = connection.transaction()?;
    let snapshot = transaction.query_one("SELECT sequence, save, ledger FROM snapshot", [], |row| {
        Ok(Snapshot { sequence: row.get::<_, i64>(0)? as u64, save: row.get(1)?, ledger: row.get(2)? })
    });
    let Some(snapshot) = snapshot.optional()? else { return Ok(None) };
    let mut log = transaction.prepare("SELECT sequence, entry FROM log ORDER BY sequence")?;
    let entries =
        log.query_map([], |row| Ok((row.get::<_, i64>(0)? as u64, row.get(1)?)))?.collect::<Result<_, _>>()?;
    Ok(Some(Kept { snapshot, entries }))
}

impl SqliteLog {
    fn write_snapshot(&mut self, Snapshot { sequence, save, ledger }: &Snapshot) -> rusqlite::Result<()> {
        let transaction = self.connection.transaction()?;
        transaction.execute("DELETE FROM log WHERE sequence <= ?", [*sequence as i64])?;
        transaction.execute("REPLACE INTO snapshot VALUES (1, ?, ?, ?)", (*sequence as i64, save, ledger))?;
        transaction.commit()
    }
}

/// After a failed sync, a commit may be on the disk all the same. After a failed write it cannot be.
fn failure(error: rusqlite::Error) -> Failure {
    let refusal = Refusal::Io(format!("the server cannot store changes just now: {error}"));
    let is_unwritten = |error: &ffi::Error| {
        matches!(error.code, ErrorCode::DiskFull | ErrorCode::DatabaseBusy)
            || error.extended_code.get() == ffi::SQLITE_IOERR_WRITE
    };
    if error.sqlite_error().is_some_and(is_unwritten) { Failure::Refused(refusal) } else { Failure::Lost(refusal) }
}

impl Log for SqliteLog {
    fn append(&mut self, sequence: u64, entry: &[u8]) -> Result<(), Failure> {
        let insert = self.connection.prepare_cached("INSERT INTO log VALUES (?, ?)");
        insert.and_then(|mut insert| insert.execute((sequence as i64, entry))).map(drop).map_err(failure)
    }

    fn compact(&mut self, snapshot: &Snapshot) -> Result<(), Failure> {
        self.write_snapshot(snapshot).map_err(failure)
    }
}
