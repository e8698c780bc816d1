//! What both IO paths do.

use std::io;
use std::net::TcpStream;
use std::task::Waker;
use std::time::Duration;

/// A set of non-blocking streams, used by the thread that opened it. The caller gives each a small number as its key.
pub trait Driver {
    fn add(&mut self, key: usize, stream: TcpStream);

    /// Nothing more is received under this key. Input that was on its way may be lost.
    fn remove(&mut self, key: usize) -> TcpStream;

    /// Blocks until there may be input, the time is up, or the [`waker`](Driver::waker) is woken.
    fn wait(&mut self, timeout: Option<Duration>);

    fn waker(&self) -> Waker;

    /// Hands over what has arrived, in order for each key. No bytes means that the stream has ended or failed.
    /// It does not block, and leaves the rest of a flood for the next call.
    fn receive(&mut self, each: &mut dyn FnMut(usize, &[u8]));

    /// Writes what the kernel has room for, and does not block. A key may appear once.
    fn send(&mut self, writes: &mut [Write]);
}

pub struct Write<'a> {
    pub key: usize,
    pub bytes: &'a [u8],
    /// How many of the bytes were taken. It stays at 0 if there was no room.
    pub written: io::Result<usize>,
}

impl Write<'_> {
    pub fn new(key: usize, bytes: &[u8]) -> Write<'_> {
        Write { key, bytes, written: Ok(0) }
    }

    pub(crate) fn complete(&mut self, result: io::Result<usize>) {
        if !result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
            self.written = result;
        }
    }
}

/// The entry for this key. The list grows if it is too short.
pub(crate) fn slot<T: Default>(slots: &mut Vec<T>, key: usize) -> &mut T {
    if slots.len() <= key {
        slots.resize_with(key + 1, T::default);
    }
    &mut slots[key]
}
