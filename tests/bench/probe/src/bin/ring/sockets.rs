//! Sends and receives through io_uring.
//!
//! The kernel uses a request's socket and memory after the call that made it has returned. So all of them are
//! `'static`, and that is what makes the `unsafe` here sound.

use io_uring::types::{BufRingEntry, Fd, SubmitArgs, Timespec};
use io_uring::{IoUring, cqueue, opcode, squeue};
use std::alloc::{Layout, alloc_zeroed};
use std::io;
use std::net::TcpStream;
use std::os::fd::{AsRawFd, RawFd};

/// Enough for a tick of more clients than one core holds.
const REQUESTS: u32 = 16_384;
const BUFFERS: u16 = 16_384;
const BUFFER_BYTES: usize = 256;
const BUFFER_GROUP: u16 = 0;
/// The `user_data` of a send. That of a receive is its socket.
const SEND: u64 = u64::MAX;

/// Queue work with [`drain`](Sockets::drain) and [`send`](Sockets::send), then [`exchange`](Sockets::exchange).
pub struct Sockets {
    ring: IoUring,
    buffers: Buffers,
}

impl Sockets {
    pub fn new() -> io::Result<Sockets> {
        // Deferred, so that an input wakes nobody and waits for the tick.
        let ring = IoUring::builder().setup_single_issuer().setup_defer_taskrun().build(REQUESTS)?;
        Ok(Sockets { buffers: Buffers::register(&ring)?, ring })
    }

    /// From now on, reads and discards all that this socket receives.
    pub fn drain(&mut self, socket: &'static TcpStream) -> io::Result<()> {
        self.receive(socket.as_raw_fd())
    }

    /// Bytes for which the socket has no room are dropped.
    pub fn send(&mut self, socket: &'static TcpStream, bytes: &'static [u8]) -> io::Result<()> {
        let send = opcode::Send::new(Fd(socket.as_raw_fd()), bytes.as_ptr(), bytes.len() as u32);
        let send = send.flags(libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL).build();
        self.queue(&send.flags(squeue::Flags::SKIP_SUCCESS).user_data(SEND))
    }

    /// One system call, which does not wait. The kernel reads as many sockets as there are completions asked for, or a
    /// few dozen if that is more, and leaves the rest for a later call.
    pub fn exchange(&mut self) -> io::Result<()> {
        let no_time = Timespec::new();
        match self.ring.submitter().submit_with_args(REQUESTS as usize, &SubmitArgs::new().timespec(&no_time))
        {
            Err(error) if error.raw_os_error() != Some(libc::ETIME) => return Err(error),
            _ => {}
        }
        let mut stopped = Vec::new();
        for done in self.ring.completion().filter(|done| done.user_data() != SEND) {
            if let Some(buffer) = cqueue::buffer_select(done.flags()) {
                self.buffers.provide(buffer);
            }
            let is_open = done.result() > 0 || done.result() == -libc::ENOBUFS;
            if is_open && !cqueue::more(done.flags()) {
                stopped.push(done.user_data() as RawFd);
            }
        }
        stopped.into_iter().try_for_each(|socket| self.receive(socket))
    }

    fn receive(&mut self, socket: RawFd) -> io::Result<()> {
        self.queue(&opcode::RecvMulti::new(Fd(socket), BUFFER_GROUP).build().user_data(socket as u64))
    }

    fn queue(&mut self, request: &squeue::Entry) -> io::Result<()> {
        // SAFETY: Its socket is never closed, and its memory is never freed.
        unsafe { self.ring.submission().push(request) }.map_err(io::Error::other)
    }
}

/// The memory from which the kernel picks a buffer for each input.
struct Buffers {
    entries: *mut BufRingEntry,
    bytes: *mut u8,
    tail: u16,
}

impl Buffers {
    fn register(ring: &IoUring) -> io::Result<Buffers> {
        let entries = leak_pages(usize::from(BUFFERS) * size_of::<BufRingEntry>()).cast();
        // SAFETY: `entries` begins on a page, has room for `BUFFERS` entries, and is never freed.
        unsafe { ring.submitter().register_buf_ring_with_flags(entries as u64, BUFFERS, BUFFER_GROUP, 0) }?;
        let mut buffers =
            Buffers { entries, bytes: leak_pages(usize::from(BUFFERS) * BUFFER_BYTES), tail: 0 };
        (0..BUFFERS).for_each(|buffer| buffers.provide(buffer));
        Ok(buffers)
    }

    fn provide(&mut self, buffer: u16) {
        // SAFETY: The index is in bounds, and the kernel reads entries only while this thread is in `enter`.
        let entry = unsafe { &mut *self.entries.add(usize::from(self.tail % BUFFERS)) };
        entry.set_addr(self.bytes as u64 + (usize::from(buffer) * BUFFER_BYTES) as u64);
        entry.set_len(BUFFER_BYTES as u32);
        entry.set_bid(buffer);
        self.tail = self.tail.wrapping_add(1);
        // SAFETY: `entries` is the registered ring, and every entry before the tail is filled in.
        unsafe { BufRingEntry::publish_tail(self.entries, self.tail) };
    }
}

fn leak_pages(bytes: usize) -> *mut u8 {
    const LARGEST_PAGE: usize = 64 << 10;
    let layout = Layout::from_size_align(bytes.max(1), LARGEST_PAGE).expect("the size is small");
    // SAFETY: The size is not zero.
    let memory = unsafe { alloc_zeroed(layout) };
    assert!(!memory.is_null(), "out of memory");
    memory
}
