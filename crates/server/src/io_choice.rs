//! `--io`.

use brickpong_io::Backend;
use std::io;
use tracing::info;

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
