//! What plain HTTP gets from a server that has https: the way there, or the answer to an authority's challenge.

use super::failure::{Failure, no_such_address};
use crate::tls::{Certificates, Challenges};
use axum::Router;
use axum::extract::{Path, State};
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use brickpong_protocol::ErrorCode;
use headers::{HeaderMapExt, Host};
use std::sync::Arc;

const NOT_YET: &str = "This server is getting its certificate. Try again in a minute. If it takes longer, the \
                       server's log says why.\n";

/// Where https is.
pub(crate) struct Destination {
    /// Empty if any name that a client asks for will do.
    pub(crate) domains: Vec<String>,
    pub(crate) https_port: u16,
    pub(crate) http_port: Option<u16>,
}

pub(crate) fn routes(destination: Destination, certificates: Certificates) -> Router {
    Router::new().fallback(redirect).with_state((Arc::new(destination), certificates))
}

pub(crate) fn challenge_routes(challenges: Challenges) -> Router {
    let challenges = Arc::new(challenges);
    let answer =
        async move |Path(token): Path<String>| challenges.answer(&token).await?.ok_or_else(no_such_address);
    Router::new().route("/.well-known/acme-challenge/{token}", get(answer))
}

async fn redirect(
    State((destination, certificates)): State<(Arc<Destination>, Certificates)>,
    headers: HeaderMap,
    uri: Uri,
) -> Result<Response, Failure> {
    let no_host = || Failure::new(ErrorCode::BadMessage, "This server speaks https.");
    let host: Host = headers.typed_get().ok_or_else(no_host)?;
    let (name, port) = destination.for_client(host.hostname(), host.port());
    if certificates.for_name(Some(name)).is_none() {
        return Ok((StatusCode::SERVICE_UNAVAILABLE, [(RETRY_AFTER, "60")], NOT_YET).into_response());
    }
    let port = if port == 443 { String::new() } else { format!(":{port}") };
    let path = uri.path_and_query().map(|path| path.as_str()).filter(|path| path.starts_with('/'));
    Ok(Redirect::permanent(&format!("https://{name}{port}{}", path.unwrap_or("/"))).into_response())
}

impl Destination {
    /// The name and the port for a client that asked for these.
    fn for_client<'a>(&'a self, name: &'a str, port: Option<u16>) -> (&'a str, u16) {
        let own = self.domains.iter().find(|domain| domain.eq_ignore_ascii_case(name));
        let port = match port.unwrap_or(80) {
            port if Some(port) == self.http_port => self.https_port,
            // A container or a balancer maps the usual ports to ours.
            80 => 443,
            // It came to the https port.
            port => port,
        };
        (own.or(self.domains.first()).map_or(name, String::as_str), port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_sent_to_a_name_and_a_port_that_it_can_reach() {
        let domains = vec!["a.test".to_owned(), "b.test".to_owned()];
        let moved = Destination { domains, https_port: 8443, http_port: Some(8080) };
        assert_eq!(moved.for_client("B.test", Some(8080)), ("b.test", 8443));
        assert_eq!(moved.for_client("192.0.2.1", Some(8443)), ("a.test", 8443));
        assert_eq!(moved.for_client("elsewhere.test", None), ("a.test", 443));
        let any_name = Destination { domains: Vec::new(), https_port: 8443, http_port: Some(80) };
        assert_eq!(any_name.for_client("[::1]", None), ("[::1]", 8443));
    }
}
