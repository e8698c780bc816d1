//! Who gets into the console, and where. The server's own tests try every route without the token.

use super::operator::{Operator, TOKEN, token_in_hex, with_console};
use crate::support::{Server, brickpong};
use brickpong_protocol::ServerMessage;
use brickpong_protocol::admin::Overview;

const PATHS: [&str; 4] = ["/admin", "/admin/", "/admin/api/rooms", "/admin/api/watch"];

async fn assert_has_no_console(server: &Server) {
    let endpoint = server.endpoint.clone().with_header("authorization", format!("Bearer {TOKEN}"));
    for path in PATHS {
        assert_eq!(endpoint.get(path).await.unwrap().status, 404, "{path}");
        assert_eq!(endpoint.post(path, "").await.unwrap().status, 404, "{path}");
    }
}

#[tokio::test]
async fn without_a_token_there_is_no_console() {
    assert_has_no_console(&Server::launch(brickpong().env("BRICKPONG_ADMIN_TOKEN", "").arg("serve"))).await;
}

#[test]
fn a_token_that_cannot_work_stops_the_start_and_is_never_printed() {
    for (token, flags, cause) in [
        ("fifteen-letters", &[][..], "too short"),
        ("sixteen-lettérs!!", &[], "ASCII"),
        ("", &["--admin-listen", "0"], "needs BRICKPONG_ADMIN_TOKEN"),
    ] {
        let mut command = brickpong();
        command.env("BRICKPONG_ADMIN_TOKEN", token).args([
            "serve",
            "--listen",
            "0",
            "--database",
            "sqlite::memory:",
        ]);
        let output = command.args(flags).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && error.contains(cause) && !error.contains("-lett"), "{error}");
    }
    let help =
        brickpong().env("BRICKPONG_ADMIN_TOKEN", TOKEN).args(["serve", "--help"]).output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    assert!(help.contains("BRICKPONG_ADMIN_TOKEN") && !help.contains(TOKEN));
}

#[tokio::test]
async fn a_guesser_is_shut_out_but_neither_other_addresses_nor_a_known_browser_are() {
    let server = with_console(&["--max-wrong-admin-tokens", "2", "--log-level", "debug"]);
    let ask = async |from: &str, token: &str, cookie: &str| {
        let endpoint = server.via_proxy(from).with_header("authorization", format!("Bearer {token}"));
        endpoint.with_header("cookie", cookie).get("/admin/api/nodes").await.unwrap()
    };
    let first = ask("192.0.2.1", TOKEN, "").await;
    let cookie = first.header("set-cookie").unwrap().split(';').next().unwrap();
    for _ in 0..2 {
        let answer = ask("192.0.2.1", "guess", "").await;
        assert_eq!((answer.status, answer.header("retry-after")), (401, None));
    }
    let answer = ask("192.0.2.1", TOKEN, "").await;
    assert_eq!((answer.status, answer.header("retry-after")), (401, Some("60")));
    assert_eq!(ask("192.0.2.2", TOKEN, "").await.status, 200);
    assert_eq!(ask("192.0.2.1", TOKEN, cookie).await.status, 200);
    assert_eq!(ask("192.0.2.1", "guess", cookie).await.status, 401);
    let (code, []) = server.room_with("duel", []).await;
    Operator::at(server.address).watch(code).await.sees(|_| true).await;
    let printed = server.log() + cookie;
    assert!(!printed.contains(TOKEN) && !printed.contains(&token_in_hex()));
}

#[tokio::test]
async fn with_an_address_of_its_own_the_whole_console_is_there_and_only_there() {
    let mut server = with_console(&["--admin-listen", "0"]);
    let url = server.next_line().strip_prefix("The console is at http://").unwrap().to_owned();
    let own: brickpong_client::Endpoint = url.strip_suffix("/admin").unwrap().parse().unwrap();
    assert_has_no_console(&server).await;
    let page = own.get("/admin").await.unwrap();
    assert!(
        page.status == 200
            && page.text().contains("<script")
            && page.header("content-security-policy").is_some()
    );
    assert_eq!(own.get("/api/rooms").await.unwrap().status, 404);

    let operator = Operator::at(url.strip_suffix("/admin").unwrap().parse().unwrap());
    let (code, [_ada]) = server.room_with("arena", ["Ada"]).await;
    assert_eq!(operator.get::<Overview>("overview").await.nodes[0].rooms, 1);
    operator.watch(code).await.sees(|message| matches!(message, ServerMessage::Room(_))).await;
}
