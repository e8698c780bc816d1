//! Who is asking.

use super::failure::Failure;
use crate::admission::{Address, OriginPolicy, TrustedProxies};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::request::Parts;
use brickpong_protocol::Refusal;
use std::net::IpAddr;

/// The other end of the TCP connection, which may be a proxy.
#[derive(Clone, Copy)]
pub(super) struct RemoteIp(pub(super) IpAddr);

/// The client's address. Extracting it refuses a request from another site's page.
pub(super) struct Caller(pub(super) Address);

#[derive(Clone)]
struct Identified {
    address: Address,
    origin: Result<(), Refusal>,
}

/// Middleware that [`Caller`] depends on.
pub(super) async fn identify(
    State((proxies, origins)): State<(TrustedProxies, OriginPolicy)>,
    mut request: Request,
) -> Request {
    let &RemoteIp(remote) =
        request.extensions().get().expect("every connection is accepted with its address");
    let headers = request.headers();
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let hops = headers.get_all("x-forwarded-for").iter().map(|value| value.to_str().unwrap_or_default());
    let host = text("x-forwarded-host").filter(|_| proxies.contains(remote)).or(text(HOST.as_str()));
    // Programs send no `Origin`, and are let in.
    let origin = text(ORIGIN.as_str()).map_or(Ok(()), |origin| origins.check(origin, host));
    let identified = Identified { address: proxies.client(remote, hops), origin };
    request.extensions_mut().insert(identified);
    request
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Caller, Failure> {
        let Identified { address, origin } = request.extensions.get().cloned().expect("`identify` has run");
        Ok(origin.map(|()| Caller(address))?)
    }
}
