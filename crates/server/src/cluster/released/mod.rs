//! Reaching a room on a node of version 0.1.0, which has no link: one WebSocket to its `/peer` for each client.

mod dialer;
mod relay;

pub(crate) use dialer::CLIENT_HEADER;
pub(super) use dialer::dial;
pub(super) use relay::Relay;
