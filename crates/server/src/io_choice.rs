//! `--io`.

use brickpong_io::Backend;
use std::io;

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
    /// Tries io_uring out, if it is wanted. The error is why it cannot be used: beside the path, if another will do.
    pub(crate) fn resolve(self) -> io::Result<(Backend, Option<io::Error>)> {
        let uring = || Backend::Uring.open().map(|_| (Backend::Uring, None));
        match self {
            IoChoice::Auto => uring().or_else(|cause| Ok((Backend::Portable, Some(cause)))),
            IoChoice::Uring => uring(),
            IoChoice::Portable => Ok((Backend::Portable, None)),
        }
    }
}
