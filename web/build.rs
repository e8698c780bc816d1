//! Turns `src/` into a table of assets, each also gzipped.
//!
//! The page is served at the root. All else goes under `app/HASH/`, where the hash covers every file, so a
//! browser may keep it for ever and never mixes two versions. The style sheets are joined into one.

use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::{env, fs};

#[path = "src/strip.rs"]
mod strip;

const PAGE: &str = "index.html";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut files = BTreeMap::new();
    collect(Path::new("src"), "", &mut files)?;

    let page = files.remove(PAGE).expect("src/ holds the page");
    let prefix = format!("app/{}", digest(&format!("{files:?}")));
    // Naming every module up front saves a round trip for each level of imports.
    let preloads: String = files
        .keys()
        .filter(|name| name.ends_with(".js"))
        .map(|name| format!(r#"<link rel="modulepreload" href="{prefix}/{name}">"#))
        .collect();
    let page = page.replace("{app}", &prefix).replace("</head>", &(preloads + "</head>"));

    let mut assets = vec![(String::new(), content_type(PAGE), page)];
    assets.extend(
        files.into_iter().map(|(name, text)| (format!("{prefix}/{name}"), content_type(&name), text)),
    );
    write_table(&assets)
}

/// Reads what is served from `folder`, by the path that it is served at.
fn collect(folder: &Path, prefix: &str, files: &mut BTreeMap<String, String>) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            collect(&path, &format!("{name}/"), files)?;
        } else if !content_type(&name).is_empty() {
            let served = if name.ends_with(".css") { "style.css".to_owned() } else { name };
            files.entry(served).or_default().push_str(&strip::strip(&fs::read_to_string(&path)?));
        }
    }
    Ok(())
}

/// Empty for a file that is not served.
fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("webmanifest") => "application/manifest+json",
        _ => "",
    }
}

fn digest(text: &str) -> String {
    Sha256::digest(text)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Writes the bodies and `assets.rs`, which keeps the order of `assets`.
fn write_table(assets: &[(String, &str, String)]) -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut table = String::from("&[\n");
    for (index, (path, content_type, text)) in assets.iter().enumerate() {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
        gzip.write_all(text.as_bytes())?;
        fs::write(out.join(format!("{index}.gz")), gzip.finish()?)?;
        fs::write(out.join(index.to_string()), text)?;
        let include =
            |suffix: &str| format!(r#"include_bytes!(concat!(env!("OUT_DIR"), "/{index}{suffix}"))"#);
        let (body, gzipped) = (include(""), include(".gz"));
        let etag = format!("\"{}\"", digest(text));
        let immutable = !path.is_empty();
        writeln!(
            table,
            "({path:?}, Asset {{ content_type: {content_type:?}, etag: {etag:?}, body: {body}, \
             gzipped: {gzipped}, immutable: {immutable} }}),"
        )
        .expect("a String takes any write");
    }
    fs::write(out.join("assets.rs"), table + "]")
}
