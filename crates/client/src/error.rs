//! Why a call failed, or a connection ended.

use brickpong_protocol::{Mismatch, Refusal};
use std::{fmt, io};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No connection was made, or it broke before the server had answered.
    #[error("cannot reach the server: {0}")]
    Unreachable(io::Error),
    /// The server's certificate is not trusted, or it does not speak TLS.
    #[error("TLS failed: {0}")]
    Tls(String),
    /// The server said no, and why.
    #[error("the server refused ({code}): {message}", code = .0.code, message = .0.message)]
    Refused(Refusal),
    /// An unexpected HTTP status with no refusal in its body, as a proxy or another kind of server gives.
    #[error("the server answered with HTTP status {0}")]
    Status(u16),
    /// The connection is over. Every later read gives the same.
    #[error("{0}")]
    Closed(Closed),
    /// The server sent what is not the protocol. The connection stays open.
    #[error("the server sent something unreadable: {0}")]
    Unreadable(String),
    /// A batch contradicts those before it. The connection stays open.
    #[error("the server contradicted itself: {0}")]
    Mismatch(Mismatch),
    /// There has been no `welcome`, so there is no place to take back.
    #[error("this client has not joined a room")]
    NotJoined,
}

impl Error {
    /// The server's own reason, if it gave one.
    pub fn refusal(&self) -> Option<&Refusal> {
        match self {
            Error::Refused(refusal) => Some(refusal),
            Error::Closed(closed) => closed.refusal.as_ref(),
            _ => None,
        }
    }

    /// Whether joining again may succeed a moment later: the network failed, or the server is restarting or busy.
    pub fn is_passing(&self) -> bool {
        if let Some(refusal) = self.refusal() {
            return refusal.code.is_passing();
        }
        match self {
            Error::Unreachable(_) => true,
            Error::Status(status) => matches!(status, 502..=504),
            Error::Closed(closed) => matches!(closed.code, None | Some(1001 | 1012 | 1013)),
            _ => false,
        }
    }

    /// The error that an HTTP failure stands for.
    pub(crate) fn from_answer(status: u16, body: &[u8]) -> Error {
        serde_json::from_slice(body).map_or(Error::Status(status), Error::Refused)
    }

    pub(crate) fn unreadable(cause: impl fmt::Display) -> Error {
        Error::Unreadable(cause.to_string())
    }
}

/// How a connection ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Closed {
    /// The close frame's code. `None` if the connection dropped without a close frame.
    pub code: Option<u16>,
    /// The `error` that was the server's last message, if one was.
    pub refusal: Option<Refusal>,
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.code {
            Some(code) => write!(f, "the server closed the connection with code {code}")?,
            None => f.write_str("the connection dropped")?,
        }
        self.refusal.iter().try_for_each(|refusal| write!(f, " ({}): {refusal}", refusal.code))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use brickpong_protocol::ErrorCode;

    fn closed(code: Option<u16>, refusal: Option<ErrorCode>) -> Error {
        Error::Closed(Closed { code, refusal: refusal.map(|code| Refusal::new(code, "")) })
    }

    #[test]
    fn drops_restarts_and_busy_proxies_pass() {
        assert!(closed(None, None).is_passing());
        assert!(closed(Some(1012), Some(ErrorCode::Restarting)).is_passing());
        assert!(Error::Unreachable(io::ErrorKind::ConnectionRefused.into()).is_passing());
        assert!(Error::from_answer(502, b"<h1>Bad Gateway</h1>").is_passing());
    }

    #[test]
    fn a_firm_no_does_not_pass_even_when_its_close_frame_is_lost() {
        assert!(!closed(None, Some(ErrorCode::Replaced)).is_passing());
        assert!(!closed(Some(1000), None).is_passing());
        assert!(!Error::from_answer(404, b"").is_passing());
        assert!(!Error::from_answer(503, br#"{"code":"bad_token","message":""}"#).is_passing());
    }
}
