//! The choice of an IO path.

use crate::driver::Driver;
use crate::portable::Portable;
use std::{fmt, io};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// A few system calls for all streams. It needs Linux 6.1, and containers often forbid it.
    Uring,
    /// One system call to learn which streams have input, and one for each read and write.
    Portable,
}

impl Backend {
    pub fn open(self) -> io::Result<Box<dyn Driver>> {
        match self {
            #[cfg(target_os = "linux")]
            Backend::Uring => Ok(Box::new(crate::uring::Uring::new()?)),
            #[cfg(not(target_os = "linux"))]
            Backend::Uring => Err(io::Error::new(io::ErrorKind::Unsupported, "only Linux has it")),
            Backend::Portable => Ok(Box::new(Portable::new()?)),
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Backend::Uring => "uring",
            Backend::Portable => "portable",
        })
    }
}
