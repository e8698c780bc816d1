//! Which sites' pages may use the server.

use axum::http::Uri;
use std::str::FromStr;

/// A value of `--allow-origin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AllowedOrigin {
    Any,
    Site(Site),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Site {
    scheme: String,
    host: String,
    port: Option<u16>,
}

impl Site {
    fn parse(text: &str) -> Option<Site> {
        let uri: Uri = text.trim().to_ascii_lowercase().parse().ok()?;
        let (scheme, host) = (uri.scheme_str()?.to_owned(), uri.host()?.to_owned());
        let port = uri.port_u16().filter(|&port| !matches!((&*scheme, port), ("http", 80) | ("https", 443)));
        matches!(uri.path(), "" | "/").then_some(Site { scheme, host, port })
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
pub(super) fn is_own(origin: &str, host: &str) -> bool {
    Site::parse(origin).is_some_and(|site| Site::parse(&format!("{}://{host}", site.scheme)) == Some(site))
}

pub(super) fn is_listed(origin: &str, allowed: &[AllowedOrigin]) -> bool {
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
        for origin in ["http://game.example:81", "http://game.example.evil.example", "null", ""] {
            assert!(!is_own(origin, "game.example"), "{origin}");
        }
    }

    #[test]
    fn a_listed_origin_is_read_as_people_write_it() {
        let allowed = [" HTTPS://Friend.example:443/".parse().unwrap()];
        assert!(is_listed("https://friend.example", &allowed));
        assert!(!is_listed("http://friend.example", &allowed));
        assert!(is_listed("null", &[AllowedOrigin::Any]));
        assert!("friend.example".parse::<AllowedOrigin>().is_err());
        assert!("https://friend.example/game".parse::<AllowedOrigin>().is_err());
    }
}
