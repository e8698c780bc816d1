//! What an operator can set, as command-line flags.

use crate::admission::AllowedOrigin;
use crate::limits::Limits;
use crate::site::site_name;
use crate::tls::HttpsSettings;
use brickpong_io::Backend;
use brickpong_sim::PHYSICS_HZ;
use brickpong_store::BackupOptions;
use clap::builder::BoolishValueParser;
use clap::value_parser;
use ipnet::IpNet;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::str::FromStr;
use tracing::info;

const MOST_WORKERS: u16 = 1024;

/// The flags of `brickpong serve` that concern the server itself. Flatten this into a clap command.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// Your community's name, for the front page, the browser's tab and links in chats
    ///
    /// Up to 60 characters.
    #[arg(long, value_name = "NAME", value_parser = site_name)]
    pub(crate) site_name: Option<String>,

    /// A Markdown file to show on the front page: your rules, contact and links
    ///
    /// Up to 16 KiB. It is read as the server starts.
    #[arg(long, value_name = "FILE")]
    pub(crate) about: Option<PathBuf>,

    /// Physics ticks a second
    ///
    /// From 30 to 480. A restored room keeps the rate that it was opened with.
    #[arg(long, value_name = "HZ", default_value_t = 120)]
    #[arg(value_parser = value_parser!(u16).range(i64::from(*PHYSICS_HZ.start())..=i64::from(*PHYSICS_HZ.end())))]
    pub(crate) physics_hz: u16,

    /// Batches a second
    #[arg(long, value_name = "HZ", default_value_t = 30, value_parser = value_parser!(u16).range(1..=240))]
    pub(crate) broadcast_hz: u16,

    /// Batches from one keyframe to the next; 1 is every batch [default: a second's worth]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    keyframe_every: Option<u32>,

    /// How sockets are read and written
    #[arg(long, value_name = "PATH", default_value = "auto")]
    pub(crate) io: IoChoice,

    /// Threads that run rooms and their sockets [default: one for each core]
    ///
    /// Up to 1,024. Rooms go to them in turn.
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(MOST_WORKERS)))]
    workers: Option<u16>,

    /// Another site whose pages may use this server, such as https://example.com, or * for any
    ///
    /// They may frame the game, open sockets and rooms, and read the API. Repeat it, or use commas.
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',')]
    pub(crate) allow_origin: Vec<AllowedOrigin>,

    /// The address or network of a proxy whose X-Forwarded-For is believed
    ///
    /// So is its X-Forwarded-Host. Repeat it, or use commas. What you give replaces the default, which is this machine.
    #[arg(long, value_name = "ADDR", value_delimiter = ',', value_parser = network, default_value = "127.0.0.1,::1")]
    pub(crate) trusted_proxy: Vec<IpNet>,

    /// With PostgreSQL: the HOST:PORT at which other nodes reach this one [default: the listening address]
    ///
    /// An IP address with no port, of either family, gets the listening port.
    #[arg(long, value_name = "HOST:PORT")]
    advertise: Option<String>,

    /// Where players reach this server's UDP port, if that is not at the page's host and the listening port
    ///
    /// Give it behind a proxy, or where the port is mapped to another. In a cluster each node needs its own.
    #[arg(long, value_name = "HOST:PORT")]
    pub(crate) datagram_address: Option<PublicAddress>,

    /// Do not open the UDP port, and keep every player on the WebSocket
    #[arg(long, value_parser = BoolishValueParser::new())]
    pub(crate) no_datagrams: bool,

    /// Finished matches to keep, with their replays
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..))]
    pub(crate) keep_matches: u32,

    /// Ranked matches to keep besides, and as many of tournaments
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u32).range(1..))]
    pub(crate) keep_contest_matches: u32,

    /// The size of the whole database [default: 4 GiB, plus its size when it was upgraded to have a limit]
    ///
    /// At least 16 MiB. Past it, old matches and players' totals and stars are deleted, first those of whoever has most.
    #[arg(long, value_name = "BYTES", value_parser = value_parser!(u64).range(16 << 20..=1 << 60))]
    pub(crate) max_database_bytes: Option<u64>,

    /// With SQLite: the folder for the server's own backups [default: FILE.backups, beside the database]
    #[arg(long, value_name = "DIR")]
    backup_dir: Option<PathBuf>,

    /// With SQLite: daily backups to keep. 0 makes none, not even before an upgrade
    ///
    /// Together they are kept within --max-database-bytes.
    #[arg(long, value_name = "N", default_value_t = 5)]
    keep_backups: u16,

    /// Do not let players share, try or play modes of their own
    ///
    /// Those that were shared are kept, and their authors can still withdraw them. A request gets `sharing_off`.
    #[arg(long, value_parser = BoolishValueParser::new())]
    pub(crate) no_sharing: bool,

    #[command(flatten)]
    pub https: HttpsSettings,

    #[command(flatten)]
    pub(crate) limits: Limits,
}

impl Settings {
    pub(crate) fn keyframe_every(&self) -> u32 {
        self.keyframe_every.unwrap_or(self.broadcast_hz.into())
    }

    /// How other nodes reach a server that listens at this address.
    pub(crate) fn advertise(&self, listening: SocketAddr) -> String {
        let Some(given) = &self.advertise else { return listening.to_string() };
        given.parse().map_or_else(|_| given.clone(), |ip| SocketAddr::new(ip, listening.port()).to_string())
    }

    pub(crate) fn backups(&self) -> Option<BackupOptions> {
        Some(BackupOptions { folder: self.backup_dir.clone(), keep: NonZeroU16::new(self.keep_backups)? })
    }

    pub(crate) fn workers(&self) -> u16 {
        let cores =
            || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_WORKERS.into()));
        self.workers.unwrap_or_else(|| cores() as u16)
    }

    #[cfg(test)]
    pub(crate) fn from_flags(flags: &[&str]) -> Settings {
        use clap::{Args, FromArgMatches};
        let command = Settings::augment_args(clap::Command::new("serve").no_binary_name(true));
        Settings::from_arg_matches(&command.get_matches_from(flags)).expect("the flags are valid")
    }
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "expected an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum IoChoice {
    /// io_uring where it works, and otherwise the portable path
    Auto,
    /// io_uring, or no start. It needs Linux 6.1, and containers often forbid it
    Uring,
    /// epoll or kqueue
    Portable,
}

impl IoChoice {
    /// Fails if io_uring is demanded and cannot be used at all.
    pub(crate) fn check(self) -> io::Result<()> {
        match self {
            IoChoice::Uring => Backend::Uring.open().map(drop),
            IoChoice::Auto | IoChoice::Portable => Ok(()),
        }
    }

    /// Starts all the workers on one path. A limit on locked memory may allow the first few rings and not the rest.
    pub(crate) fn start<T>(self, workers: impl Fn(Backend) -> io::Result<T>) -> io::Result<(T, Backend)> {
        let on = |backend, why_not_uring: Option<io::Error>| {
            let started = workers(backend)?;
            info!(io = %backend, why_not_uring = why_not_uring.map(tracing::field::display), "IO path chosen");
            Ok((started, backend))
        };
        match self {
            IoChoice::Auto => on(Backend::Uring, None).or_else(|cause| on(Backend::Portable, Some(cause))),
            IoChoice::Uring => on(Backend::Uring, None),
            IoChoice::Portable => on(Backend::Portable, None),
        }
    }
}

/// Where clients reach the UDP port, if that is not at the WebSocket's host.
#[derive(Clone, Debug)]
pub(crate) struct PublicAddress {
    pub(crate) host: url::Host,
    pub(crate) port: NonZeroU16,
}

impl FromStr for PublicAddress {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<PublicAddress, Self::Err> {
        let parse = |(host, port): (&str, &str)| {
            Some(PublicAddress { host: url::Host::parse(host).ok()?, port: port.parse().ok()? })
        };
        let address = typed.trim().rsplit_once(':').and_then(parse);
        address.ok_or("expected a host and a port, such as example.com:8080 or [2001:db8::1]:8080")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_advertised_ip_of_either_family_gets_the_listening_port() {
        for (given, advertised) in
            [("10.0.0.5", "10.0.0.5:8080"), ("fd00::5", "[fd00::5]:8080"), ("node-1:81", "node-1:81")]
        {
            let settings = Settings::from_flags(&["--advertise", given]);
            assert_eq!(settings.advertise("[::]:8080".parse().unwrap()), advertised);
        }
    }
}
