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
/// These change neither where a connection goes nor how safe it is. A node has timeouts of its own.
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
    "target_session_attrs",
    "tcp_user_timeout",
];

pub(super) fn parse(url: &str) -> Result<PgConnectOptions, OpenError> {
    let (mut url, parameters) = split(url)?;
    let mut parameters = supported(parameters)?;
    settle_tls(&mut parameters, |name| std::env::var(name).ok().filter(|value| !value.is_empty()))?;
    url.query_pairs_mut().extend_pairs(&parameters);
    let mut options = PgConnectOptions::from_url(&url).map_err(bad)?;
    if options.get_socket().is_some() {
        options = options.ssl_mode(PgSslMode::Disable);
    }
    if options.get_application_name().is_none() {
        options = options.application_name("brickpong");
    }
    Ok(options.disable_statement_logging())
}

/// The URL up to its database's name, and its parameters. The password is always one of the parameters.
pub(super) fn split(url: &str) -> Result<(Url, BTreeMap<String, String>), OpenError> {
    let (scheme, rest) = url.split_once("://").ok_or_else(|| bad("it has no // after postgres:"))?;
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    // An unescaped `/`, `?` or `#` ends the authority early, and a part of the password is then read as
    // something that messages do repeat.
    if !authority.contains('@') && authority.contains(':') && rest.contains('@') {
        return Err(bad("any / ? # or @ in a password or a parameter must be percent-encoded"));
    }
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (credentials, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (host, port) = host.strip_prefix(':').map_or((host, ""), |port| ("", port));

    let mut parameters = BTreeMap::new();
    let in_authority = [("user", user), ("password", password), ("port", port)];
    let in_query = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    for (key, value) in in_authority.into_iter().filter(|(_, value)| !value.is_empty()).chain(in_query) {
        // A plus is itself in a URL of PostgreSQL's, but tools that write `options` put one for a space.
        let value = if key == "options" { value.to_owned() } else { value.replace('+', "%2B") };
        let pair = format!("{key}={}", value.replace('&', "%26"));
        parameters
            .extend(form_urlencoded::parse(pair.as_bytes()).into_owned().filter(|(key, _)| !key.is_empty()));
    }
    if host.contains(',') || parameters.get("host").is_some_and(|host: &String| host.contains(',')) {
        return Err(bad("it names several hosts, and a node needs one name that leads to the primary"));
    }
    Ok((Url::parse(&format!("{scheme}://{host}{path}")).map_err(bad)?, parameters))
}

fn supported(parameters: BTreeMap<String, String>) -> Result<BTreeMap<String, String>, OpenError> {
    let mut kept = BTreeMap::new();
    let mut keep = |key: &str, value: &str| _ = kept.insert(key.to_owned(), value.to_owned());
    for (key, value) in &parameters {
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
    parameters: &mut BTreeMap<String, String>,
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
        (Some("require"), Some(root)) => ("verify-ca", Some(root)),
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
