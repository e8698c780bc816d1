//! `brickpong serve`.

mod args;
mod config;
mod listen;
mod logs;
mod modes;
mod start;

pub(crate) use args::Args;
pub(crate) use config::{system_config, with_config_file, with_environment};
pub(crate) use start::{DEFAULT_DATABASE, data_folder, run};
