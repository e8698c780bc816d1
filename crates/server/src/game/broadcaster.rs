//! Gets a room's messages to its clients, and decides who needs a keyframe.

use super::link::{Frames, Link, Outgoing};
use crate::room::{ConnectionId, Match};
use brickpong_protocol::{Batch, Refusal, ServerMessage};
use std::sync::Arc;

pub(super) struct Broadcaster {
    recipients: Vec<Recipient>,
    keyframe_every: u32,
    until_keyframe: u32,
    /// Always a batch. It and the frames are filled again on each broadcast.
    message: ServerMessage,
    frames: Frames,
    pub(super) traffic: Traffic,
}

#[derive(Default)]
pub(super) struct Traffic {
    pub(super) bytes: u64,
    pub(super) skipped_batches: u64,
}

struct Recipient {
    id: ConnectionId,
    link: Arc<dyn Link>,
    /// What it should be sent next.
    needs: Need,
    /// It sits this broadcast out, or has had its turn in it.
    is_done: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Updates,
    Keyframe,
    /// A keyframe that says that batches were skipped.
    Resumption,
}

impl Broadcaster {
    pub(super) fn new(keyframe_every: u32) -> Broadcaster {
        Broadcaster {
            recipients: Vec::with_capacity(4),
            keyframe_every,
            until_keyframe: 0,
            message: ServerMessage::Batch(Box::default()),
            frames: Frames::default(),
            traffic: Traffic::default(),
        }
    }

    pub(super) fn add(&mut self, id: ConnectionId, link: Arc<dyn Link>) {
        self.recipients.push(Recipient { id, link, needs: Need::Keyframe, is_done: false });
    }

    pub(super) fn remove(&mut self, id: ConnectionId) -> Option<Arc<dyn Link>> {
        let index = self.recipients.iter().position(|recipient| recipient.id == id)?;
        Some(self.recipients.remove(index).link)
    }

    pub(super) fn dismiss_all(&mut self, reason: &Refusal) {
        for recipient in self.recipients.drain(..) {
            recipient.link.close(Some(reason.clone()));
        }
    }

    pub(super) fn dismiss(&mut self, id: ConnectionId, reason: Option<Refusal>) {
        if let Some(link) = self.remove(id) {
            link.close(reason);
        }
    }

    /// Sends one batch to everyone who is not behind.
    pub(super) fn broadcast(&mut self, play: &mut Match) {
        let keyframe_for_all = self.until_keyframe == 0 || play.has_new_level();
        self.until_keyframe = if keyframe_for_all { self.keyframe_every } else { self.until_keyframe } - 1;
        for recipient in &mut self.recipients {
            recipient.is_done = recipient.link.is_behind();
            if recipient.is_done {
                recipient.needs = Need::Resumption;
                self.traffic.skipped_batches += 1;
            } else if keyframe_for_all && recipient.needs == Need::Updates {
                recipient.needs = Need::Keyframe;
            }
        }
        let any_keyframe =
            self.recipients.iter().any(|recipient| !recipient.is_done && recipient.needs != Need::Updates);
        play.take_batch(any_keyframe, self.batch());
        self.send_batch();
    }

    pub(super) fn send_last(&mut self, batch: Box<Batch>) {
        self.message = ServerMessage::Batch(batch);
        for recipient in &mut self.recipients {
            recipient.is_done = false;
            if recipient.needs == Need::Updates {
                recipient.needs = Need::Keyframe;
            }
        }
        self.send_batch();
        self.until_keyframe = 0;
    }

    fn send_batch(&mut self) {
        if self.batch().grid.is_some() {
            self.batch().skipped = true;
            self.send_batch_to(Need::Resumption);
            self.batch().skipped = false;
            self.send_batch_to(Need::Keyframe);
            (self.batch().grid, self.batch().snapshot) = (None, None);
        }
        self.send_batch_to(Need::Updates);
    }

    fn send_batch_to(&mut self, need: Need) {
        let mut outgoing = Outgoing::new(&self.message, &mut self.frames);
        for recipient in
            self.recipients.iter_mut().filter(|recipient| !recipient.is_done && recipient.needs == need)
        {
            self.traffic.bytes += recipient.link.send(&mut outgoing) as u64;
            (recipient.needs, recipient.is_done) = (Need::Updates, true);
        }
    }

    /// Sends a message that is not a batch to the connections that `to` picks.
    pub(super) fn send(&mut self, message: &ServerMessage, to: impl Fn(ConnectionId) -> bool) {
        // Buffers of its own, or a room of binary clients would keep a JSON one for life.
        let mut frames = Frames::default();
        let mut outgoing = Outgoing::new(message, &mut frames);
        for recipient in self.recipients.iter_mut().filter(|recipient| to(recipient.id)) {
            // A `welcome` resets the client's view.
            if matches!(message, ServerMessage::Welcome(_)) {
                recipient.needs = Need::Keyframe;
            }
            self.traffic.bytes += recipient.link.send(&mut outgoing) as u64;
        }
    }

    fn batch(&mut self) -> &mut Batch {
        let ServerMessage::Batch(batch) = &mut self.message else { unreachable!("it is always a batch") };
        batch
    }
}
