//! A `brickpong serve` process on loopback.

use super::{eventually, join, new_room, patiently, start_match};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::RoomCode;
use std::fs::File;
use std::io::{BufRead, BufReader, Lines};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use tempfile::TempDir;

/// The binary, with none of the caller's settings.
pub(crate) fn brickpong() -> Command {
    without_settings(env!("CARGO_BIN_EXE_brickpong"))
}

fn without_settings(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("BRICKPONG_"))
    {
        command.env_remove(name);
    }
    // Or a machine that has the package would lend its service's file.
    command.env("BRICKPONG_CONFIG", "/dev/null");
    command
}

fn database_in(folder: &TempDir) -> String {
    format!("sqlite:{}", folder.path().join("test.db").display())
}

/// Killed when dropped. If the test is failing, its log is printed.
pub(crate) struct Server {
    pub(crate) endpoint: Endpoint,
    pub(crate) address: SocketAddr,
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
    folder: TempDir,
}

impl Server {
    /// Unless the flags say otherwise: a free port, a new database, the modes in `tests/modes`, a short
    /// `--countdown`, and the IO path that `TEST_IO` names.
    pub(crate) fn start(flags: &[&str]) -> Server {
        Server::launch(brickpong().arg("serve").args(flags))
    }

    /// The same, started by `wrapper`, which is a command that ends in running its arguments.
    pub(crate) fn under(wrapper: &[&str], flags: &[&str]) -> Server {
        let serve = [env!("CARGO_BIN_EXE_brickpong"), "serve"];
        Server::launch(without_settings(wrapper[0]).args(&wrapper[1..]).args(serve).args(flags))
    }

    /// The same, and SIGHUP stops it even when the tests run under `nohup`.
    pub(crate) fn with_default_sighup(flags: &[&str]) -> Server {
        Server::under(&["env", "--default-signal=HUP"], flags)
    }

    /// The same, for a command that needs more than flags.
    pub(crate) fn launch(command: &mut Command) -> Server {
        let folder = TempDir::new().unwrap();
        let mut process = command
            .env("BRICKPONG_LISTEN", "127.0.0.1:0")
            .env("BRICKPONG_DATABASE", database_in(&folder))
            .env("BRICKPONG_MODES", Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/modes"))
            // Tests share the machine, and only one of them is about a server that runs late.
            .env("BRICKPONG_MAX_TICK_LATENESS", "1h")
            .env("BRICKPONG_COUNTDOWN", "200ms")
            .env("BRICKPONG_IO", std::env::var("TEST_IO").unwrap_or("auto".to_owned()))
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap()).lines();
        let first_line = output.next().transpose().unwrap().unwrap_or_default();
        let Some(url) = first_line.trim().strip_prefix("brickpong is serving at ") else {
            process.wait().unwrap();
            panic!(
                "the server did not start: {}",
                std::fs::read_to_string(folder.path().join("log")).unwrap()
            );
        };
        let address = url.split_once("://").unwrap().1.trim_end_matches('/').parse().unwrap();
        Server { endpoint: url.parse().unwrap(), address, process, output, folder }
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// As a proxy on loopback would pass this client on.
    pub(crate) fn via_proxy(&self, client: &str) -> Endpoint {
        self.endpoint.clone().with_header("x-forwarded-for", client)
    }

    /// The URL of the database that it has unless a flag names another.
    pub(crate) fn database(&self) -> String {
        database_in(&self.folder)
    }

    pub(crate) fn pid(&self) -> u32 {
        self.process.id()
    }

    /// Of its standard output.
    pub(crate) fn next_line(&mut self) -> String {
        self.output.next().unwrap().unwrap()
    }

    pub(crate) fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Sends `TERM`, `INT`, `KILL`, `STOP` or `CONT`.
    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        // On a busy machine the process may run on for a moment.
        let state =
            || Command::new("ps").args(["-o", "stat=", "-p", &self.pid().to_string()]).output().unwrap();
        while name == "STOP" && !matches!(state().stdout.trim_ascii().first(), None | Some(b'T' | b'Z')) {}
    }

    pub(crate) async fn exited(&mut self) -> ExitStatus {
        eventually("the server exits", async || self.process.try_wait().unwrap()).await
    }

    /// By SIGTERM, and with success.
    pub(crate) async fn stop(&mut self) {
        self.signal("TERM");
        assert!(self.exited().await.success());
    }

    /// A sample such as `rooms` or `disconnects_total{cause="lost"}`. One that is absent is 0.
    pub(crate) async fn metric(&self, name: &str) -> f64 {
        let text = self.endpoint.get("/metrics").await.unwrap().text();
        let value = text.lines().find_map(|line| line.strip_prefix(&format!("brickpong_{name} ")));
        value.map_or(0.0, |value| value.parse().unwrap())
    }

    /// A private room of this mode with these people in it. The first is the host.
    pub(crate) async fn room_with<const N: usize>(
        &self,
        mode: &str,
        names: [&str; N],
    ) -> (RoomCode, [Client; N]) {
        let code = self.endpoint.create_room(&new_room(mode, false)).await.unwrap();
        let mut players = Vec::new();
        for name in names {
            players.push(patiently(self.endpoint.join(join(code, name))).await.unwrap());
        }
        (code, players.try_into().unwrap())
    }

    /// The same, once its match is running.
    pub(crate) async fn match_with<const N: usize>(
        &self,
        mode: &str,
        names: [&str; N],
    ) -> (RoomCode, [Client; N]) {
        let (code, mut players) = self.room_with(mode, names).await;
        start_match(&mut players).await;
        (code, players)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("--- the log of {} ---\n{}", self.address, self.log());
        }
    }
}
