//! Reads a PostgreSQL URL as PostgreSQL's manual defines it, where sqlx alone would read it otherwise.

use crate::error::OpenError;
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use std::collections::BTreeMap;
use url::{Url, form_urlencoded};

/// sqlx acts on these.
const SUPPORTED: &[&str] = &[
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "statement-cache-capacity",
    "user",
];
/// Parameters that are ignored. They change neither where a connection goes nor how safe it is, and a node has timeouts
/// of its own.
const HARMLESS: &[&str] = &[
    "client_encoding",
    "connect_timeout",
    "fallback_application_name",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "sslcompression",
    "sslnegotiation",
    "sslsni",
    "tcp_user_timeout",
];

type Parameters = BTreeMap<String, String>;

pub(super) struct PostgresUrl {
    /// The URL with only its scheme and the database's name.
    base: Url,
    /// All the other parameters, for each host that the URL names.
    hosts: Vec<Parameters>,
    target_session_attrs: Option<String>,
}

impl PostgresUrl {
    pub(super) fn read(url: &str) -> Result<PostgresUrl, OpenError> {
        let (base, mut parameters) = split(url)?;
        let target_session_attrs =
            parameters.remove("target_session_attrs").or_else(|| variable("PGTARGETSESSIONATTRS"));
        Ok(PostgresUrl { base, hosts: for_each_host(&parameters)?, target_session_attrs })
    }

    /// A node only ever uses a session that takes writes, which each of these values allows.
    pub(super) fn check_wants_primary(&self) -> Result<(), OpenError> {
        match self.target_session_attrs.as_deref() {
            None | Some("any" | "read-write" | "primary") => Ok(()),
            Some(_) => Err(bad("a node writes, so target_session_attrs must be read-write, primary or any")),
        }
    }

    /// The options for each host, in the URL's order.
    pub(super) fn options(&self) -> Result<Vec<PgConnectOptions>, OpenError> {
        let options_of = |parameters| {
            let (mut url, mut parameters) = (self.base.clone(), supported(parameters)?);
            settle_tls(&mut parameters, variable)?;
            url.query_pairs_mut().extend_pairs(&parameters);
            let mut options = PgConnectOptions::from_url(&url).map_err(bad)?;
            if options.get_socket().is_some() {
                options = options.ssl_mode(PgSslMode::Disable);
            }
            if options.get_application_name().is_none() {
                options = options.application_name("brickpong");
            }
            Ok(options.disable_statement_logging())
        };
        self.hosts.iter().map(options_of).collect()
    }

    /// The URL of one of the hosts, and apart from it the password.
    pub(super) fn for_libpq(&self, host: usize) -> (String, Option<String>) {
        let (mut url, mut parameters) = (self.base.clone(), self.hosts[host].clone());
        let password = parameters.remove("password");
        url.query_pairs_mut().extend_pairs(parameters);
        (url.as_str().trim_end_matches('?').replace('+', "%20"), password)
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The scheme with the database's name, and all else as parameters.
fn split(url: &str) -> Result<(Url, Parameters), OpenError> {
    let (scheme, rest) = url.split_once("://").ok_or_else(|| bad("it has no // after postgres:"))?;
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    // An unescaped `/`, `?` or `#` in a password ends the authority early. Part of the password would then be read as
    // another part of the URL, and could be shown in a message.
    if !authority.contains('@') && authority.contains(':') && rest.contains('@') {
        return Err(bad("any / ? # or @ in a password or a parameter must be percent-encoded"));
    }
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (credentials, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) = host.split(',').map(name_and_port).unzip();
    let (host, port) = (hosts.join(","), ports.join(","));

    let mut parameters = BTreeMap::new();
    let in_authority = [("user", user), ("password", password), ("host", &host), ("port", &port)];
    let in_query = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    for (key, value) in in_authority.into_iter().filter(|(_, value)| !value.is_empty()).chain(in_query) {
        // In a PostgreSQL URL a plus is a plus, but tools that write `options` use it for a space.
        let value = if key == "options" { value.to_owned() } else { value.replace('+', "%2B") };
        let pair = format!("{key}={}", value.replace('&', "%26"));
        parameters
            .extend(form_urlencoded::parse(pair.as_bytes()).into_owned().filter(|(key, _)| !key.is_empty()));
    }
    Ok((Url::parse(&format!("{scheme}://{path}")).map_err(bad)?, parameters))
}

fn name_and_port(host: &str) -> (&str, &str) {
    match host.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((ipv6, rest)) => (ipv6, rest.trim_start_matches(':')),
        None => host.split_once(':').unwrap_or((host, "")),
    }
}

/// `host`, `hostaddr` and `port` may be lists. One port serves every host, and an empty item is the default.
fn for_each_host(parameters: &Parameters) -> Result<Vec<Parameters>, OpenError> {
    let list = |key| parameters.get(key).map_or(Vec::new(), |list: &String| list.split(',').collect());
    let mut hosts = vec![parameters.clone(); list("host").len().max(list("hostaddr").len()).max(1)];
    for key in ["host", "hostaddr", "port"] {
        let values = list(key);
        if values.len() != hosts.len() && values.len() > usize::from(key == "port") {
            return Err(bad(format!("its list of {key} values does not have one for each host")));
        }
        for (host, &value) in hosts.iter_mut().zip(values.iter().cycle()) {
            host.remove(key);
            host.extend((!value.is_empty()).then(|| (key.to_owned(), value.to_owned())));
        }
    }
    Ok(hosts)
}

fn supported(parameters: &Parameters) -> Result<Parameters, OpenError> {
    let mut kept = BTreeMap::new();
    let mut keep = |key: &str, value: &str| _ = kept.insert(key.to_owned(), value.to_owned());
    for (key, value) in parameters {
        match (key.as_str(), value.as_str()) {
            // Sorted before `sslmode`, which therefore overrides them.
            ("ssl", "true") | ("requiressl", "1") => keep("sslmode", "require"),
            ("ssl-mode", _) => keep("sslmode", value),
            ("ssl-root-cert" | "ssl-ca", _) => keep("sslrootcert", value),
            ("ssl-cert" | "ssl-key", _) => keep(&key.replace('-', ""), value),
            (key, _) if SUPPORTED.contains(&key) || key.starts_with("options[") => keep(key, value),
            ("channel_binding" | "gssencmode", "disable" | "prefer") | ("requiressl", "0") => {}
            (key, _) if HARMLESS.contains(&key) => {}
            ("channel_binding", _) => {
                return Err(bad("channel_binding is not supported; use sslmode=verify-full in its place"));
            }
            // With no value, it may be the end of a password that has an unescaped `&`.
            (_, "") => return Err(bad("it has a parameter with no value")),
            (key, _) => return Err(bad(format!("the parameter {key:?} is not supported"))),
        }
    }
    Ok(kept)
}

/// Writes out the `sslmode` that the parameters and the environment come to.
fn settle_tls(
    parameters: &mut Parameters,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<(), OpenError> {
    let mode = parameters.remove("sslmode").or_else(|| variable("PGSSLMODE")).map(|mode| mode.to_lowercase());
    let usual_root = || {
        let path = format!("{}/.postgresql/root.crt", variable("HOME")?);
        std::fs::exists(&path).is_ok_and(|exists| exists).then_some(path)
    };
    let root = parameters.remove("sslrootcert").or_else(|| variable("PGSSLROOTCERT")).or_else(usual_root);
    let (mode, root) = match (mode.as_deref(), root.as_deref()) {
        // sqlx always trusts the system's roots, and takes any value for a file's name.
        (None | Some("verify-full"), Some("system")) if variable("PGSSLROOTCERT").is_none() => {
            ("verify-full", None)
        }
        (None | Some("verify-full"), Some("system")) => {
            return Err(bad("unset PGSSLROOTCERT and give sslmode=verify-full to trust the system's roots"));
        }
        (_, Some("system")) => return Err(bad("sslrootcert=system needs sslmode=verify-full")),
        // The system's roots are trusted too, so without a check of the name any publicly signed certificate would
        // pass.
        (Some("require"), Some(_)) | (Some("verify-ca"), _) => ("verify-full", root.as_deref()),
        (mode, root) => (mode.unwrap_or("prefer"), root),
    };
    mode.parse::<PgSslMode>()
        .map_err(|_| bad("sslmode must be disable, allow, prefer, require, verify-ca or verify-full"))?;
    if let Some(root) = root.filter(|root| mode.starts_with("verify") && !root.contains("-----BEGIN")) {
        std::fs::metadata(root)
            .map_err(|cause| bad(format!("sslrootcert {root} cannot be read: {cause}")))?;
    }
    parameters.insert("sslmode".to_owned(), mode.to_owned());
    parameters.extend(root.map(|root| ("sslrootcert".to_owned(), root.to_owned())));
    Ok(())
}

fn bad(cause: impl ToString) -> OpenError {
    OpenError::BadUrl(cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_are_listed_in_the_authority_or_in_parameters() {
        let hosts = |url| {
            let hosts = PostgresUrl::read(url).map_err(|_| ())?.options().map_err(|_| ())?;
            Ok(Vec::from_iter(hosts.iter().map(|host| format!("{} {}", host.get_host(), host.get_port())))
                .join(", "))
        };
        assert_eq!(hosts("postgres://u:p@a:1,[::1]:2/db"), Ok("a 1, ::1 2".to_owned()));
        assert_eq!(hosts("postgres:///db?host=a,b&port=7"), Ok("a 7, b 7".to_owned()));
        assert_eq!(hosts("postgres:///db?host=a,b&port=1,2,3"), Err(()));
    }
}
