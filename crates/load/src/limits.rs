//! Which of the server's flags a refusal comes from.

use brickpong_protocol::{ErrorCode, Refusal};

/// It guards the matches that are running, so raising it is no cure.
const OVERLOAD: &str = "--max-tick-lateness";

/// A code, words of its message, and the flag. One code serves several limits, and the first row that fits is the one.
const FLAGS: [(ErrorCode, &str, &str); 18] = [
    (ErrorCode::TooManyConnections, "held seats", "--max-seats-per-address"),
    (ErrorCode::TooManyConnections, "Your address", "--max-connections-per-address"),
    (ErrorCode::TooManyConnections, "file descriptors", "ulimit -n"),
    (ErrorCode::TooManyConnections, "", "--max-connections"),
    (ErrorCode::TooManyRooms, "address", "--max-rooms-per-address"),
    (ErrorCode::TooManyRooms, "", "--max-rooms"),
    (ErrorCode::TooManyTournaments, "address", "--max-tournaments-per-address"),
    (ErrorCode::TooManyTournaments, "", "--max-tournaments"),
    (ErrorCode::SpectatorsFull, "", "--max-spectators"),
    (ErrorCode::Overloaded, "another room", OVERLOAD),
    (ErrorCode::RateLimited, "rooms a minute", "--max-new-rooms"),
    (ErrorCode::RateLimited, "messages a second", "--max-message-rate"),
    (ErrorCode::RateLimited, "requests a second", "--max-request-rate"),
    (ErrorCode::RateLimited, "replays", "--max-heavy-requests"),
    (ErrorCode::RateLimited, "wrong room codes", "--max-wrong-codes"),
    (ErrorCode::RateLimited, "KiB a second", "--max-traffic-per-address"),
    (ErrorCode::RateLimited, "entries a minute", "--max-entries"),
    (ErrorCode::RateLimited, "may create", "--max-new-tournaments"),
];

/// `None` if no setting would have let the client in.
pub(crate) fn flag_to_raise(refusal: &Refusal) -> Option<&'static str> {
    let fits =
        |(code, words, _): &(ErrorCode, &str, &str)| *code == refusal.code && refusal.message.contains(words);
    FLAGS.into_iter().find(fits).map(|(.., flag)| flag)
}

/// What to do about refusals that come from this flag.
pub(crate) fn advice(flag: &str) -> String {
    match flag {
        OVERLOAD => format!("The server is overloaded, by its {flag}. Give it more cores, or add nodes."),
        _ => format!("Raise the server's {flag}."),
    }
}
