//! The operator's name and text on the page, previews of links, and who may frame what.

use crate::console::operator::with_console;
use crate::support::Server;
use flate2::read::GzDecoder;
use std::io::read_to_string;

#[tokio::test]
async fn an_invitation_has_a_title_and_a_picture_for_a_chat() {
    let about = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&about, "# Rules\nBe kind. <script>").unwrap();
    let server = Server::start(&["--site-name", "Zoë's <club>", "--about", about.path().to_str().unwrap()]);
    let plain = server.endpoint.get("/?room=bcdfgh").await.unwrap();
    let page = plain.text();
    // Chats read only the start of a page.
    let (start, _) = page.split_once("<script").unwrap();
    for tag in [
        "<title>Zoë's &lt;club&gt;</title>",
        r#"<meta property="og:title" content="Join room BCDFGH · Zoë's &lt;club&gt;">"#,
        &format!(r#"<meta property="og:image" content="{}preview.png">"#, server.url()),
        "<h2>Rules</h2>\n<p>Be kind. &lt;script&gt;</p>",
    ] {
        assert!(start.starts_with("<!doctype html>") && start.contains(tag), "{tag} is not in {start}");
    }
    let picture = server.endpoint.get("/preview.png").await.unwrap();
    assert!(picture.body.starts_with(b"\x89PNG") && picture.header("content-type") == Some("image/png"));

    let browser = server.endpoint.clone().with_header("accept-encoding", "gzip");
    let gzipped = browser.get("/?room=bcdfgh").await.unwrap();
    assert!(read_to_string(GzDecoder::new(&gzipped.body[..])).unwrap() == page);
    assert_eq!(gzipped.header("content-length"), Some(&*gzipped.body.len().to_string()));
    assert_ne!(server.endpoint.get("/").await.unwrap().header("etag"), plain.header("etag"));
}

#[tokio::test]
async fn an_allowed_origin_may_frame_the_game_and_never_the_console() {
    for (flags, framers) in [
        (&[][..], "'none'"),
        (&["--allow-origin", "https://friend.example"], "https://friend.example"),
        (&["--allow-origin", "*"], "*"),
    ] {
        let server = with_console(flags);
        for (path, framers) in [("/", framers), ("/admin", "'none'"), ("/admin/", "'none'")] {
            let page = server.endpoint.get(path).await.unwrap();
            let mut policy = page.header("content-security-policy").unwrap().split("; ");
            assert_eq!(
                policy.find_map(|rule| rule.strip_prefix("frame-ancestors ")),
                Some(framers),
                "{path}"
            );
        }
    }
}
