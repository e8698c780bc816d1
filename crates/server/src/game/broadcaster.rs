//! Gets a room's messages to its clients, and decides who needs a keyframe.

use super::link::{Frames, Link, Outgoing};
use crate::room::{Action, FinishedPlay, PeerId, Play};
use brickpong_protocol::{Batch, Refusal, ServerMessage};
use std::sync::Arc;

pub(crate) struct Broadcaster {
    peers: Vec<Peer>,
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

struct Peer {
    id: PeerId,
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
    pub(crate) fn new(keyframe_every: u32) -> Broadcaster {
        Broadcaster {
            peers: Vec::with_capacity(4),
            keyframe_every,
            until_keyframe: 0,
            message: ServerMessage::Batch(Box::default()),
            frames: Frames::default(),
            traffic: Traffic::default(),
        }
    }

    pub(crate) fn add(&mut self, id: PeerId, link: Arc<dyn Link>) {
        self.peers.push(Peer { id, link, needs: Need::Keyframe, is_done: false });
    }

    pub(crate) fn remove(&mut self, id: PeerId) -> Option<Arc<dyn Link>> {
        let index = self.peers.iter().position(|peer| peer.id == id)?;
        Some(self.peers.remove(index).link)
    }

    pub(crate) fn dismiss_all(&mut self, reason: &Refusal) {
        for peer in self.peers.drain(..) {
            peer.link.close(Some(reason.clone()));
        }
    }

    /// Carries out what a room has asked. A finished match is not for the clients, and is handed back.
    pub(crate) fn deliver(&mut self, action: Action) -> Option<Box<FinishedPlay>> {
        match action {
            Action::Send(id, message) => self.send(&message, |peer| peer.id == id),
            Action::Announce(message) => self.send(&message, |_| true),
            Action::LastBatch(batch) => self.send_last(batch),
            Action::Dismiss(id, reason) => self.remove(id)?.close(reason),
            Action::Finished(play) => return Some(play),
        }
        None
    }

    /// Sends one batch to everyone who is not behind.
    pub(crate) fn broadcast(&mut self, play: &mut Play) {
        let keyframe_for_all = self.until_keyframe == 0 || play.has_new_level();
        self.until_keyframe = if keyframe_for_all { self.keyframe_every } else { self.until_keyframe } - 1;
        for peer in &mut self.peers {
            peer.is_done = peer.link.is_behind();
            if peer.is_done {
                peer.needs = Need::Resumption;
                self.traffic.skipped_batches += 1;
            } else if keyframe_for_all && peer.needs == Need::Updates {
                peer.needs = Need::Keyframe;
            }
        }
        let any_keyframe = self.peers.iter().any(|peer| !peer.is_done && peer.needs != Need::Updates);
        play.take_batch(any_keyframe, self.batch());
        self.send_batch();
    }

    fn send_last(&mut self, batch: Box<Batch>) {
        self.message = ServerMessage::Batch(batch);
        for peer in &mut self.peers {
            peer.is_done = false;
            if peer.needs == Need::Updates {
                peer.needs = Need::Keyframe;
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
        for peer in self.peers.iter_mut().filter(|peer| !peer.is_done && peer.needs == need) {
            self.traffic.bytes += peer.link.send(&mut outgoing) as u64;
            (peer.needs, peer.is_done) = (Need::Updates, true);
        }
    }

    fn send(&mut self, message: &ServerMessage, to: impl Fn(&Peer) -> bool) {
        // Buffers of its own, or a room of binary clients would keep a JSON one for life.
        let mut frames = Frames::default();
        let mut outgoing = Outgoing::new(message, &mut frames);
        for peer in self.peers.iter().filter(|peer| to(peer)) {
            self.traffic.bytes += peer.link.send(&mut outgoing) as u64;
        }
    }

    fn batch(&mut self) -> &mut Batch {
        let ServerMessage::Batch(batch) = &mut self.message else { unreachable!("it is always a batch") };
        batch
    }
}
