//! Every limit that an operator can set. Its comment is its help and its row in the manual.

use crate::rate_limiter::Rate;
use clap::value_parser;
use std::time::Duration;

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct Limits {
    /// The largest message or request body from a client
    ///
    /// A `join` is about 200 bytes. Past it: `message_too_large`.
    #[arg(long, value_name = "BYTES", default_value_t = 4096, value_parser = value_parser!(u32).range(256..=1 << 20))]
    pub(crate) max_message_bytes: u32,

    /// Messages a second from one client. Three seconds' worth may come at once
    ///
    /// A mouse sends up to 120, and a stall bunches them. Each fragment of a message counts. Past it: `rate_limited`.
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_message_rate: u32,

    /// Time to send an HTTP request
    ///
    /// It applies to a TLS handshake, again to the head, and again to the body. Only a trusted proxy may connect
    /// earlier than this before its first request. Past it: closed, or `timed_out`.
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = span)]
    pub(crate) handshake_timeout: Duration,

    /// How long an HTTP connection may wait for its next request. Keep it above your balancer's
    ///
    /// Google Cloud's is 600 s. With less, a request can meet a closing socket. Past it: closed.
    #[arg(long, value_name = "TIME", default_value = "620s", value_parser = span)]
    pub(crate) idle_timeout: Duration,

    /// Time from opening a WebSocket to sending `join`
    ///
    /// Past it: `join_timeout`.
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = span)]
    pub(crate) join_timeout: Duration,

    /// Time without an answer to a ping. Pings go out three times as often
    ///
    /// They also keep proxies from closing an idle lobby. Past it: `timed_out`, or `too_slow` for a client that sends
    /// but does not read.
    #[arg(long, value_name = "TIME", default_value = "19s", value_parser = span)]
    pub(crate) ping_timeout: Duration,

    /// How long a seat is held for a player whose connection is lost
    ///
    /// A pause does not count. Past it: `bad_token`.
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = span)]
    pub(crate) seat_grace: Duration,

    /// How long a created room, its host's token and a turn in its queue outlast a lost connection
    ///
    /// A host may be off sending the link. It does not apply if everyone sent `leave`, but it starts afresh
    /// for every room at a restart. Past it: `room_not_found`.
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = span)]
    pub(crate) room_grace: Duration,

    /// How long a created room waits for its first player
    ///
    /// Past it: `room_not_found`.
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = span)]
    pub(crate) unused_room_timeout: Duration,

    /// The countdown to a match. It is hidden because only tests change it: the protocol promises 3 s
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = span, hide = true)]
    pub(crate) countdown: Duration,

    /// Open WebSockets, and as many plain HTTP connections
    ///
    /// Past it: `too_many_connections`.
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_connections: u32,

    /// The same, from one address
    ///
    /// A LAN party shares one, and each of a tournament's 256 entrants holds two. Past half of either limit, an HTTP
    /// connection closes after its answer. Past it: `too_many_connections`.
    #[arg(long, value_name = "N", default_value_t = 640, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_connections_per_address: u32,

    /// API requests a second from one address. Ten seconds' worth may come at once
    ///
    /// `/api/` and `/rooms/` count. An open front page makes one every 3 s. Past it: `rate_limited`.
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_request_rate: u32,

    /// Replays and QR codes a minute for one address
    ///
    /// They are counted apart from other requests. Past it: `rate_limited`.
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_heavy_requests: u32,

    /// Bytes a second to and from one address on its WebSockets, and as many over HTTP. Ten seconds' worth may come at
    /// once
    ///
    /// A party of 256 that steers by touch needs about a third of it. Past it: `rate_limited`.
    #[arg(long, value_name = "BYTES", default_value_t = 8 << 20, value_parser = value_parser!(u32).range(16 << 10..))]
    pub(crate) max_traffic_per_address: u32,

    /// Memory for all HTTP answers that are waiting to be read
    ///
    /// Only API answers over 16 KiB count, and one that is larger by itself is sent alone. Past it: the address that
    /// holds the most loses its oldest download.
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 20, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_unsent_bytes: u32,

    /// Open rooms. One of a player's mode may count as several
    ///
    /// Past it: `too_many_rooms`. Tournaments, ranked and daily matches still get their rooms, up to half
    /// of this for one address.
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_rooms: u32,

    /// Open rooms that one address opened
    ///
    /// Quick play counts. Its tournaments, ranked and daily matches may have four times as many besides, up to half of
    /// `--max-rooms`. Past it: `too_many_rooms`, or the match waits.
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_rooms_per_address: u32,

    /// Seats and places in queues that one address holds, connected or not
    ///
    /// A party of 256 can drop out and come back. Seats that a contest books do not count. Past it:
    /// `too_many_connections`.
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_seats_per_address: u32,

    /// Rooms opened a minute by one address
    ///
    /// Quick play counts, and so do a ranked search, a daily attempt and a tournament's start. Past it:
    /// `rate_limited`.
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_new_rooms: u32,

    /// Wrong room codes and tokens a minute from one address
    ///
    /// Tournaments' codes count too. There are 47 million codes. Past it: `rate_limited`, though a right token still
    /// works.
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_wrong_codes: u32,

    /// People without a seat in one room, its queue included
    ///
    /// Past it: `spectators_full`.
    #[arg(long, value_name = "N", default_value_t = 128)]
    pub(crate) max_spectators: u32,

    /// Tournaments that are not finished
    ///
    /// They are counted over the whole cluster. Past it: `too_many_tournaments`.
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_tournaments: u32,

    /// The same, created from one address
    ///
    /// Ending one makes room. Past it: `too_many_tournaments`.
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_tournaments_per_address: u32,

    /// Tournaments created a minute by one address
    ///
    /// Past it: `rate_limited`.
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_new_tournaments: u32,

    /// Entries into tournaments a minute from one address
    ///
    /// Past it: `rate_limited`, though an entrant can still reconnect.
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_entries: u32,

    /// Reports of a name or a mode a minute from one address
    ///
    /// A room's players may all report one name together. Past it: `rate_limited`.
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_reports: u32,

    /// Wrong tokens for the console a minute from one address
    ///
    /// Enough for slips of the hand. A browser that has shown the right token before is exempt. Past it: `unauthorized`,
    /// whatever the token.
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_wrong_admin_tokens: u32,

    /// Shared modes, each counted once for each of its authors
    ///
    /// Each has 64 KiB of text at most, so a full table is a few GB, and far less with usual modes. Past it: `conflict`.
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_shared_modes: u32,

    /// The same, shared from one address
    ///
    /// A school's 100 pupils can share ten each. Past it: `conflict`.
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_shared_modes_per_address: u32,

    /// Modes shared a minute by one address
    ///
    /// A class of 30 can share twice in the same minute. Past it: `rate_limited`.
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_new_modes: u32,

    /// Milliseconds a minute spent on checking one address's modes, and as many on simulating them
    ///
    /// Each has one thread, so one address gets a third of it. Past it: `rate_limited`.
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u32).range(1..=60_000))]
    pub(crate) max_mode_work: u32,

    /// While ticks run this late on average, no new room is opened
    ///
    /// The mean is over 2 s. Running rooms go on, and can be joined. Past it: `overloaded`.
    #[arg(long, value_name = "TIME", default_value = "40ms", value_parser = span)]
    pub(crate) max_tick_lateness: Duration,
}

/// What the kernel may hold for one client. It doubles this, for its own bookkeeping.
pub(crate) const SEND_BUFFER_BYTES: usize = 16 << 10;
/// What the server holds beyond that, for the messages that are never skipped.
pub(crate) const OUTBOX_BYTES: usize = 64 << 10;
/// What may wait to be written to another node. Past this the link ends, and its clients join again.
pub(crate) const LINK_QUEUE_BYTES: usize = 64 << 20;
/// What the kernel may hold of an HTTP answer, beyond what is on the network.
#[cfg(target_os = "linux")]
pub(crate) const UNSENT_KERNEL_BYTES: u32 = 64 << 10;
/// For a route to make its answer, and again for the client to read it.
pub(crate) const ANSWER_TIME: Duration = Duration::from_mins(2);
/// TLS handshakes from one address. The 3,000 that may come at once let a party of 256 load the page together.
pub(crate) const HANDSHAKE_RATE: Rate = Rate::per_second(100, 30);
/// API requests that are being handled at once.
pub(crate) const REQUESTS_IN_PROGRESS: u32 = 4096;
pub(crate) const REQUESTS_IN_PROGRESS_PER_ADDRESS: u32 = 256;
/// QUIC handshakes that are under way. Whoever is past it plays on the WebSocket, and may try again.
pub(crate) const HANDSHAKES_AT_ONCE: u32 = 2048;
pub(crate) const HANDSHAKES_AT_ONCE_PER_ADDRESS: u32 = 256;
/// A stall longer than this slows the match instead of making it jump.
pub(crate) const CATCH_UP: Duration = Duration::from_millis(250);
/// Rows of a room's tally. Past this the lowest of someone who has left is dropped.
pub(crate) const TALLY_ROWS: usize = 64;
/// Keys that one room refuses. Past this the one that was kicked first is let in again.
pub(crate) const KICKED_KEYS: usize = 256;
/// Tokens of people whom an operator sent away, by which one room can tell them why. Past this they get `bad_token`.
pub(crate) const EXPELLED_TOKENS: usize = 16;
/// Live views that one node's console has open, and as many HTTP connections at `--admin-listen`.
pub(crate) const CONSOLE_CONNECTIONS: u32 = 256;
/// Rooms in one answer of `/api/rooms`.
pub(crate) const LISTED_ROOMS: usize = 200;

/// The text of a player's mode. Sixteen of the largest maps fill a quarter of this.
pub(crate) const MODE_BYTES: usize = 64 << 10;
/// A JSON body that holds such a text, with its escapes, and perhaps its values too.
pub(crate) const MODE_JSON_BYTES: usize = 4 * MODE_BYTES;
/// Bodies over `max_message_bytes` that are being read or handled at once.
pub(crate) const LARGE_BODIES: u32 = 512;
pub(crate) const LARGE_BODIES_PER_ADDRESS: u32 = 64;
pub(crate) const MODES_PER_AUTHOR: u32 = 100;

/// A time such as `500ms` or `2m`. A bare number is seconds.
fn span(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .filter(|span| !span.is_zero() && *span <= Duration::from_hours(24))
        .ok_or_else(|| "expected a time above zero and up to a day, such as 500ms, 30s or 2m".to_owned())
}

#[cfg(any(test, fuzzing))]
impl Default for Limits {
    fn default() -> Limits {
        use clap::{Args, FromArgMatches};
        let defaults = Limits::augment_args(clap::Command::new("serve")).get_matches_from(["serve"]);
        Limits::from_arg_matches(&defaults).expect("the defaults are valid")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_a_unit_or_is_seconds() {
        assert_eq!(span("250ms"), Ok(Duration::from_millis(250)));
        assert_eq!(span("1.5"), Ok(Duration::from_millis(1500)));
        for bad in ["0", "-1", "soon", "2years", "inf"] {
            assert!(span(bad).is_err(), "{bad}");
        }
    }
}
