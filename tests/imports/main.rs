//! Imports point one way, in every crate and in the browser client.
//!
//! Within each folder, its files and subfolders must not import one another in a circle. A subfolder imports whatever
//! any file below it does, so a circle of files is found in the deepest folder that holds them all.

mod circles;
mod javascript;
mod modules;
mod names;
mod planted;
mod rust;

use std::path::Path;

/// Cargo runs this in `crates/cli`.
const PROJECT: &str = "../..";

#[test]
fn no_crate_has_an_import_circle() {
    let project = Path::new(PROJECT);
    let crates = project.join("crates").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for source in crates.chain([project.join("web")]).map(|folder| folder.join("src")) {
        let root = ["lib.rs", "main.rs"].map(|name| source.join(name)).into_iter().find(|file| file.exists());
        found.extend(circles::find(&rust::imports(&root.expect("a crate has a root"))));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n").replace("../../", ""));
}

#[test]
fn the_browser_client_has_no_import_circle() {
    let imports = javascript::imports(&Path::new(PROJECT).join("web/src"));
    assert!(imports.iter().any(|import| import.from.ends_with("main.tsx")));
    let found = circles::find(&imports);
    assert!(found.is_empty(), "\n{}", found.join("\n").replace("../../", ""));
}
