//! A real PostgreSQL on a loopback port: a server of a test's own, or a database on the one that tests share.

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub(crate) struct Postgres {
    /// It has the Unix socket too.
    pub(crate) folder: TempDir,
    user: Option<u32>,
    pub(crate) port: u16,
    /// `None` if the whole server is the test's.
    database: Option<String>,
}

impl Postgres {
    /// An empty database. It is on the server that `tests/run` has started, or without that on a new one.
    pub(crate) fn shared() -> Postgres {
        let mut postgres = shared_port().map_or_else(Postgres::start, Postgres::at);
        postgres.database = Some(format!("test_{:x}", random()));
        postgres.administer("createdb", &[]).unwrap();
        postgres
    }

    /// A whole server, for a test that stops it, or changes its settings or its roles.
    pub(crate) fn start() -> Postgres {
        let setup = ["--no-sync", "--auth=trust", "--username=brickpong", "--encoding=UTF8", "--locale=C"];
        Postgres::made_by("initdb", &setup)
    }

    /// Another server, which streams this one's changes.
    pub(crate) fn standby(&self) -> Postgres {
        let copy = [
            "--dbname",
            &self.url(),
            "--pgdata=data",
            "--checkpoint=fast",
            "--no-sync",
            "--write-recovery-conf",
        ];
        Postgres::made_by("pg_basebackup", &copy)
    }

    /// Promotes the standby, which has every commit by then. This server comes back read-only.
    pub(crate) fn hand_over_to(&self, standby: &Postgres) {
        self.run("pg_ctl", &["stop", "--mode=fast"]).unwrap();
        standby.run("pg_ctl", &["promote"]).unwrap();
        fs::write(self.folder.path().join("data/standby.signal"), "").unwrap();
        self.start_again();
    }

    fn made_by(program: &str, arguments: &[&str]) -> Postgres {
        let postgres = Postgres::at(free_port());
        postgres.run(program, arguments).unwrap();
        let settings = format!(
            "listen_addresses = '127.0.0.1'\nport = {}\nunix_socket_directories = '{}'\nshared_buffers = 16MB\n\
             fsync = off\n",
            postgres.port,
            postgres.folder.path().display()
        );
        let file = postgres.folder.path().join("data/postgresql.auto.conf");
        fs::write(&file, fs::read_to_string(&file).unwrap() + &settings).unwrap();
        postgres.start_again();
        postgres
    }

    fn at(port: u16) -> Postgres {
        let folder = TempDir::new().unwrap();
        let user = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        chown(folder.path(), user, user).unwrap();
        Postgres { folder, user, port, database: None }
    }

    pub(crate) fn url(&self) -> String {
        format!(
            "postgres://brickpong@127.0.0.1:{}/{}",
            self.port,
            self.database.as_deref().unwrap_or("postgres")
        )
    }

    /// Stops it as a crash would.
    pub(crate) fn stop(&self) {
        assert!(self.database.is_none(), "a test that stops PostgreSQL needs its own: use `Postgres::start`");
        self.run("pg_ctl", &["stop", "--mode=immediate"]).unwrap();
    }

    pub(crate) fn start_again(&self) {
        self.run("pg_ctl", &["start", "--log=log"]).unwrap();
    }

    /// Runs `sql`, and returns the connection, which holds any transaction that is left open.
    pub(crate) async fn execute(&self, sql: &str) -> PgConnection {
        let mut connection = PgConnection::connect(&self.url()).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        connection
    }

    pub(crate) async fn number(&self, sql: &str) -> i64 {
        let mut connection = PgConnection::connect(&self.url()).await.unwrap();
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut connection).await.unwrap()
    }

    /// Replaces files of its configuration, and starts it again.
    #[allow(dead_code, reason = "the product's tests share this file")]
    pub(crate) fn reconfigure(&self, files: &[(&str, &[u8])]) {
        for (name, contents) in files {
            let path = self.folder.path().join("data").join(name);
            fs::write(&path, contents).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
            chown(path, self.user, self.user).unwrap();
        }
        self.run("pg_ctl", &["restart", "--log=log"]).unwrap();
    }

    /// Runs `createdb` or `dropdb` on the test's database.
    fn administer(&self, program: &str, flags: &[&str]) -> Result<(), String> {
        let (port, database) = (format!("--port={}", self.port), self.database.as_deref().unwrap());
        self.run(program, &[&["--host=127.0.0.1", &port, "--username=brickpong", database], flags].concat())
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Result<(), String> {
        let mut command = Command::new(installed(program));
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env("PGDATA", self.folder.path().join("data"));
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        let output = command.output().map_err(|error| format!("{program}: {error}. Install PostgreSQL."))?;
        let log = fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
        output.status.success().then_some(()).ok_or_else(|| format!("{program}: {output:?}\n{log}"))
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        if shared_port() == Some(self.port) {
            self.administer("dropdb", &["--force"]).ok();
        } else {
            self.run("pg_ctl", &["stop", "--mode=immediate"]).ok();
        }
    }
}

fn shared_port() -> Option<u16> {
    std::env::var("TEST_POSTGRES_PORT").ok().map(|port| port.parse().unwrap())
}

fn random() -> u64 {
    RandomState::new().hash_one(())
}

/// Debian keeps the server's programs off the path.
fn installed(program: &str) -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let found = versions.map(|version| version.path().join("bin").join(program)).filter(|path| path.exists());
    found.max().unwrap_or_else(|| program.into())
}

/// Below the range that the kernel hands out, so that it stays free while its server restarts.
pub(crate) fn free_port() -> u16 {
    loop {
        let port = 10_000 + (random() % 10_000) as u16;
        // Holding this UDP port keeps every other test from choosing the number. A server needs its own for datagrams.
        if let Ok(claim) = UdpSocket::bind(("127.0.0.1", port + 10_000))
            && TcpListener::bind(("127.0.0.1", port)).is_ok()
        {
            std::mem::forget(claim);
            return port;
        }
    }
}
