//! The value of `--datagram-address`.

use std::num::NonZeroU16;
use std::str::FromStr;

/// Where clients reach the UDP port, if that is not at the WebSocket's host.
#[derive(Clone, Debug)]
pub(crate) struct PublicAddress {
    pub(crate) host: url::Host,
    pub(crate) port: NonZeroU16,
}

impl FromStr for PublicAddress {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<PublicAddress, Self::Err> {
        let parse = |(host, port): (&str, &str)| {
            Some(PublicAddress { host: url::Host::parse(host).ok()?, port: port.parse().ok()? })
        };
        let address = typed.trim().rsplit_once(':').and_then(parse);
        address.ok_or("expected a host and a port, such as example.com:8080 or [2001:db8::1]:8080")
    }
}
