//! The store against real databases.

#![cfg(unix)]

/// Runs each of these `async fn(Backend)` as one test on SQLite and one on PostgreSQL.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[tokio::test] async fn $test() { super::$test(super::Backend::sqlite()).await })*
        }
        mod postgres {
            $(#[tokio::test] async fn $test() { super::$test(super::Backend::postgres()).await })*
        }
    };
}

mod backend;
mod cluster;
mod connecting;
mod contests;
mod faults;
mod forgetting;
mod history;
mod like_with_like;
mod migration;
mod opening;
mod players;
mod postgres;
mod proxy;
mod retention;
mod rooms;
mod samples;
mod stars;
mod tables;
