//! What the operator says of their server, and the tags that put it in the page's head.

use brickpong_protocol::{RoomCode, clean_text};
use brickpong_sim::decode_text;
use maud::{PreEscaped, html};
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, html::push_html};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use url::{ParseError, Url, form_urlencoded};

const MOST_NAME_CHARS: usize = 60;
/// Every visitor downloads it with the page.
const MOST_ABOUT_BYTES: usize = 16 << 10;
/// Enough for that much text in UTF-16.
const MOST_FILE_BYTES: usize = 4 * MOST_ABOUT_BYTES;

pub(crate) struct SiteInfo {
    name: Option<String>,
    /// HTML that runs nothing and loads nothing.
    about: String,
    /// The server has https of its own, and so serves the page in no other way.
    pub(crate) is_https: bool,
}

impl SiteInfo {
    /// The error names the file, and what is wrong with it.
    pub(crate) fn open(
        name: Option<String>,
        about: Option<&Path>,
        is_https: bool,
    ) -> Result<SiteInfo, String> {
        let read = |file: &Path| read_about(file).map_err(|cause| format!("{}: {cause}", file.display()));
        Ok(SiteInfo { name, about: about.map(read).transpose()?.unwrap_or_default(), is_https })
    }

    /// For the page at this query. `root` is the page's absolute URL, without which chats show no picture.
    pub(crate) fn tags(&self, query: &str, root: Option<&Url>) -> String {
        let name = self.name.as_deref().unwrap_or("brickpong");
        let title = invitation(query).map_or(name.to_owned(), |invitation| format!("{invitation} · {name}"));
        let tags = html! {
            title { (name) }
            meta property="og:title" content=(title);
            @if let Some(picture) = root.and_then(|root| root.join("preview.png").ok()) {
                meta property="og:image" content=(picture.as_str());
            }
            @if let Some(name) = &self.name {
                meta #site-name property="og:site_name" content=(name);
            }
            @if !self.about.is_empty() {
                template #about-text { (PreEscaped(&self.about)) }
            }
        };
        tags.into_string()
    }
}

/// Parses `--site-name`.
pub(crate) fn site_name(typed: &str) -> Result<String, String> {
    let name = clean_text(typed);
    let fits = (1..=MOST_NAME_CHARS).contains(&name.chars().count());
    fits.then_some(name).ok_or(format!("expected 1 to {MOST_NAME_CHARS} characters"))
}

/// What a link leads to. No room is looked up, so a preview cannot be used to guess codes.
fn invitation(query: &str) -> Option<String> {
    form_urlencoded::parse(query.as_bytes()).find_map(|(key, value)| {
        match (&*key, value.parse::<RoomCode>()) {
            ("room", Ok(code)) => Some(format!("Join room {code}")),
            ("watch", Ok(code)) => Some(format!("Watch room {code}")),
            ("tournament", Ok(code)) => Some(format!("Join tournament {code}")),
            ("replay", _) => Some("Watch a replay".to_owned()),
            ("daily", _) => Some("Play the daily board".to_owned()),
            _ => None,
        }
    })
}

fn read_about(file: &Path) -> Result<String, String> {
    let too_long = || format!("it is longer than {} KiB", MOST_ABOUT_BYTES >> 10);
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|file| file.take(MOST_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| cause.to_string())?;
    if bytes.len() > MOST_FILE_BYTES {
        return Err(too_long());
    }
    let text = decode_text(&bytes).map_err(|cause| format!("line {}: {cause}", cause.line))?;
    if text.len() > MOST_ABOUT_BYTES { Err(too_long()) } else { Ok(render(&tidy(&text))) }
}

/// Text that was pasted from a web page may have a no-break space after `#` or `1.`, where Markdown needs a plain one.
fn tidy(text: &str) -> String {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')).map(|line| {
        let (marks, words) = line.split_at(line.find(char::is_alphabetic).unwrap_or(line.len()));
        format!("{}{words}\n", marks.replace(['\u{a0}', '\u{202f}'], " "))
    });
    lines.collect::<String>().replace(|c: char| c == '\u{feff}' || c.is_control() && !c.is_whitespace(), "")
}

/// HTML in the text is shown as it is written, and a picture becomes a link to it.
fn render(markdown: &str) -> String {
    // For each link or picture that is open, whether it was given an `<a>`.
    let mut links = Vec::new();
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let events = Parser::new_ext(markdown, options).filter_map(|event| match event {
        Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
            let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
            let anchor = anchor(&format!("{scheme}{dest_url}")).filter(|_| !links.contains(&true));
            links.push(anchor.is_some());
            anchor.map(|anchor| Event::InlineHtml(anchor.into()))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => links.pop()?.then(|| Event::InlineHtml("</a>".into())),
        // The page has the one first-level heading.
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Some(Event::Start(Tag::Heading { level: level.max(HeadingLevel::H2), id, classes, attrs }))
        }
        Event::End(TagEnd::Heading(level)) => Some(Event::End(TagEnd::Heading(level.max(HeadingLevel::H2)))),
        // A column's alignment would be a `style`, which the page's policy refuses.
        Event::Start(Tag::Table(_)) => Some(Event::Start(Tag::Table(Vec::new()))),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        event => Some(event),
    });
    let mut html = String::new();
    push_html(&mut html, events);
    html
}

/// The opening tag of a link, unless its scheme could run script.
fn anchor(address: &str) -> Option<String> {
    let is_harmless = match Url::parse(address) {
        Ok(url) => matches!(url.scheme(), "http" | "https" | "mailto" | "tel"),
        Err(cause) => cause == ParseError::RelativeUrlWithoutBase,
    };
    // One such as `?daily` is followed within the page.
    let target = if address.starts_with('?') { "" } else { r#" target="_blank" rel="noopener""# };
    is_harmless.then(|| format!(r#"<a href="{}"{target}>"#, html! { (address) }.into_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const AWAY: &str = r#"target="_blank" rel="noopener""#;

    #[test]
    fn rules_contacts_and_links_are_rendered() {
        assert_eq!(
            render("# Rules\n1. Be *kind*"),
            "<h2>Rules</h2>\n<ol>\n<li>Be <em>kind</em></li>\n</ol>\n"
        );
        assert_eq!(render("[Daily](?daily)"), "<p><a href=\"?daily\">Daily</a></p>\n");
        assert_eq!(
            render("<a@b.example>"),
            format!("<p><a href=\"mailto:a@b.example\" {AWAY}>a@b.example</a></p>\n")
        );
        assert!(!render("|a|\n|:-:|\n|1|").contains("style"));
    }

    #[test]
    fn nothing_in_it_runs_or_loads() {
        for address in
            ["javascript:alert(1)", "JaVa&#9;Script:x", "< javascript:x>", "data:text/html,x", "vbscript:x"]
        {
            assert_eq!(render(&format!("[a]({address}) ![b]({address})")), "<p>a b</p>\n", "{address}");
        }
        assert_eq!(render("<javascript:x>"), "<p>javascript:x</p>\n");
        assert_eq!(
            render("[![logo](https://a.example/l.png)](https://b.example/\"onclick=\"x)"),
            format!("<p><a href=\"https://b.example/&quot;onclick=&quot;x\" {AWAY}>logo</a></p>\n")
        );
        for markup in
            ["<script>x</script>", "a <img src=//a.example>", "</template><link>", "<!--", "`</template>`"]
        {
            let html = render(markup).replace("<p>", "").replace("</p>", "");
            assert!(!html.replace("<code>", "").replace("</code>", "").contains('<'), "{html}");
        }
        assert!(!render("```\"><script>\nx\n```").contains("<script"));
    }

    #[test]
    fn a_file_is_read_however_it_was_saved_and_a_bad_one_is_refused() {
        let read = |bytes: &[u8]| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            read_about(file.path())
        };
        let utf16: Vec<_> = "\u{feff}# Été\r\n- a".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [&utf16, "\u{feff}\u{feff}#\u{a0}Été\r-\u{a0}a\0\r\r\n\u{1a}".as_bytes()] {
            assert_eq!(read(bytes).unwrap(), render("# Été\n- a"));
        }
        assert_eq!(
            read(b"a\ncaf\xe9").unwrap_err(),
            "line 2: this is not UTF-8 text; save the file as UTF-8"
        );
        assert!(read(&[b'a'; MOST_ABOUT_BYTES]).is_ok());
        assert_eq!(read(&[b'a'; MOST_ABOUT_BYTES + 1]).unwrap_err(), "it is longer than 16 KiB");
    }

    #[test]
    fn a_name_and_a_query_stay_text() {
        let site = SiteInfo::open(Some(site_name(" \"Tom\" &\n</title>").unwrap()), None, false).unwrap();
        let tags = site.tags("x=1&room=bcd-fgh", None);
        assert!(tags.contains(r#""Join room BCDFGH · &quot;Tom&quot; &amp; &lt;/title&gt;""#), "{tags}");
        assert_eq!(site.tags("room=%22%3E%3Cb%3E", None), site.tags("", None));
        assert!(site_name(" ").is_err() && site_name(&"é".repeat(61)).is_err());
    }
}
