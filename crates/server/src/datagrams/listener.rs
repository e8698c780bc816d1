//! The thread that reads the UDP port. It does the handshakes, and sorts all other packets by worker.
//!
//! While packets are coming it looks once a tick, just before the workers do. So no packet wakes anything, and a
//! worker gets a tick's packets as one command. With nothing coming it sleeps until something does.

use super::offers::{Holder, Offers};
use super::port::Intake;
use super::session::{Session, Shared};
use crate::admission::{Address, Budget, Moderation, Permit, Proxies, Quota};
use crate::game::Ticker;
use crate::rate_limiter::{Rate, TokenBucket};
use quinn_proto::{ConnectionEvent, ConnectionHandle, DatagramEvent, Endpoint, EndpointEvent, Incoming};
use quinn_udp::RecvMeta;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// How long before a tick the port is read.
const LEAD: Duration = Duration::from_millis(1);
/// About the most that a page sends in a second.
const USUAL_PACKET_RATE: f64 = 130.0;
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// Packets of handshakes that wait for their turn. Past it they are dropped, and QUIC sends them again.
const BACKLOG: usize = 4096;

/// News for one of a worker's clients.
pub(crate) struct Delivery {
    pub(crate) client: usize,
    pub(crate) news: News,
}

pub(crate) enum News {
    /// A new session, with the id of the ticket that opened it.
    Opened(Box<Session>, [u8; 32]),
    /// A packet, with its length in bytes.
    Packet(ConnectionHandle, ConnectionEvent, usize),
}

/// Who may open a session, and how much it may send. Each counts by the address that the packets come from.
pub(crate) struct Guards {
    pub(crate) moderation: Moderation,
    pub(crate) proxies: Proxies,
    pub(crate) sessions: Quota,
    pub(crate) handshakes_at_once: Quota,
    pub(crate) new_handshakes: Budget,
    /// Of one session. Packets past it are dropped.
    pub(crate) packet_rate: Rate,
}

/// Gives a worker its deliveries.
pub(crate) type Deliver = Box<dyn Fn(u16, Vec<Delivery>) + Send>;

pub(super) struct Listener {
    pub(super) endpoint: Endpoint,
    pub(super) shared: Arc<Shared>,
    pub(super) events: mpsc::Receiver<(ConnectionHandle, EndpointEvent)>,
    pub(super) offers: Arc<Offers>,
    pub(super) guards: Guards,
    pub(super) deliver: Deliver,
    pub(super) state: State,
}

#[derive(Default)]
pub(super) struct State {
    routes: HashMap<ConnectionHandle, Route>,
    handshakes: HashMap<ConnectionHandle, Handshake>,
    backlog: VecDeque<Step>,
    /// What waits to be delivered, by worker.
    deliveries: Vec<Vec<Delivery>>,
    buffer: Vec<u8>,
}

struct Route {
    /// `None` during the handshake.
    holder: Option<Holder>,
    allowance: TokenBucket,
}

struct Handshake {
    session: Box<Session>,
    ends_at: Instant,
    _permit: Permit,
}

/// A queued step of a handshake. Handshakes are slow, so they wait until the players' inputs have been passed on.
enum Step {
    /// Accept a connection. The permits are for its session and its handshake.
    Begin(Box<Incoming>, Permit, Permit),
    Continue(ConnectionHandle, Box<ConnectionEvent>),
}

impl Listener {
    /// Returns when the port is closed. `ticks` is the grid on which the workers take their commands.
    pub(super) fn run(mut self, mut intake: Intake, mut ticks: Ticker) {
        let shared = self.shared.clone();
        while !shared.port.is_closed() {
            let now = Instant::now();
            self.take_events();
            let count = intake.receive(&shared.port, |meta, packet| self.receive(meta, packet, now));
            self.deliver();

            ticks.take_due(now + LEAD);
            let next_look = (ticks.next() - LEAD).min(now + self.longest_pause(count, intake.capacity));
            self.shake_hands(next_look);
            self.deliver();
            if count == 0 && self.state.handshakes.is_empty() && self.state.backlog.is_empty() {
                intake.wait();
            } else {
                std::thread::sleep(next_look.saturating_duration_since(Instant::now()));
            }
        }
        for step in self.state.backlog {
            if let Step::Begin(incoming, ..) = step {
                self.endpoint.ignore(*incoming);
            }
        }
    }

    /// The time in which the sessions may fill half of the kernel's buffer. A flood leaves no time at all.
    fn longest_pause(&self, count: usize, capacity: usize) -> Duration {
        let rate = USUAL_PACKET_RATE * self.state.routes.len().max(1) as f64;
        if count < capacity / 2 {
            Duration::from_secs_f64(capacity as f64 / 2.0 / rate)
        } else {
            Duration::ZERO
        }
    }

    fn take_events(&mut self) {
        while let Ok((handle, event)) = self.events.try_recv() {
            if event.is_drained() {
                self.state.routes.remove(&handle);
            }
            if let Some(answer) = self.endpoint.handle_event(handle, event) {
                self.pass_on(handle, answer, 0);
            }
        }
    }

    fn receive(&mut self, meta: &RecvMeta, packet: &[u8], now: Instant) {
        let buffer = &mut self.state.buffer;
        buffer.clear();
        let answer = match self.endpoint.handle(now, meta.addr, meta.dst_ip, None, packet.into(), buffer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                let route = self.state.routes.get_mut(&handle);
                if route.is_some_and(|route| route.allowance.take(self.guards.packet_rate, now)) {
                    self.pass_on(handle, event, packet.len());
                }
                None
            }
            // An address costs no state, and counts against no limit, until a Retry has shown that it is not forged.
            Some(DatagramEvent::NewConnection(incoming)) if !incoming.remote_address_validated() => {
                let retry = self.endpoint.retry(incoming, buffer);
                retry.map_err(|error| self.endpoint.ignore(error.into_incoming())).ok()
            }
            Some(DatagramEvent::NewConnection(incoming)) => {
                match (self.state.backlog.len() < BACKLOG)
                    .then(|| self.guards.admit(&incoming, now))
                    .flatten()
                {
                    Some((session, handshake)) => {
                        self.state.backlog.push_back(Step::Begin(Box::new(incoming), session, handshake));
                        None
                    }
                    None => Some(self.endpoint.refuse(incoming, buffer)),
                }
            }
            Some(DatagramEvent::Response(transmit)) => Some(transmit),
            None => None,
        };
        // The sender's address may be forged, so the answer is never larger than its packet.
        if let Some(transmit) = answer.filter(|transmit| transmit.size <= packet.len()) {
            self.shared.port.send(transmit, &self.state.buffer);
        }
    }

    fn pass_on(&mut self, handle: ConnectionHandle, event: ConnectionEvent, bytes: usize) {
        match self.state.routes.get(&handle).map(|route| route.holder) {
            Some(Some(holder)) => self.address(holder, News::Packet(handle, event, bytes)),
            Some(None) if self.state.backlog.len() < BACKLOG => {
                self.state.backlog.push_back(Step::Continue(handle, Box::new(event)))
            }
            _ => {}
        }
    }

    fn address(&mut self, Holder { worker, client }: Holder, news: News) {
        let (deliveries, worker) = (&mut self.state.deliveries, usize::from(worker));
        deliveries.resize_with(deliveries.len().max(worker + 1), Vec::new);
        deliveries[worker].push(Delivery { client, news });
    }

    fn deliver(&mut self) {
        for (worker, deliveries) in (0..).zip(&mut self.state.deliveries).filter(|(_, each)| !each.is_empty())
        {
            let next = Vec::with_capacity(deliveries.len());
            (self.deliver)(worker, std::mem::replace(deliveries, next));
        }
    }

    /// Takes at least one step of the backlog, and more until the port must be read again.
    fn shake_hands(&mut self, until: Instant) {
        let mut now = Instant::now();
        while let Some(step) = self.state.backlog.pop_front() {
            match step {
                Step::Begin(incoming, session, handshake) => self.begin(*incoming, session, handshake, now),
                Step::Continue(handle, event) => match self.state.handshakes.get_mut(&handle) {
                    Some(handshake) => {
                        handshake.session.receive(*event);
                        self.advance(handle, now);
                    }
                    None if self.state.routes.get(&handle).is_some_and(|route| route.holder.is_some()) => {
                        self.pass_on(handle, *event, 0)
                    }
                    None => {}
                },
            }
            now = Instant::now();
            if now >= until {
                break;
            }
        }
        let State { handshakes, buffer, .. } = &mut self.state;
        handshakes.retain(|_, Handshake { session, ends_at, .. }| {
            if session.deadline().is_some_and(|deadline| deadline <= now) {
                session.drive(buffer, now);
            }
            now < *ends_at && !session.has_ended()
        });
    }

    fn begin(&mut self, incoming: Incoming, session_permit: Permit, _permit: Permit, now: Instant) {
        let State { routes, handshakes, buffer, .. } = &mut self.state;
        buffer.clear();
        match self.endpoint.accept(incoming, now, buffer, None) {
            Ok((handle, quic)) => {
                let session = Box::new(Session::new(quic, handle, self.shared.clone(), session_permit));
                routes.insert(handle, Route { holder: None, allowance: TokenBucket::full(now) });
                handshakes.insert(handle, Handshake { session, ends_at: now + HANDSHAKE_TIME, _permit });
                self.advance(handle, now);
            }
            Err(error) => {
                error.response.into_iter().for_each(|transmit| self.shared.port.send(transmit, buffer))
            }
        }
    }

    /// Hands the session to its worker if its request has come, and has a secret that is on offer.
    fn advance(&mut self, handle: ConnectionHandle, now: Instant) {
        let State { routes, handshakes, buffer, .. } = &mut self.state;
        let session = &mut handshakes.get_mut(&handle).expect("it is under way").session;
        let redeemed = session.poll_request(now).map(|path| self.offers.redeem(&path));
        match redeemed {
            Some(Some(_)) => session.accept(now),
            Some(None) => session.refuse("That secret is not on offer. Each works once.", now),
            None => {}
        }
        session.drive(buffer, now);
        if let Some((holder, ticket)) = redeemed.flatten() {
            let Handshake { session, .. } = handshakes.remove(&handle).expect("it is under way");
            routes.entry(handle).and_modify(|route| route.holder = Some(holder));
            self.address(holder, News::Opened(session, ticket));
        }
    }
}

impl Guards {
    /// Gives the permits of its session and of its handshake.
    fn admit(&self, incoming: &Incoming, now: Instant) -> Option<(Permit, Permit)> {
        let ip = incoming.remote_address().ip();
        // A proxy's packets come from many clients, and each was already checked by the address on its WebSocket.
        let counts_in_all = self.proxies.trusts(ip) || ip.to_canonical().is_loopback();
        let address = if counts_in_all { Address::Local } else { Address::remote(ip) };
        self.moderation
            .check_address(address, now)
            .and_then(|()| self.new_handshakes.allow(address, now))
            .ok()?;
        Some((self.sessions.acquire(address).ok()?, self.handshakes_at_once.acquire(address).ok()?))
    }
}
