//! Creating, changing and following tournaments. Their rules are in `brickpong_contest`.

mod code;
mod command;
mod editor;
mod founder;
mod registrar;
mod registrar_task;
mod rows;
mod session;
mod view;

pub(crate) use code::parse_code;
pub(super) use command::unnamed;
pub(crate) use command::{Command, Order};
pub(crate) use editor::Editor;
pub(crate) use founder::Founder;
pub(crate) use registrar::Registrar;
pub(crate) use registrar_task::RegistrarTask;
pub(super) use session::Session;
pub(crate) use view::TournamentView;
