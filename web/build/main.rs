//! Turns `src/` into a table of assets, each also gzipped.
//!
//! The page holds its own script and style sheet, so it arrives whole from whichever node answers, and cannot
//! be a mixture of two versions. Each dynamic import is one more file, a chunk, named by a hash of its
//! contents. `src/loader.js` fetches those.
//!
//! The operator's console is a second page, with no chunks. It is kept out of the table.

mod link;
mod module;
mod page;
mod strip;

use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use link::{CONSOLE, GAME, Linker, Sources};
use page::Page;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

const HTML: &str = "text/html; charset=utf-8";
const CHUNK_FOLDER: &str = "chunks/";
const SOURCE_EXTENSIONS: [&str; 5] = ["html", "js", "css", "svg", "webmanifest"];

/// Content types and bodies, by the path that they are served at.
type Assets = BTreeMap<String, (&'static str, String)>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src");
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let mut sources = Sources::new();
    read_sources(Path::new("src"), "", &mut sources)?;
    let linker = Linker::new(&sources)?;

    let (mut assets, mut chunk_urls) = (Assets::new(), BTreeMap::new());
    for (entry, script) in linker.chunks()? {
        let name = entry.trim_end_matches(".js").replace('/', "-");
        let url = format!("{CHUNK_FOLDER}{name}.{}.js", digest(&script));
        chunk_urls.insert(entry, url.clone());
        assets.insert(url, ("text/javascript; charset=utf-8", script));
    }
    let (style, script) = (linker.page_style(&GAME)?, linker.page_script(&GAME, &chunk_urls)?);
    let page = Page::new(&sources["index.html"], &sources["icon.svg"], &style, &script)?;
    assets.insert(String::new(), (HTML, page.html));
    // Only a browser that installs the game needs these two.
    for (path, content_type) in
        [("app.webmanifest", "application/manifest+json"), ("icon.svg", "image/svg+xml")]
    {
        assets.insert(path.to_owned(), (content_type, sources[path].clone()));
    }
    fs::write(out.join("policy.txt"), page.content_security_policy)?;
    write_table(&out, &assets)?;

    let (style, script) = (linker.page_style(&CONSOLE)?, linker.page_script(&CONSOLE, &BTreeMap::new())?);
    let console = Page::new(&sources["admin/index.html"], &sources["icon.svg"], &style, &script)?;
    fs::write(out.join("console-policy.txt"), console.content_security_policy)?;
    Ok(fs::write(out.join("console.rs"), write_asset(&out, "console", HTML, &console.html, false)?)?)
}

fn read_sources(folder: &Path, prefix: &str, sources: &mut Sources) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            read_sources(&path, &format!("{name}/"), sources)?;
        } else if SOURCE_EXTENSIONS.iter().any(|&known| path.extension() == Some(known.as_ref())) {
            sources.insert(name, strip::strip(&fs::read_to_string(&path)?));
        }
    }
    Ok(())
}

fn digest(text: &str) -> String {
    Sha256::digest(text)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Writes the bodies, and `assets.rs`, which lists them in order of path.
fn write_table(out: &Path, assets: &Assets) -> Result<()> {
    let mut table = String::from("&[\n");
    for (index, (path, (content_type, text))) in assets.iter().enumerate() {
        let asset = write_asset(out, &index.to_string(), content_type, text, path.starts_with(CHUNK_FOLDER))?;
        table += &format!("({path:?}, {asset}),\n");
    }
    Ok(fs::write(out.join("assets.rs"), table + "]")?)
}

/// Writes a body under this file name, plain and gzipped, and returns the Rust expression of its `Asset`.
fn write_asset(out: &Path, name: &str, content_type: &str, text: &str, immutable: bool) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(text.as_bytes())?;
    fs::write(out.join(format!("{name}.gz")), gzip.finish()?)?;
    fs::write(out.join(name), text)?;
    let include = |suffix: &str| format!(r#"include_bytes!(concat!(env!("OUT_DIR"), "/{name}{suffix}"))"#);
    let (body, gzipped) = (include(""), include(".gz"));
    let etag = format!("\"{}\"", digest(text));
    Ok(format!(
        "Asset {{ content_type: {content_type:?}, etag: {etag:?}, body: {body}, gzipped: {gzipped}, \
         immutable: {immutable} }}"
    ))
}
