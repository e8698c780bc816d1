//! One WebSocket, and what it has been told.

use crate::datagrams::Datagrams;
use crate::http::unreachable;
use crate::transport::Transport;
use crate::{Closed, Endpoint, Error};
use brickpong_protocol::datagram::Carrier;
use brickpong_protocol::{
    ClientMessage, Input, Join, Refusal, RoomState, Seat, ServerMessage, Steering, View, Welcome, binary,
};
use futures_util::{FutureExt, SinkExt, StreamExt};
use std::fmt;
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

/// The library's default is 128 KiB, zeroed on every read. A larger message still arrives, in several reads.
const READ_BUFFER_BYTES: usize = 1024;
const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// A connection to a server. Dropping it is a network drop, after which the seat is held for a while;
/// [`leave`](Client::leave) gives the seat up.
///
/// After a `join` with `datagrams` and the binary format, batches and inputs move to datagrams whenever those work.
/// Every call does what it did, and the messages come in the same order.
pub struct Client {
    socket: WebSocketStream<Transport>,
    /// Set once the server has offered datagrams.
    datagrams: Option<Box<Datagrams>>,
    endpoint: Endpoint,
    join: Option<Join>,
    welcomed: Option<(Welcome, View)>,
    room: Option<RoomState>,
    seq: u32,
    /// The `error` that may be the server's last message.
    refusal: Option<Refusal>,
    closed: Option<Closed>,
}

impl Endpoint {
    /// Connects, joins, and waits for the `welcome`.
    pub async fn join(&self, join: Join) -> Result<Client, Error> {
        let mut client = self.connect().await?;
        client.join(join).await?;
        Ok(client)
    }

    /// Opens the WebSocket, and sends nothing.
    pub async fn connect(&self) -> Result<Client, Error> {
        let mut request = ClientRequestBuilder::new(self.socket_url().parse().map_err(unreachable)?);
        for (name, value) in &self.headers {
            request = request.with_header(name, value);
        }
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        // Boxed, so that a task which once connected does not carry the handshake's kilobytes for life.
        let transport = Box::pin(Transport::open(self)).await?;
        let handshake = Box::pin(client_async_with_config(request, transport, Some(config)));
        let (socket, _) = handshake.await.map_err(|error| match error {
            tungstenite::Error::Http(answer) => {
                Error::from_answer(answer.status().as_u16(), answer.body().as_deref().unwrap_or_default())
            }
            tungstenite::Error::Io(error) => Error::Unreachable(error),
            other => unreachable(other),
        })?;
        Ok(Client {
            socket,
            datagrams: None,
            endpoint: self.clone(),
            join: None,
            welcomed: None,
            room: None,
            seq: 0,
            refusal: None,
            closed: None,
        })
    }
}

impl Client {
    /// Sends a `join` and waits for the `welcome`. After a refusal, [`closed`](Client::closed) has the close code.
    pub async fn join(&mut self, join: Join) -> Result<(), Error> {
        self.send(&ClientMessage::Join(join)).await?;
        loop {
            match self.next().await? {
                ServerMessage::Welcome(_) => return Ok(()),
                ServerMessage::Error(refusal) => return Err(Error::Refused(refusal)),
                _ => {}
            }
        }
    }

    /// The `join` that takes this seat back, or this place among the spectators.
    pub fn rejoin_message(&self) -> Option<Join> {
        let welcome = self.welcome()?;
        let mut join = self.join.clone().unwrap_or_else(|| Join::new(""));
        join.room = Some(welcome.room.to_string());
        // The token keeps the role. The host key would take it back from whoever has been handed it.
        if join.host_key.take().is_some() {
            join.queue.get_or_insert(true);
        }
        join.token = welcome.token.clone();
        // Someone who waits in a room's queue has no seat either, but has a token.
        join.spectate = welcome.seat.is_none() && (join.spectate || join.token.is_none());
        Some(join)
    }

    /// Takes the seat back on a new connection. It tries once, and a failure leaves this client as it was:
    /// try again while the error [`is_passing`](Error::is_passing).
    pub async fn rejoin(&mut self) -> Result<(), Error> {
        let mut fresh = self.endpoint.join(self.rejoin_message().ok_or(Error::NotJoined)?).await?;
        fresh.seq = self.seq;
        fresh.socket.get_mut().bytes_read += self.bytes_received();
        *self = fresh;
        Ok(())
    }

    /// The next message, after it has been applied to the view. Pings are answered while this is awaited.
    ///
    /// It is cancel-safe: in a `select!` or under a time-out, no message is lost.
    pub async fn next(&mut self) -> Result<ServerMessage, Error> {
        loop {
            if let Some(closed) = &self.closed {
                return Err(Error::Closed(closed.clone()));
            }
            match self.read().await? {
                Some(ServerMessage::Datagrams(offer)) => {
                    let datagrams = self.datagrams.get_or_insert_with(|| Box::new(Datagrams::new()));
                    datagrams.take_offer(self.endpoint.clone(), self.socket.get_ref().peer, *offer);
                }
                Some(ServerMessage::Packets) => self
                    .datagrams
                    .as_mut()
                    .ok_or(Error::unreadable("packets before an offer"))?
                    .begin(MAX_MESSAGE_BYTES),
                Some(message) => return self.note(&message).map(|()| message),
                None => {}
            }
        }
    }

    /// Reads once. `None` if what arrived held no message.
    async fn read(&mut self) -> Result<Option<ServerMessage>, Error> {
        self.write_packets().await;
        let frame = match &mut self.datagrams {
            None => self.socket.next().await,
            Some(datagrams) => {
                if let Some(message) = datagrams.next_message()? {
                    return Ok(Some(message));
                }
                tokio::select! {
                    frame = self.socket.next() => frame,
                    stepped = datagrams.step() => return stepped.map(|()| None),
                }
            }
        };
        match frame {
            Some(Ok(Message::Binary(bytes))) => match self.datagrams.as_mut().filter(|each| each.has_begun())
            {
                Some(datagrams) => datagrams.receive(&bytes, Carrier::Socket)?,
                None => {
                    let batch = binary::decode(&bytes).map_err(Error::unreadable)?;
                    return Ok(Some(ServerMessage::Batch(Box::new(batch))));
                }
            },
            Some(Ok(Message::Text(text))) => {
                return serde_json::from_str(&text).map(Some).map_err(Error::unreadable);
            }
            Some(Ok(Message::Close(frame))) => {
                // The answering close frame is queued, and is not waited for.
                self.socket.flush().now_or_never();
                self.end(Some(frame.map_or(1005, |frame| frame.code.into())));
            }
            Some(Ok(_)) => {}
            Some(Err(_)) | None => self.end(None),
        }
        Ok(None)
    }

    /// If it is cancelled a packet may go twice, which does no harm.
    async fn write_packets(&mut self) {
        let Some(datagrams) = &mut self.datagrams else { return };
        while let Some(packet) = datagrams.for_socket.front() {
            self.socket.send(Message::binary(packet.clone())).await.ok();
            datagrams.for_socket.pop_front();
        }
    }

    /// Reads on until the connection ends, and tells how it did.
    pub async fn closed(&mut self) -> Closed {
        loop {
            if let Err(Error::Closed(closed)) = self.next().await {
                return closed;
            }
        }
    }

    /// Sends a message. If the connection has just ended, this still succeeds, so that [`next`](Client::next) can first
    /// give the server's last messages and then the reason. After that, sending fails too.
    pub async fn send(&mut self, message: &ClientMessage) -> Result<(), Error> {
        if let ClientMessage::Join(join) = message {
            self.join = Some(join.clone());
        }
        if self.closed.is_none() && self.datagrams.as_mut().is_some_and(|datagrams| datagrams.send(message)) {
            self.write_packets().await;
            return Ok(());
        }
        self.send_text(serde_json::to_string(message).expect("a message is plain data")).await
    }

    /// Steers the paddle from the next tick on. Gives the input's `seq`, which an `ack` update will return.
    pub async fn steer(&mut self, steering: Steering) -> Result<u32, Error> {
        self.seq += 1;
        self.send(&ClientMessage::Input(Input::new(self.seq, steering, None))).await?;
        Ok(self.seq)
    }

    /// Presses the action on the next tick, and leaves the steering as it is. Gives the input's `seq`.
    pub async fn act(&mut self) -> Result<u32, Error> {
        self.seq += 1;
        self.send(&ClientMessage::Input(Input::act(self.seq, None))).await?;
        Ok(self.seq)
    }

    /// Sends any text as one message.
    pub async fn send_text(&mut self, text: impl Into<String>) -> Result<(), Error> {
        self.write(Message::text(text.into())).await
    }

    /// Sends any bytes as one binary message.
    pub async fn send_bytes(&mut self, bytes: impl Into<Vec<u8>>) -> Result<(), Error> {
        self.write(Message::binary(bytes.into())).await
    }

    /// Writes bytes straight to the connection, with no WebSocket frame around them.
    pub async fn send_raw(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let transport = self.socket.get_mut();
        transport.write_all(bytes).await.and(transport.flush().await).map_err(Error::Unreachable)
    }

    /// Sends a close frame with this code, as a browser does when its page goes.
    pub async fn close(&mut self, code: u16) -> Result<(), Error> {
        self.write(Message::Close(Some(CloseFrame { code: code.into(), reason: "".into() }))).await
    }

    /// Gives the seat up, and waits for the server to close the connection.
    pub async fn leave(mut self) -> Result<(), Error> {
        self.send(&ClientMessage::Leave).await?;
        self.closed().await;
        Ok(())
    }

    /// The newest `welcome`.
    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcomed.as_ref().map(|(welcome, _)| welcome)
    }

    /// `None` for a spectator, and before the `welcome`.
    pub fn seat(&self) -> Option<Seat> {
        self.welcome()?.seat
    }

    /// The newest `room` message.
    pub fn room(&self) -> Option<&RoomState> {
        self.room.as_ref()
    }

    /// The match as of the newest batch. `None` before the `welcome`.
    pub fn view(&self) -> Option<&View> {
        self.welcomed.as_ref().map(|(_, view)| view)
    }

    /// Bytes read so far, with the handshake and WebSocket's framing, without TLS's or QUIC's.
    pub fn bytes_received(&self) -> u64 {
        self.socket.get_ref().bytes_read + self.datagrams.as_ref().map_or(0, |datagrams| datagrams.bytes_read)
    }

    /// Whether datagrams have gone both ways in the last 150 ms, so that nothing needs the WebSocket. In a match
    /// that holds for as long as they work.
    pub fn is_on_datagrams(&self) -> bool {
        self.datagrams.as_ref().is_some_and(|datagrams| datagrams.is_proven())
    }

    async fn write(&mut self, message: Message) -> Result<(), Error> {
        if let Some(closed) = &self.closed {
            return Err(Error::Closed(closed.clone()));
        }
        // A write fails only on a broken connection, whose reason may still be waiting to be read.
        self.socket.send(message).await.ok();
        Ok(())
    }

    fn note(&mut self, message: &ServerMessage) -> Result<(), Error> {
        // A late datagram can come between the last `error` and the close.
        if !self.has_packets() {
            self.refusal = None;
        }
        match message {
            ServerMessage::Batch(batch) => {
                let Some((_, view)) = &mut self.welcomed else {
                    return Err(Error::unreadable("a batch before the welcome"));
                };
                view.apply(batch).map_err(Error::Mismatch)?;
            }
            ServerMessage::Welcome(welcome) => {
                self.welcomed = Some((
                    (**welcome).clone(),
                    if self.join.as_ref().is_some_and(|join| join.compact) {
                        View::compact(welcome)
                    } else {
                        View::new(welcome)
                    },
                ))
            }
            ServerMessage::Room(room) => self.room = Some((**room).clone()),
            ServerMessage::Error(refusal) => self.refusal = Some(refusal.clone()),
            _ => {}
        }
        Ok(())
    }

    fn has_packets(&self) -> bool {
        self.datagrams.as_ref().is_some_and(|datagrams| datagrams.has_begun())
    }

    fn end(&mut self, code: Option<u16>) {
        let refusal = self.refusal.take();
        let is_cause = |refusal: &Refusal| !self.has_packets() || code == Some(refusal.code.close_code());
        self.closed = Some(Closed { code, refusal: refusal.filter(is_cause) });
        self.socket.get_mut().bytes_read += self.datagrams.take().map_or(0, |datagrams| datagrams.bytes_read);
    }
}

impl fmt::Debug for Client {
    /// Leaves the token out.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("room", &self.welcome().map(|welcome| welcome.room))
            .field("seat", &self.seat())
            .field("closed", &self.closed)
            .finish_non_exhaustive()
    }
}
