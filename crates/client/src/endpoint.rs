//! Where a server is, and how to reach it.

use hyper::Uri;
use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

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
        let uri: Uri = format!("http://{rest}").parse().map_err(|_| BadAddress("this is not a URL"))?;
        let authority = uri.authority().map_or("", |authority| authority.as_str());
        if authority.contains('@') {
            return Err(BadAddress("a user name or password cannot be part of the address"));
        }
        let host = uri.host().filter(|host| !host.is_empty()).ok_or(BadAddress("the host is missing"))?;
        let port = match authority[host.len()..].strip_prefix(':') {
            Some(port) => port.parse().map_err(|_| BadAddress("the port must be a number up to 65535"))?,
            None if secure => 443,
            None => 80,
        };
        let path = uri.path().trim_end_matches('/');
        Ok(Endpoint {
            secure,
            host: host.trim_matches(['[', ']']).to_owned(),
            port,
            authority: authority.to_owned(),
            base: path.strip_suffix("/ws").unwrap_or(path).to_owned(),
            headers: Vec::new(),
            source: None,
            receive_buffer: None,
        })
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
            ("", "not a URL"),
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
