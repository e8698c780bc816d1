//! The path for Linux: streams on an io_uring. Each has one receive that goes on for as long as the stream does.

#[allow(unsafe_code)]
mod ring;

use crate::driver::{Driver, Write, slot};
use ring::{FIRST_OWN_TAG, Received, Ring};
use std::io::{self, Write as _};
use std::net::TcpStream;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::Duration;

const WAKER: u64 = FIRST_OWN_TAG - 1;
/// The most rounds in one call of `receive`. Each but the last fills over half of the buffers, so together they hold
/// more inputs than a core can play in a tick.
const MOST_ROUNDS: usize = 32;

pub(crate) struct Uring {
    ring: Ring,
    slots: Vec<Slot>,
    waker: Waker,
    wake_ups: UnixStream,
}

#[derive(Default)]
struct Slot {
    stream: Option<TcpStream>,
    /// Tells a stream's late completions from those of the next one with its key.
    generation: u16,
}

impl Slot {
    fn tag(&self, key: usize) -> u64 {
        u64::from(self.generation) << 32 | key as u64
    }
}

struct StreamWaker(UnixStream);

impl Wake for StreamWaker {
    fn wake(self: Arc<Self>) {
        // If the write finds no room, a wake-up is waiting already.
        _ = (&self.0).write(&[0]);
    }
}

impl Uring {
    pub(crate) fn new() -> io::Result<Uring> {
        let (mut ring, (waking, wake_ups)) = (Ring::new()?, UnixStream::pair()?);
        waking.set_nonblocking(true)?;
        ring.start_receiving(wake_ups.as_raw_fd(), WAKER);
        Ok(Uring { ring, slots: Vec::new(), waker: Arc::new(StreamWaker(waking)).into(), wake_ups })
    }
}

impl Driver for Uring {
    fn add(&mut self, key: usize, stream: TcpStream) {
        let slot = slot(&mut self.slots, key);
        self.ring.start_receiving(stream.as_raw_fd(), slot.tag(key));
        slot.stream = Some(stream);
    }

    fn remove(&mut self, key: usize) -> TcpStream {
        let slot = &mut self.slots[key];
        self.ring.cancel(slot.tag(key));
        slot.generation = slot.generation.wrapping_add(1);
        slot.stream.take().expect("it was added")
    }

    fn wait(&mut self, timeout: Option<Duration>) {
        self.ring.wait(timeout);
    }

    fn waker(&self) -> Waker {
        self.waker.clone()
    }

    fn receive(&mut self, each: &mut dyn FnMut(usize, &[u8])) {
        let mut stopped = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let count = self.ring.receive(|Received { tag, bytes, goes_on }| {
                let key = tag as u32 as usize;
                let socket = match self.slots.get(key) {
                    _ if tag == WAKER => self.wake_ups.as_raw_fd(),
                    Some(slot @ Slot { stream: Some(stream), .. }) if slot.tag(key) == tag => {
                        match bytes {
                            Ok(bytes @ [_, ..]) => each(key, bytes),
                            Err(error) if error.raw_os_error() == Some(libc::ENOBUFS) => {}
                            Ok([]) | Err(_) => return each(key, &[]),
                        }
                        stream.as_raw_fd()
                    }
                    _ => return,
                };
                if !goes_on {
                    stopped.push((socket, tag));
                }
            });
            stopped.drain(..).for_each(|(socket, tag)| self.ring.start_receiving(socket, tag));
            if count == 0 {
                return;
            }
        }
    }

    fn send(&mut self, writes: &mut [Write]) {
        let socket = |write: &Write| self.slots[write.key].stream.as_ref().expect("it was added").as_raw_fd();
        let sends: Vec<_> = writes.iter().map(|write| (socket(write), write.bytes)).collect();
        for (result, write) in self.ring.send(&sends).into_iter().zip(writes) {
            write.complete(result);
        }
    }
}
