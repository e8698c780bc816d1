//! The console's page at `/admin`, and its API under `/admin/api`.

mod modes;
mod nodes;
mod records;
mod reports;
mod requests;
mod rooms;
mod router;
mod sanctions;
mod tournaments;

pub(crate) use router::ConsoleRoutes;
