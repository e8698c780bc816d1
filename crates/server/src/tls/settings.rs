//! The flags that turn https on.

use std::path::{Path, PathBuf};
use url::{Host, Url};

/// Each has an account of its own, and Let's Encrypt opens ten for one address in three hours.
const MOST_DOMAINS: usize = 8;

/// The flags of `brickpong serve` that say where its certificate comes from.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Serving https")]
pub struct HttpsSettings {
    /// Serve https under this name, with a certificate that the server gets and renews by itself
    ///
    /// The name must lead to this machine, with ports 80 and 443 open. Using it accepts the authority's terms.
    /// Repeat it, or use commas, for up to 8 names.
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = domain)]
    pub(crate) domain: Vec<String>,

    /// The authority that --domain asks, by its ACME directory. SSL_CERT_FILE may name its root
    #[arg(long, value_name = "URL", value_parser = directory)]
    #[arg(default_value = "https://acme-v02.api.letsencrypt.org/directory")]
    acme_directory: String,

    /// Serve https with the certificates in this PEM file, the server's own first. It is read again when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: Option<PathBuf>,

    /// The PEM file with that certificate's private key
    #[arg(long, value_name = "FILE")]
    tls_key: Option<PathBuf>,
}

pub(crate) enum Source<'a> {
    Acme { directory: &'a str, domains: &'a [String] },
    Files { chain: &'a Path, key: &'a Path },
}

impl HttpsSettings {
    pub fn is_on(&self) -> bool {
        !self.domain.is_empty() || self.tls_cert.is_some() || self.tls_key.is_some()
    }

    /// The first name that `--domain` gives.
    pub fn domain(&self) -> Option<&str> {
        self.domain.first().map(String::as_str)
    }

    /// `None` for plain http. clap cannot check these together, since it takes a config file's values for defaults.
    pub(crate) fn source(&self) -> Result<Option<Source<'_>>, String> {
        match (&self.domain[..], &self.tls_cert, &self.tls_key) {
            ([], None, None) => Ok(None),
            ([], Some(chain), Some(key)) => Ok(Some(Source::Files { chain, key })),
            ([], ..) => Err("give both --tls-cert and --tls-key; they may name the same file".to_owned()),
            (domains, None, None) if domains.len() <= MOST_DOMAINS => {
                Ok(Some(Source::Acme { directory: &self.acme_directory, domains }))
            }
            (_, None, None) => Err(format!("--domain takes {MOST_DOMAINS} names at most")),
            _ => Err("--domain gets a certificate by itself, so give either it or --tls-cert".to_owned()),
        }
    }
}

/// The name as a certificate has it. It may have been pasted from an address bar.
fn domain(typed: &str) -> Result<String, &'static str> {
    let name = typed.trim().rsplit("://").next().unwrap_or_default().trim_end_matches(['/', '.']);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    match Host::parse(name) {
        Ok(Host::Domain(name)) if name.len() <= 253 && name.split('.').all(is_label) => {
            // An authority of one's own may give a certificate for `localhost`.
            let is_whole = name.contains('.') || name == "localhost";
            is_whole.then_some(name).ok_or("expected a whole name with its dots, such as play.example.com")
        }
        Ok(Host::Ipv4(_) | Host::Ipv6(_)) => Err("expected a name such as play.example.com, not an address"),
        _ => Err("expected a name such as play.example.com, with no port, path or wildcard"),
    }
}

fn directory(typed: &str) -> Result<String, &'static str> {
    let url = Url::parse(typed.trim()).ok().filter(|url| url.scheme() == "https");
    url.map(String::from).ok_or("expected a URL that begins with https://")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_is_read_as_people_type_it() {
        for typed in ["play.example.com", " Play.Example.COM. ", "https://play.example.com/"] {
            assert_eq!(domain(typed).unwrap(), "play.example.com");
        }
        assert_eq!(domain("bücher.example").unwrap(), "xn--bcher-kva.example");
        assert!(domain("com").unwrap_err().contains("with its dots"));
        assert!(domain("192.0.2.1").unwrap_err().contains("not an address"));
        for typed in ["", "*.example.com", "example.com:8443", "example.com/pong", "a..b", "a b.example"] {
            assert!(domain(typed).unwrap_err().contains("no port, path or wildcard"), "{typed}");
        }
    }
}
