//! The URLs that operators paste: each works, or is refused at the start with its cause.

use crate::backend::Opened;
use crate::postgres::Postgres;
use crate::samples::{best, between, guest, store_all};
use std::fs;
use std::path::Path;
use std::process::Command;

async fn outcome(url: &str) -> Result<(), String> {
    let store = Opened::at(url, "node:1", 10).await.map_err(|refusal| refusal.to_string())?.store;
    store.release().await.map_err(|failure| failure.to_string())
}

async fn assert_works(url: &str) {
    assert_eq!(outcome(url).await, Ok(()), "{url}");
}

async fn assert_refused(url: &str, cause: &str) {
    let outcome = outcome(url).await;
    assert!(outcome.as_ref().is_err_and(|refusal| refusal.contains(cause)), "{url}: {outcome:?}");
}

#[tokio::test]
async fn each_form_of_url_works_or_is_refused_with_its_cause() {
    let postgres = Postgres::start();
    // The password is `a+b &c@/é`, hashed once. An unoptimised build can time out on the usual 4,096 rounds.
    let verifier = "SCRAM-SHA-256$1:YnJpY2twb25n$OuYpttwdd2RjoY9Lpw+6Dh4Sl8qF0enfDc4nTCOZMyg=:\
                    o10cjbpj6TSrE2UqjSkBVXpnlroYWGwVBj/1YZnmBYk=";
    postgres.execute(&format!("CREATE ROLE ada SUPERUSER LOGIN PASSWORD '{verifier}'")).await;
    let rules =
        "host all ada 127.0.0.1/32 scram-sha-256\nlocal all all trust\nhost all all 127.0.0.1/32 trust";
    postgres.reconfigure(&[("pg_hba.conf", rules.as_bytes())]);
    let (url, port, socket) = (postgres.url(), postgres.port, postgres.folder.path().display().to_string());
    for url in [
        url.replace("postgres://", "postgresql://"),
        format!("postgres://ada:a+b%20&c%40%2F%C3%A9@127.0.0.1:{port}/postgres"),
        format!("postgres:///postgres?host=127.0.0.1&port={port}&user=ada&password=a+b%20%26c%40%2F%C3%A9"),
        format!("postgres://brickpong@/postgres?host={socket}&port={port}&sslmode=require"),
        format!("postgres://brickpong@:{port}/postgres?host={socket}"),
        format!("postgres://brickpong@{}:{port}/postgres", socket.replace('/', "%2F")),
        format!("{url}?connect_timeout=10&target_session_attrs=read-write&channel_binding=prefer"),
        format!("{url}?options=-c%20search_path%3Dpublic&application_name=pong"),
    ] {
        assert_works(&url).await;
    }
    for (url, cause) in [
        (format!("postgres://ada:wrong@127.0.0.1:{port}/postgres"), "password authentication failed"),
        (format!("{url}?target_session_attrs=standby"), "target_session_attrs must be"),
        (format!("{url}?host=a,b&port=1,2,3"), "one for each host"),
        (format!("host=127.0.0.1 port={port}"), "neither sqlite: nor postgres://"),
        (format!("{url}_missing"), "does not exist"),
        (format!("{url}?sslmod=require"), "\"sslmod\" is not supported"),
        (format!("{url}?sslmode=no-verify"), "sslmode must be"),
        (format!("{url}?sslmode=require"), "does not support TLS"),
        (format!("{url}?ssl=true"), "does not support TLS"),
        (format!("{url}?channel_binding=require"), "channel_binding is not supported"),
        (format!("{url}?options=-c%20default_transaction_read_only%3Don"), "read-only"),
    ] {
        assert_refused(&url, cause).await;
    }
}

#[tokio::test]
async fn a_database_must_be_able_to_hold_any_name() {
    let postgres = Postgres::start();
    for encoding in ["latin1", "sql_ascii"] {
        postgres
            .execute(&format!("CREATE DATABASE {encoding} ENCODING '{encoding}' TEMPLATE template0"))
            .await;
    }
    assert_refused(&format!("{}?dbname=latin1", postgres.url()), "has the encoding LATIN1").await;
    let store =
        Opened::at(&format!("{}?dbname=sql_ascii", postgres.url()), "node:1", 10).await.unwrap().store;
    store_all(&store, [between("a", 1, vec![guest("李 🧱", 0, 1)])]).await;
    assert_eq!(best(&store).await, ["李 🧱 1"]);
}

/// Makes `NAME.crt`, for 127.0.0.1 and signed by itself, and `NAME.key`.
fn certificate(folder: &Path, name: &str) -> String {
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN={name} -keyout {name}.key \
         -out {name}.crt -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    );
    assert!(
        Command::new("openssl")
            .args(request.split(' '))
            .current_dir(folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    folder.join(format!("{name}.crt")).display().to_string()
}

#[tokio::test]
async fn each_sslmode_is_at_least_as_strict_as_postgresqls_manual_says() {
    let postgres = Postgres::start();
    let folder = postgres.folder.path();
    let (right, wrong) = (certificate(folder, "right"), certificate(folder, "wrong"));
    postgres.execute("CREATE ROLE plain SUPERUSER LOGIN").await;
    postgres.reconfigure(&[
        ("server.crt", &fs::read(&right).unwrap()),
        ("server.key", &fs::read(folder.join("right.key")).unwrap()),
        ("postgresql.conf", b"ssl = on"),
        ("pg_hba.conf", b"hostssl all brickpong 127.0.0.1/32 trust\nhostnossl all plain 127.0.0.1/32 trust"),
    ]);
    let url = postgres.url();
    let misnamed = "host=localhost&hostaddr=127.0.0.1";
    for query in [
        "sslmode=allow".to_owned(),
        "sslmode=prefer".to_owned(),
        "sslmode=prefer&user=plain".to_owned(),
        "sslmode=require".to_owned(),
        format!("sslmode=require&sslrootcert={right}"),
        format!("sslmode=verify-ca&sslrootcert={right}"),
        format!("sslmode=verify-full&sslrootcert={right}"),
    ] {
        assert_works(&format!("{url}?{query}")).await;
    }
    for (query, cause) in [
        ("sslmode=disable".to_owned(), "no encryption"),
        (format!("sslmode=require&sslrootcert={wrong}"), "certificate"),
        (format!("sslmode=verify-ca&sslrootcert={wrong}"), "certificate"),
        // A certificate that is trusted but is another host's, as any publicly signed one may be.
        (format!("sslmode=require&sslrootcert={right}&{misnamed}"), "not valid for name"),
        (format!("sslmode=verify-ca&sslrootcert={right}&{misnamed}"), "not valid for name"),
        (format!("sslmode=verify-full&sslrootcert={right}&{misnamed}"), "not valid for name"),
        (format!("sslmode=verify-full&sslrootcert={right}.missing"), "cannot be read"),
        ("sslrootcert=system".to_owned(), "certificate"),
        ("sslrootcert=system&sslmode=require".to_owned(), "needs sslmode=verify-full"),
    ] {
        assert_refused(&format!("{url}?{query}"), cause).await;
    }
}
