//! One io_uring, behind a safe interface. This is the project's only `unsafe` code.
//!
//! The kernel is given raw pointers, which no library can check without owning the buffers and the event loop.
//! `tests/bench/compare` measures what that saves against the portable path. There are two kinds of pointer:
//!
//! - Receive buffers belong to the [`Ring`]. One is the kernel's from when it is lent until a completion names it.
//! - Bytes to send are borrowed, and [`Ring::send`] does not return until every one of its sends has completed.

use io_uring::types::{BufRingEntry, Fd, SubmitArgs, Timespec};
use io_uring::{EnterFlags, IoUring, cqueue, opcode, squeue};
use std::io::{self, Write};
use std::os::fd::RawFd;
use std::ptr::NonNull;
use std::time::Duration;

const SUBMISSIONS: u32 = 512;
const COMPLETIONS: u32 = 4096;
/// A power of two. They are lent again as soon as they are read, so few are needed.
const BUFFERS: u16 = 512;
/// An input fits one. A longer message takes several.
const BUFFER_BYTES: usize = 128;
const BUFFER_GROUP: u16 = 0;

/// Tags from here up are the ring's own.
pub(super) const FIRST_OWN_TAG: u64 = 1 << 63;
const CANCELLATION: u64 = u64::MAX;

/// The kernel wants the entries on a page boundary. No page is larger than this.
#[repr(C, align(65536))]
struct Pool {
    entries: [BufRingEntry; BUFFERS as usize],
    buffers: [[u8; BUFFER_BYTES]; BUFFERS as usize],
}

pub(super) struct Ring {
    ring: IoUring,
    /// Shared with the kernel, so no reference to the whole of it is ever made.
    pool: NonNull<Pool>,
    lent: u16,
    /// Completions of receives, not yet handed on.
    received: Vec<cqueue::Entry>,
}

pub(super) struct Received<'a> {
    pub(super) tag: u64,
    pub(super) bytes: io::Result<&'a [u8]>,
    /// If false, no more completions will come for this tag.
    pub(super) goes_on: bool,
}

impl Ring {
    pub(super) fn new() -> io::Result<Ring> {
        // Deferred, so that input wakes nobody, and is copied only when it is asked for.
        let mut setup = IoUring::builder();
        setup.setup_single_issuer().setup_defer_taskrun().setup_submit_all().setup_cqsize(COMPLETIONS);
        let ring = setup.build(SUBMISSIONS)?;
        // SAFETY: a pool is integers alone, for which zero is valid.
        let pool = NonNull::from(Box::leak(unsafe { Box::<Pool>::new_zeroed().assume_init() }));
        let mut ring = Ring { ring, pool, lent: 0, received: Vec::new() };
        let (submitter, entries) = (ring.ring.submitter(), pool.as_ptr() as u64);
        // SAFETY: the entries are the pool's first field, and it is freed only once it is unregistered.
        unsafe { submitter.register_buf_ring_with_flags(entries, BUFFERS, BUFFER_GROUP, 0) }?;
        (0..BUFFERS).for_each(|buffer| ring.lend(buffer));
        Ok(ring)
    }

    /// Receives from this socket until it ends or is [cancelled](Ring::cancel).
    pub(super) fn start_receiving(&mut self, socket: RawFd, tag: u64) {
        assert!(tag < FIRST_OWN_TAG);
        // SAFETY: it holds no pointer.
        unsafe { self.push(opcode::RecvMulti::new(Fd(socket), BUFFER_GROUP).build().user_data(tag)) };
    }

    /// When this returns, nothing that is queued names the socket by its number, so it may be closed.
    pub(super) fn cancel(&mut self, tag: u64) {
        // SAFETY: it holds no pointer.
        unsafe { self.push(opcode::AsyncCancel::new(tag).build().user_data(CANCELLATION)) };
        self.submit();
    }

    pub(super) fn wait(&mut self, timeout: Option<Duration>) {
        if self.received.is_empty() {
            let (timeout, args) = (timeout.map(Timespec::from), SubmitArgs::new());
            let args = timeout.as_ref().map_or(args, |timeout| args.timespec(timeout));
            check(self.ring.submitter().submit_with_args(1, &args));
        }
    }

    /// Has the kernel do its deferred receives, until the buffers run low, and hands them on. Returns how many there were.
    pub(super) fn receive(&mut self, mut each: impl FnMut(Received)) -> usize {
        // Since Linux 6.13, one call does only about twenty deferred receives.
        loop {
            let (queued, before) = (self.ring.submission().len() as u32, self.received.len());
            // SAFETY: there is no argument, and whatever is queued was vouched for when it was pushed.
            check(unsafe {
                self.ring.submitter().enter::<()>(queued, 0, EnterFlags::GETEVENTS.bits(), None)
            });
            self.reap(|_, _| unreachable!("no send outlasts its call"));
            if self.received.len() == before || self.received.len() > usize::from(BUFFERS / 2) {
                break;
            }
        }
        let mut received = std::mem::take(&mut self.received);
        let count = received.len();
        for completion in received.drain(..) {
            let buffer = cqueue::buffer_select(completion.flags());
            let bytes = result(&completion).map(|length| match buffer {
                // SAFETY: the completion has given this buffer back, and it is lent again only after `each`.
                Some(buffer) => unsafe { &(&(*self.pool.as_ptr()).buffers[usize::from(buffer)])[..length] },
                None => &[],
            });
            each(Received { tag: completion.user_data(), bytes, goes_on: cqueue::more(completion.flags()) });
            buffer.into_iter().for_each(|buffer| self.lend(buffer));
        }
        self.received = received;
        count
    }

    /// Gives each send's result, in the same order.
    pub(super) fn send(&mut self, sends: &[(RawFd, &[u8])]) -> Vec<io::Result<usize>> {
        let mut results: Vec<_> = sends.iter().map(|_| Ok(0)).collect();
        let pending_sends = AbortOnDrop;
        for (first, sends) in (0..).step_by(SUBMISSIONS as usize).zip(sends.chunks(SUBMISSIONS as usize)) {
            for (index, &(socket, bytes)) in (first..).zip(sends) {
                let length = bytes.len().min(i32::MAX as usize) as u32;
                let send = opcode::Send::new(Fd(socket), bytes.as_ptr(), length);
                // With `MSG_DONTWAIT` a send completes as it is submitted, even if there is no room.
                let send = send.flags(libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL).build();
                // SAFETY: nothing below returns before this has completed, and a panic aborts.
                unsafe { self.push(send.user_data(FIRST_OWN_TAG + index)) };
            }
            let (mut pending, mut awaited) = (sends.len(), 0);
            while pending > 0 {
                // Only a full completion queue makes this go round again.
                check(self.ring.submit_and_wait(std::mem::replace(&mut awaited, 1)));
                self.reap(|index, result| {
                    results[index] = result;
                    pending -= 1;
                });
            }
        }
        std::mem::forget(pending_sends);
        results
    }

    fn reap(&mut self, mut sent: impl FnMut(usize, io::Result<usize>)) {
        for completion in self.ring.completion() {
            match completion.user_data() {
                CANCELLATION => {}
                tag @ FIRST_OWN_TAG.. => sent((tag - FIRST_OWN_TAG) as usize, result(&completion)),
                _ => self.received.push(completion),
            }
        }
    }

    /// # Safety
    ///
    /// What the entry points to must last until it has completed.
    unsafe fn push(&mut self, entry: squeue::Entry) {
        // SAFETY: the caller vouches for it.
        while unsafe { self.ring.submission().push(&entry) }.is_err() {
            self.submit();
        }
    }

    fn submit(&mut self) {
        while !self.ring.submission().is_empty() {
            check(self.ring.submit());
        }
    }

    fn lend(&mut self, buffer: u16) {
        let (pool, place) = (self.pool.as_ptr(), usize::from(self.lent % BUFFERS));
        self.lent = self.lent.wrapping_add(1);
        // SAFETY: there are as many entries as buffers, and this buffer is not lent, so the kernel is done with this
        // entry. It reads the entries only inside this thread's system calls.
        unsafe {
            let entry = &mut (*pool).entries[place];
            entry.set_addr(&raw mut (*pool).buffers[usize::from(buffer)] as u64);
            entry.set_len(BUFFER_BYTES as u32);
            entry.set_bid(buffer);
            BufRingEntry::publish_tail(pool.cast(), self.lent);
        }
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        if self.ring.submitter().unregister_buf_ring(BUFFER_GROUP).is_ok() {
            // SAFETY: it came from a box, and the kernel can no longer pick a buffer from it.
            drop(unsafe { Box::from_raw(self.pool.as_ptr()) });
        }
    }
}

/// Keeps a panic from freeing bytes that the kernel may still read.
struct AbortOnDrop;

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        std::process::abort();
    }
}

fn result(completion: &cqueue::Entry) -> io::Result<usize> {
    usize::try_from(completion.result()).map_err(|_| io::Error::from_raw_os_error(-completion.result()))
}

/// Ignores the errors that io_uring_enter(2) says may be tried again. Any other is fatal, because nobody then knows
/// which buffers the kernel still holds.
fn check(entered: io::Result<usize>) {
    if let Err(error) = entered
        && !matches!(error.raw_os_error(), Some(libc::EINTR | libc::EAGAIN | libc::EBUSY | libc::ETIME))
    {
        _ = writeln!(io::stderr(), "io_uring has failed: {error}");
        std::process::abort();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::fd::AsRawFd;
    use std::os::unix::net::UnixStream;
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    /// Runs the calling test again in a process of its own, whose standard error nobody reads.
    fn assert_aborts(fault: fn()) {
        if std::env::var_os("TEST_IS_CHILD").is_some() {
            return fault();
        }
        let child = Command::new("sh")
            .args(["-c", r#"ulimit -c 0; exec "$@""#, "sh"])
            .arg(std::env::current_exe().unwrap())
            .args(["--exact", "--nocapture", std::thread::current().name().unwrap()])
            .env("TEST_IS_CHILD", "1")
            .stderr({
                let (_, unread) = io::pipe().unwrap();
                unread
            })
            .output();
        assert_eq!(child.unwrap().status.signal(), Some(libc::SIGABRT));
    }

    #[test]
    fn a_failed_ring_aborts_though_it_cannot_say_why() {
        assert_aborts(|| check(Err(io::Error::from_raw_os_error(libc::EBADF))));
    }

    #[test]
    fn a_panic_does_not_unwind_past_a_pending_send() {
        assert_aborts(|| {
            let (mut ring, (socket, _peer)) = (Ring::new().unwrap(), UnixStream::pair().unwrap());
            let unknown_send = opcode::Nop::new().build().user_data(FIRST_OWN_TAG + 1);
            // SAFETY: it holds no pointer.
            unsafe { ring.push(unknown_send) };
            ring.send(&[(socket.as_raw_fd(), b"pending")]);
        });
    }
}
