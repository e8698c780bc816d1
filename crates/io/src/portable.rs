//! The path that works everywhere: mio says which streams have input.

use crate::driver::{Driver, Write, slot};
use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};
use std::io::{self, ErrorKind, Read, Write as _};
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::Duration;

const WAKER: Token = Token(usize::MAX);
const EVENTS_AT_ONCE: usize = 1024;
/// The most that is read from one stream in one call of `receive`.
const READ_BYTES: usize = 16 << 10;

pub(crate) struct Portable {
    poll: Poll,
    events: Events,
    waker: Waker,
    streams: Vec<Option<Stream>>,
    /// The keys of the streams that may have input.
    readable: Vec<usize>,
    buffer: Box<[u8]>,
}

struct Stream {
    tcp: TcpStream,
    is_readable: bool,
    /// The peer's close has been reported. No further event will come, so the stream must be read to its end.
    is_ending: bool,
    is_registered: bool,
}

struct PollWaker(mio::Waker);

impl Wake for PollWaker {
    fn wake(self: Arc<Self>) {
        _ = self.0.wake();
    }
}

impl Portable {
    pub(crate) fn new() -> io::Result<Portable> {
        let poll = Poll::new()?;
        Ok(Portable {
            waker: Arc::new(PollWaker(mio::Waker::new(poll.registry(), WAKER)?)).into(),
            events: Events::with_capacity(EVENTS_AT_ONCE),
            streams: Vec::new(),
            readable: Vec::new(),
            buffer: vec![0; READ_BYTES].into(),
            poll,
        })
    }

    /// Returns whether more events may be waiting.
    fn gather(&mut self, timeout: Option<Duration>) -> bool {
        // An interrupted poll gives no events.
        _ = self.poll.poll(&mut self.events, timeout);
        let before = self.readable.len();
        for event in &self.events {
            let Some(Some(stream)) = self.streams.get_mut(event.token().0) else { continue };
            stream.is_ending |= event.is_read_closed() || event.is_error();
            if !std::mem::replace(&mut stream.is_readable, true) {
                self.readable.push(event.token().0);
            }
        }
        self.readable.len() - before > EVENTS_AT_ONCE / 2
    }
}

impl Driver for Portable {
    fn add(&mut self, key: usize, stream: std::net::TcpStream) {
        let mut tcp = TcpStream::from_std(stream);
        let is_registered = self.poll.registry().register(&mut tcp, Token(key), Interest::READABLE).is_ok();
        *slot(&mut self.streams, key) =
            Some(Stream { tcp, is_readable: true, is_ending: false, is_registered });
        self.readable.push(key);
    }

    fn remove(&mut self, key: usize) -> std::net::TcpStream {
        let mut stream = self.streams[key].take().expect("it was added");
        _ = self.poll.registry().deregister(&mut stream.tcp);
        stream.tcp.into()
    }

    fn wait(&mut self, timeout: Option<Duration>) {
        if self.readable.is_empty() {
            self.gather(timeout);
        }
    }

    fn waker(&self) -> Waker {
        self.waker.clone()
    }

    fn receive(&mut self, each: &mut dyn FnMut(usize, &[u8])) {
        while self.gather(Some(Duration::ZERO)) {}
        self.readable.retain(|&key| {
            let Some(stream) = self.streams[key].as_mut().filter(|stream| stream.is_readable) else {
                return false;
            };
            stream.is_readable = stream.read(&mut self.buffer, |bytes| each(key, bytes));
            stream.is_readable
        });
    }

    fn send(&mut self, writes: &mut [Write]) {
        for write in writes {
            write.complete(self.streams[write.key].as_mut().expect("it was added").tcp.write(write.bytes));
        }
    }
}

impl Stream {
    /// Returns whether to read again with no further event.
    fn read(&mut self, buffer: &mut [u8], received: impl FnOnce(&[u8])) -> bool {
        match if self.is_registered { self.tcp.read(buffer) } else { Ok(0) } {
            Ok(length @ 1..) => {
                received(&buffer[..length]);
                // On epoll and kqueue a short read shows that nothing is left, which saves a second one.
                length == buffer.len() || self.is_ending || !cfg!(unix)
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => false,
            Ok(0) | Err(_) => {
                received(&[]);
                false
            }
        }
    }
}
