//! brickpong's browser client, embedded for the server. `build.mjs` bundles `src/` into `dist/`, which is committed.
//!
//! This crate is a part of the server, and has no interface for other programs.
#![doc(hidden)]

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

const HTML: &str = "text/html; charset=utf-8";

/// One file of the client, as it is served.
#[derive(Debug)]
pub struct Asset {
    pub content_type: &'static str,
    /// A digest of the file.
    pub tag: Cow<'static, str>,
    /// Of the players' page: all that comes before its `<title>`. Its body is then what comes after, and the server
    /// puts the site's own title and tags between.
    pub opening: Option<String>,
    pub body: Cow<'static, [u8]>,
    pub gzipped: Option<&'static [u8]>,
    /// The path changes whenever the body does, so the file may be cached for ever.
    pub immutable: bool,
    /// The Content-Security-Policy, which allows the page's inline script and style sheet by their hashes.
    pub policy: String,
}

struct Embedded {
    name: &'static str,
    tag: &'static str,
    body: &'static [u8],
    gzipped: &'static [u8],
}

static FILES: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// A debug build reads this folder on every request, so that work on the page needs no Rust compiler.
static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| env::var_os("BRICKPONG_WEB_DIR").filter(|_| cfg!(debug_assertions)).map(PathBuf::from));

/// The players' file at this path, given without its leading slash. `""` is the page, and so is `"campaign"`.
pub fn asset(path: &str) -> Option<Asset> {
    find(path, FOLDER.as_deref())
}

/// The operator's console: one page that needs no other file. [`asset`] does not give it.
pub fn console() -> Option<Asset> {
    load("console.html", HTML, "console.csp", FOLDER.as_deref())
}

fn find(path: &str, folder: Option<&Path>) -> Option<Asset> {
    let (name, content_type) = match path {
        "" | "campaign" => return load("index.html", HTML, "index.csp", folder).and_then(without_title),
        "preview.png" => (path, "image/png"),
        "icon.svg" => (path, "image/svg+xml"),
        "app.webmanifest" => (path, "application/manifest+json"),
        _ if is_chunk(path) => (path, "text/javascript; charset=utf-8"),
        _ => return None,
    };
    load(name, content_type, "index.csp", folder)
}

fn without_title(mut page: Asset) -> Option<Asset> {
    let (opening, rest) = str::from_utf8(&page.body).ok()?.split_once("<title>brickpong</title>")?;
    let start = page.body.len() - rest.len();
    page.opening = Some(opening.to_owned());
    page.body = match page.body {
        Cow::Borrowed(body) => body[start..].into(),
        Cow::Owned(mut body) => body.split_off(start).into(),
    };
    Some(page)
}

fn is_chunk(path: &str) -> bool {
    let name = path.strip_prefix("chunks/").and_then(|name| name.strip_suffix(".js"));
    name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte)))
}

fn load(name: &str, content_type: &'static str, policy: &str, folder: Option<&Path>) -> Option<Asset> {
    let immutable = is_chunk(name);
    if let Some(folder) = folder {
        let body = fs::read(folder.join(name)).ok()?;
        let policy = fs::read_to_string(folder.join(policy)).ok()?;
        let mut hasher = DefaultHasher::new();
        body.hash(&mut hasher);
        let tag = format!("{:x}", hasher.finish()).into();
        return Some(Asset {
            content_type,
            tag,
            opening: None,
            body: body.into(),
            gzipped: None,
            immutable,
            policy,
        });
    }
    let embedded = |name| FILES.iter().find(|file| file.name == name);
    let &Embedded { tag, body, gzipped, .. } = embedded(name)?;
    let policy = String::from_utf8_lossy(embedded(policy)?.body).into_owned();
    Some(Asset {
        content_type,
        tag: tag.into(),
        opening: None,
        body: body.into(),
        gzipped: Some(gzipped),
        immutable,
        policy,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;

    fn dist() -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("dist")
    }

    fn chunks() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|file| file.name).filter(|name| name.starts_with("chunks/"))
    }

    #[test]
    fn every_asset_is_the_same_embedded_gzipped_and_from_a_folder() {
        for path in ["", "icon.svg", "preview.png", "app.webmanifest"].into_iter().chain(chunks()) {
            let (embedded, read) = (find(path, None).unwrap(), find(path, Some(&dist())).unwrap());
            let mut unpacked = Vec::new();
            flate2::read::GzDecoder::new(embedded.gzipped.unwrap()).read_to_end(&mut unpacked).unwrap();
            assert!(unpacked == *embedded.body && read.body == embedded.body, "{path}");
            assert_eq!(read.policy, embedded.policy);
            assert_eq!(embedded.immutable, path.starts_with("chunks/"), "{path}");
        }
    }

    #[test]
    fn the_page_names_every_chunk_by_a_relative_url() {
        let page = find("", None).unwrap().body;
        assert!(chunks().count() > 0);
        for path in chunks() {
            assert!(str::from_utf8(&page).unwrap().contains(&format!("\"{path}\"")), "{path}");
        }
    }

    #[test]
    fn nothing_else_is_served() {
        let absent = "chunks/replay-route.000000000000.js";
        for path in ["index.html", "index.csp", "console.html", "/", "chunks/", "chunks/../../x.js", absent] {
            assert!(find(path, None).is_none() && find(path, Some(&dist())).is_none(), "{path}");
        }
        assert!(!is_chunk("chunks/../../x.js"));
    }
}
