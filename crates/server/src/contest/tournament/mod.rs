//! Creating, changing and following tournaments. Their rules are in `brickpong_contest`.

mod command;
mod creator;
mod csv;
mod feeds;
mod session;
#[cfg(test)]
mod tests;
mod view;

pub(super) use command::unnamed;
pub(crate) use command::{Command, OrganiserCommand};
pub(crate) use creator::TournamentCreator;
pub(crate) use csv::Separator;
pub(crate) use feeds::{FeedTask, TournamentFeeds, TournamentUpdater, parse_code};
pub(super) use session::Session;
pub(crate) use view::TournamentView;
