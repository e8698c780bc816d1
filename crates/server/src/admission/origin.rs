//! Which sites' pages may use the server.

use brickpong_protocol::{ErrorCode, Refusal};
use std::str::FromStr;
use std::sync::Arc;
use url::{ParseError, Position, Url};

/// Keeps other sites from acting through a visitor's browser.
#[derive(Clone)]
pub(crate) struct OriginPolicy(Arc<[AllowedOrigin]>);

impl OriginPolicy {
    pub(crate) fn new(allowed: &[AllowedOrigin]) -> OriginPolicy {
        OriginPolicy(allowed.into())
    }

    /// Whether the operator has allowed this other site.
    pub(crate) fn lists(&self, origin: &str) -> bool {
        is_listed(origin, &self.0)
    }

    /// The sources of the page's `frame-ancestors`. A site that the policy cannot name exactly, such as an IPv6
    /// address, is left out.
    pub(crate) fn frame_ancestors(&self) -> String {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.:/".contains(&byte);
        let sources = self.0.iter().filter_map(|allowed| match allowed {
            AllowedOrigin::Any => Some("*"),
            AllowedOrigin::Site(Site(origin)) => origin.bytes().all(is_plain).then_some(origin.as_str()),
        });
        let sources = Vec::from_iter(sources).join(" ");
        if sources.is_empty() { "'none'".to_owned() } else { sources }
    }

    /// Lets in the server's own pages and the listed sites'. `host` is the one that the request was sent to.
    pub(crate) fn check(&self, origin: &str, host: Option<&str>) -> Result<(), Refusal> {
        if self.lists(origin) || host.is_some_and(|host| is_own(origin, host)) {
            return Ok(());
        }
        let cause =
            format!("Pages from {origin:?} may not use this server. Its operator can add --allow-origin.");
        Err(Refusal::new(ErrorCode::ForbiddenOrigin, cause))
    }
}

/// A value of `--allow-origin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AllowedOrigin {
    Any,
    Site(Site),
}

/// An origin as a browser writes it: in lower case and ASCII, with no default port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Site(String);

impl Site {
    /// `Url::origin` would not do, as it has none for an app's own scheme, such as `capacitor://localhost`.
    fn parse(text: &str) -> Option<Site> {
        let text = text.trim().to_ascii_lowercase();
        match Url::parse(&text) {
            Ok(url) if url.has_host() && matches!(url.path(), "" | "/") => {
                Some(Site(format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort])))
            }
            // Hosts such as `web.1` and `[fe80::1%eth0]`, which programs can reach and browsers cannot.
            Err(ParseError::InvalidIpv4Address | ParseError::InvalidIpv6Address) => {
                Some(Site(text.trim_end_matches('/').to_owned()))
            }
            _ => None,
        }
    }
}

impl FromStr for AllowedOrigin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<AllowedOrigin, Self::Err> {
        match text.trim() {
            "*" => Ok(AllowedOrigin::Any),
            site => Site::parse(site)
                .map(AllowedOrigin::Site)
                .ok_or("expected * or an origin with no path, such as https://example.com"),
        }
    }
}

/// The server's own scheme is not compared, because a proxy may have ended TLS.
fn is_own(origin: &str, host: &str) -> bool {
    let own = origin.split_once("://").and_then(|(scheme, _)| Site::parse(&format!("{scheme}://{host}")));
    own.is_some() && own == Site::parse(origin)
}

fn is_listed(origin: &str, allowed: &[AllowedOrigin]) -> bool {
    allowed.contains(&AllowedOrigin::Any)
        || Site::parse(origin).is_some_and(|site| allowed.contains(&AllowedOrigin::Site(site)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_the_servers_own_if_host_and_port_agree() {
        assert!(is_own("https://Game.example", "game.example:443"));
        assert!(is_own("http://[::1]:8080", "[::1]:8080"));
        assert!(is_own("http://web.1:8080", "web.1:8080") && !is_own("http://web.1:8080", "web.2:8080"));
        for origin in ["http://game.example:81", "http://game.example.evil.example", "null", ""] {
            assert!(!is_own(origin, "game.example"), "{origin}");
        }
    }

    #[test]
    fn only_listed_origins_may_frame_the_page() {
        let ancestors = |listed: &[&str]| {
            OriginPolicy(listed.iter().map(|origin| origin.parse().unwrap()).collect()).frame_ancestors()
        };
        assert_eq!(
            ancestors(&["HTTPS://A.example:443/", "http://b.example:81"]),
            "https://a.example http://b.example:81"
        );
        assert_eq!(ancestors(&["*"]), "*");
        assert_eq!(ancestors(&["https://*.example", "https://a;sandbox", "http://[::1]"]), "'none'");
    }

    #[test]
    fn a_listed_origin_is_read_as_people_write_it() {
        let allowed = [" HTTPS://Friend.example:443/".parse().unwrap()];
        assert!(is_listed("https://friend.example", &allowed));
        assert!(!is_listed("http://friend.example", &allowed));
        for (typed, sent) in [
            ("capacitor://localhost", "capacitor://localhost"),
            ("http://bücher.example", "http://xn--bcher-kva.example"),
        ] {
            assert!(is_listed(sent, &[typed.parse().unwrap()]), "{typed}");
        }
        assert!(!is_listed("ionic://localhost", &["capacitor://localhost".parse().unwrap()]));
        assert!(is_listed("null", &[AllowedOrigin::Any]));
        assert!("friend.example".parse::<AllowedOrigin>().is_err());
        assert!("https://friend.example/game".parse::<AllowedOrigin>().is_err());
    }
}
