//! Lists the files of `dist/` for `lib.rs`, each with a tag and a gzipped copy.

use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=dist");
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let mut rows = Vec::new();
    for folder in ["", "chunks/"] {
        for entry in fs::read_dir(Path::new("dist").join(folder))? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                rows.push(row(&format!("{folder}{}", entry.file_name().display()), &out)?);
            }
        }
    }
    rows.sort();
    Ok(fs::write(out.join("files.rs"), format!("&[{}]", rows.concat()))?)
}

/// The server writes the page's title, and compresses all up to there for each request.
fn after_title(page: &[u8]) -> Result<&[u8]> {
    Ok(str::from_utf8(page)?.split_once("</title>").context("the page has no title")?.1.as_bytes())
}

/// Writes the gzipped copy, and returns the Rust expression of the file's `Embedded`.
fn row(name: &str, out: &Path) -> Result<String> {
    let source = std::path::absolute(Path::new("dist").join(name))?;
    let body = fs::read(&source)?;
    let tag: String = Sha256::digest(&body)[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(if name == "index.html" { after_title(&body)? } else { &body })?;
    let gzipped = out.join(name.replace('/', "-") + ".gz");
    fs::write(&gzipped, gzip.finish()?)?;
    Ok(format!(
        "Embedded {{ name: {name:?}, tag: {tag:?}, body: include_bytes!({source:?}), \
         gzipped: include_bytes!({gzipped:?}) }},\n"
    ))
}
