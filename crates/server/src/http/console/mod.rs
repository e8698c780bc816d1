//! The console's page at `/admin`, and its API under `/admin/api`.

mod guard;
mod modes;
mod nodes;
mod records;
mod reports;
mod requests;
mod rooms;
mod router;
mod sanctions;
mod tournaments;
mod watch;

pub(crate) use router::ConsoleRoutes;
