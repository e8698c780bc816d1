//! Who is asking.

use super::Failure;
use crate::Shared;
use crate::gate::Address;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use std::net::IpAddr;
use std::sync::Arc;

/// The other end of the TCP connection, which may be a proxy.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub(super) IpAddr);

/// The client's address. A request from another site's page is refused.
pub(crate) struct Caller(pub(crate) Address);

impl FromRequestParts<Arc<Shared>> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, shared: &Arc<Shared>) -> Result<Caller, Failure> {
        let &Peer(peer) = request.extensions.get().expect("every connection is accepted with its peer");
        shared.gate.check_origin(peer, &request.headers)?;
        Ok(Caller(shared.gate.address(peer, &request.headers)))
    }
}
