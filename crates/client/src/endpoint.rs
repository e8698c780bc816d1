//! Where a server is, and how to reach it.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;
use url::{ParseError, Position, Url};

/// A server's address, parsed from an `http`, `https`, `ws` or `wss` URL.
///
/// A path is the sub-path under which a proxy serves the game; a final `/ws` is understood as the socket's own
/// address. With no scheme, `http` is meant. TLS trusts the system's roots, or those in `SSL_CERT_FILE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub(crate) secure: bool,
    /// A name or an IP address, without brackets.
    pub(crate) host: String,
    pub(crate) port: u16,
    /// The host and port as they were written.
    pub(crate) authority: String,
    /// Empty, or the sub-path with a leading slash and no trailing one.
    pub(crate) base: String,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) source: Option<IpAddr>,
    pub(crate) receive_buffer: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}; an address looks like http://127.0.0.1:8080 or wss://example.com/pong")]
pub struct BadAddress(&'static str);

const NO_HOST: BadAddress = BadAddress("the host is missing");

impl Endpoint {
    /// Sends this header with every request and WebSocket handshake.
    pub fn with_header(mut self, name: impl Into<String>, value: impl Into<String>) -> Endpoint {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Connects from this local address. Each has its own range of ports.
    pub fn with_source(mut self, address: IpAddr) -> Endpoint {
        self.source = Some(address);
        self
    }

    /// Limits the kernel's receive buffer, so that the server soon notices a client that does not read.
    pub fn with_receive_buffer(mut self, bytes: u32) -> Endpoint {
        self.receive_buffer = Some(bytes);
        self
    }

    pub(crate) fn socket_url(&self) -> String {
        format!("{}://{}{}/ws", if self.secure { "wss" } else { "ws" }, self.authority, self.base)
    }
}

impl FromStr for Endpoint {
    type Err = BadAddress;

    fn from_str(typed: &str) -> Result<Endpoint, BadAddress> {
        let (scheme, rest) = typed.trim().split_once("://").unwrap_or(("http", typed.trim()));
        let secure = match scheme.to_ascii_lowercase().as_str() {
            "http" | "ws" => false,
            "https" | "wss" => true,
            _ => return Err(BadAddress("the scheme must be http, https, ws or wss")),
        };
        let (rest, zone) = without_zone(rest);
        // Under `http`, the URL standard would take a host such as `web.1` for a bad IPv4 address.
        let url = Url::parse(&format!("brickpong://{rest}")).map_err(|error| match error {
            ParseError::EmptyHost => NO_HOST,
            ParseError::InvalidPort => BadAddress("the port must be a number up to 65535"),
            _ => BadAddress("this is not a URL"),
        })?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(BadAddress("a user name or password cannot be part of the address"));
        }
        let host = url.host_str().ok_or(NO_HOST)?;
        if host.contains('%') {
            return Err(BadAddress("the host must be written in ASCII"));
        }
        let path = url.path().trim_end_matches('/');
        Ok(Endpoint {
            secure,
            host: host.trim_matches(['[', ']']).to_owned() + zone,
            port: url.port().unwrap_or(if secure { 443 } else { 80 }),
            authority: url[Position::BeforeHost..Position::AfterPort].replace(']', &format!("{zone}]")),
            base: path.strip_suffix("/ws").unwrap_or(path).to_owned(),
            headers: Vec::new(),
            source: None,
            receive_buffer: None,
        })
    }
}

/// Takes the `%eth0` out of `[fe80::1%eth0]:80`. A link-local address needs it, and the URL standard has no place for it.
fn without_zone(address: &str) -> (String, &str) {
    match (address.find('%'), address.find(']')) {
        (Some(start), Some(end)) if address.starts_with('[') && start < end => {
            ([&address[..start], &address[end..]].concat(), &address[start..end])
        }
        _ => (address.to_owned(), ""),
    }
}

impl fmt::Display for Endpoint {
    /// The address of the game's page.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}{}/", if self.secure { "https" } else { "http" }, self.authority, self.base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_an_address_leads_to_the_socket() {
        for (typed, socket, host, port) in [
            ("http://127.0.0.1:8080/", "ws://127.0.0.1:8080/ws", "127.0.0.1", 8080),
            (" localhost:8080\n", "ws://localhost:8080/ws", "localhost", 8080),
            ("ws://[::1]:9/ws", "ws://[::1]:9/ws", "::1", 9),
            ("HTTPS://example.com/pong/?room=BCDFGH#top", "wss://example.com/pong/ws", "example.com", 443),
            ("wss://example.com/a/b/ws/", "wss://example.com/a/b/ws", "example.com", 443),
            ("http://example.com/news", "ws://example.com/news/ws", "example.com", 80),
            ("https://Example.com:80", "wss://Example.com:80/ws", "Example.com", 80),
            ("game_web.1:8080/a%20b", "ws://game_web.1:8080/a%20b/ws", "game_web.1", 8080),
            ("[fe80::1%eth0]:9", "ws://[fe80::1%eth0]:9/ws", "fe80::1%eth0", 9),
        ] {
            let endpoint: Endpoint = typed.parse().unwrap();
            assert_eq!(
                (endpoint.socket_url().as_str(), &*endpoint.host, endpoint.port),
                (socket, host, port)
            );
        }
    }

    #[test]
    fn a_bad_address_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("ftp://example.com", "scheme"),
            ("", "host"),
            ("http://bücher.example", "ASCII"),
            ("http://a b", "not a URL"),
            ("http://:80", "host"),
            ("http://example.com:99999", "port"),
            ("http://ada:secret@example.com", "password"),
        ] {
            let message = typed.parse::<Endpoint>().unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
