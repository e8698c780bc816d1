//! Routing between nodes: finding the one that has a room, and relaying a client to it.
//!
//! Which node owns a room is the store's business. `docs/scaling.md` describes the whole.

mod arrival_rate;
mod cut_off;
mod dialer;
mod peers;
mod relay;
mod replies;
mod router;

pub(crate) use cut_off::watch_for_cut_off;
pub(crate) use dialer::{CLIENT_HEADER, Dialer};
pub(crate) use relay::RelayCount;
pub(crate) use replies::{HandoverReply, RoomReply};
pub(crate) use router::{JoinRouter, Via};
