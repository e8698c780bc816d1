//! What clients mean to game tasks.

use crate::room::ConnectionId;
use brickpong_protocol::ClientMessage;

/// Valid only until the worker next takes in a client or a game task, as their keys are used again.
pub(in crate::worker) struct Input {
    pub(in crate::worker) task: usize,
    pub(in crate::worker) from: ConnectionId,
    pub(in crate::worker) kind: InputKind,
}

pub(in crate::worker) enum InputKind {
    /// Nearly all are these, so the larger messages are boxed.
    Steer(brickpong_protocol::Input),
    Message(Box<ClientMessage>),
    Disconnect {
        deliberate: bool,
    },
}

impl Input {
    pub(in crate::worker) fn message(key: usize, (task, message): (usize, ClientMessage)) -> Input {
        let kind = match message {
            ClientMessage::Input(input) => InputKind::Steer(input),
            other => InputKind::Message(Box::new(other)),
        };
        Input { task, from: ConnectionId(key as u64), kind }
    }
}
