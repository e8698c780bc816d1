//! Lending a socket to a worker, for as long as its client is in a room.

use super::close::CloseReason;
use super::connection::Connection;
use super::websocket::Socket;
use parking_lot::Mutex;
use std::net::TcpStream;
use std::sync::Arc;
use tokio::sync::oneshot;

type Offered = (Box<Socket>, Lender);
type Returned = Box<(TcpStream, Connection)>;

/// What the socket's own task keeps while the socket is on offer or lent.
pub(crate) struct Loan {
    offer: Offer,
    returned: oneshot::Receiver<Returned>,
}

/// A socket on offer to workers. Each try at a join carries a clone, and the first worker to take the socket has it, so
/// a try that fails loses nothing.
#[derive(Clone)]
pub(crate) struct Offer(Arc<Mutex<Option<Offered>>>);

pub(crate) struct Borrowed {
    /// In non-blocking mode.
    pub(crate) stream: TcpStream,
    pub(crate) connection: Connection,
    pub(crate) lender: Lender,
}

/// Where a borrowed socket goes once its connection has ended.
pub(crate) struct Lender(oneshot::Sender<Returned>);

impl Loan {
    pub(crate) fn new(socket: Box<Socket>) -> Loan {
        let (lender, returned) = oneshot::channel();
        Loan { offer: Offer(Arc::new(Mutex::new(Some((socket, Lender(lender)))))), returned }
    }

    pub(crate) fn offer(&self) -> Offer {
        self.offer.clone()
    }

    /// `None` if the socket has been taken. Call [`Loan::finish`] then.
    pub(crate) fn withdraw(&self) -> Option<Box<Socket>> {
        self.offer.0.lock().take().map(|(socket, _)| socket)
    }

    /// Waits for the socket to come back, and closes it.
    pub(crate) async fn finish(self) {
        if let Ok(returned) = self.returned.await {
            // Boxed, so that the task does not carry a socket's state while it waits.
            Box::pin(close(returned)).await;
        }
    }
}

async fn close(returned: Returned) {
    let (stream, connection) = *returned;
    if let Ok(stream) = tokio::net::TcpStream::from_std(stream) {
        Socket::from_parts(stream, connection).finish(CloseReason::Lost).await;
    }
}

impl Offer {
    /// Takes the socket if it is still on offer and `wanted` agrees. It cannot be withdrawn while `wanted` runs.
    pub(crate) fn take_if(&self, wanted: impl FnOnce() -> bool) -> Option<Borrowed> {
        let (socket, lender) = self.0.lock().take_if(|_| wanted())?;
        let Socket { stream, connection, .. } = *socket;
        Some(Borrowed { stream: stream.into_std().ok()?, connection, lender })
    }
}

impl Lender {
    pub(crate) fn give_back(self, stream: TcpStream, connection: Connection) {
        // Nobody waits once the server has stopped.
        _ = self.0.send(Box::new((stream, connection)));
    }
}
