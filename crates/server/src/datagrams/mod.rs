//! WebTransport sessions on the server's UDP port, for batches and inputs.
//!
//! A worker makes an offer to each client that wants one. The [`listener`] thread reads the port and does the
//! handshakes. It hands each [`Session`] to the worker that made the offer, and then that session's packets, once a
//! tick. Workers write to the port themselves. What the datagrams hold is the protocol crate's business.

mod certificate;
mod config;
mod listener;
mod offers;
mod port;
mod service;
mod session;

pub(crate) use listener::{Delivery, Guards, News};
pub(crate) use offers::{Holder, Offers, Ticket};
pub(crate) use service::DatagramService;
pub(crate) use session::Session;
