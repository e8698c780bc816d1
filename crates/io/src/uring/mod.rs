//! The path for Linux: io_uring.

#[allow(unsafe_code)]
mod ring;
mod streams;

pub(crate) use streams::Uring;
