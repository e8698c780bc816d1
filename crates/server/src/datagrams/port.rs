//! The UDP socket, which the listener reads and every worker writes.

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token, Waker};
use quinn_proto::Transmit;
use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use socket2::{Domain, Socket, Type};
use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};

/// The size that is asked for each of the kernel's buffers. Linux gives no more than `net.core.rmem_max` and `wmem_max`
/// allow.
const KERNEL_BYTES: usize = 4 << 20;
/// What the kernel counts for a short packet, with its bookkeeping.
const PACKET_COST: usize = 1 << 10;
/// The kernel may join several packets of one sender. Those that do not fit are lost.
const SLOT_BYTES: usize = 8 * 1472;

pub(super) struct Port {
    socket: UdpSocket,
    state: UdpSocketState,
    waker: Waker,
    is_closed: AtomicBool,
}

/// What only the reader needs.
pub(super) struct Intake {
    poll: Poll,
    slots: Vec<u8>,
    /// About how many packets the kernel holds before it drops any.
    pub(super) capacity: usize,
}

impl Port {
    pub(super) fn bind(address: SocketAddr) -> io::Result<(Port, Intake)> {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            // Systems differ in whether `[::]` takes IPv4 clients too.
            _ = socket.set_only_v6(false);
        }
        socket.bind(&address.into())?;
        socket.set_nonblocking(true)?;
        let (mut socket, poll) = (UdpSocket::from_std(socket.into()), Poll::new()?);
        poll.registry().register(&mut socket, Token(0), Interest::READABLE)?;
        let state = UdpSocketState::new((&socket).into())?;
        // Some systems refuse too large a size instead of reducing it. The default size still works.
        _ = state.set_recv_buffer_size((&socket).into(), KERNEL_BYTES);
        _ = state.set_send_buffer_size((&socket).into(), KERNEL_BYTES);
        let capacity = state.recv_buffer_size((&socket).into())? / PACKET_COST;
        let port =
            Port { socket, state, waker: Waker::new(poll.registry(), Token(1))?, is_closed: false.into() };
        Ok((port, Intake { poll, slots: vec![0; BATCH_SIZE * SLOT_BYTES], capacity }))
    }

    /// A packet that the kernel does not take is lost, as it might have been on the way.
    pub(super) fn send(&self, Transmit { destination, src_ip, size, .. }: Transmit, buffer: &[u8]) {
        let transmit = quinn_udp::Transmit {
            destination,
            src_ip,
            contents: &buffer[..size],
            ecn: None,
            segment_size: None,
        };
        _ = self.state.try_send((&self.socket).into(), &transmit);
    }

    /// Tells the reader to stop.
    pub(super) fn close(&self) {
        self.is_closed.store(true, Ordering::SeqCst);
        _ = self.waker.wake();
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::SeqCst)
    }
}

impl Intake {
    /// Hands over what has arrived, and counts it. It does not block, and leaves the rest of a flood for the next call.
    pub(super) fn receive(&mut self, port: &Port, mut each: impl FnMut(&RecvMeta, &[u8])) -> usize {
        let mut slots = self.slots.chunks_mut(SLOT_BYTES).map(IoSliceMut::new);
        let mut slots: [_; BATCH_SIZE] = std::array::from_fn(|_| slots.next().expect("there are that many"));
        let (mut metas, mut count) = ([RecvMeta::default(); BATCH_SIZE], 0);
        while count < self.capacity {
            let read = || port.state.recv((&port.socket).into(), &mut slots, &mut metas);
            let filled = match port.socket.try_io(read) {
                Ok(filled) => filled,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                // Some systems tell here of a packet that could not be delivered. More may wait behind it.
                Err(_) => return count + 1,
            };
            for (meta, slot) in metas.iter().zip(&slots).take(filled) {
                slot[..meta.len].chunks(meta.stride.max(1)).for_each(|packet| each(meta, packet));
            }
            count += filled;
            if filled < BATCH_SIZE {
                break;
            }
        }
        count
    }

    /// Blocks until a packet comes or the port is closed. Call it only after `receive` has found nothing.
    pub(super) fn wait(&mut self) {
        _ = self.poll.poll(&mut Events::with_capacity(2), None);
    }
}
