//! Imports point one way, in every crate and in the browser client.
//!
//! Within each folder, its files and subfolders must not import one another in a circle. A subfolder imports whatever
//! any file below it does, so a circle of files is found in the deepest folder that holds them all.

mod circles;
mod rust;

use circles::Import;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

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
    let imports = javascript_imports(&Path::new(PROJECT).join("web/src"));
    assert!(imports.iter().any(|import| import.from.ends_with("main.tsx")));
    let found = circles::find(&imports);
    assert!(found.is_empty(), "\n{}", found.join("\n").replace("../../", ""));
}

const SCRIPT: &str = "../../tests/imports/javascript.mjs";

/// The imports among a folder's ES modules, as TypeScript's parser finds them.
fn javascript_imports(folder: &Path) -> BTreeSet<Import> {
    let output = Command::new("node").arg(SCRIPT).arg(folder).output().expect("Node.js is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let pairs: Vec<(String, String)> = serde_json::from_slice(&output.stdout).unwrap();
    let import =
        |(from, to)| Import { from: folder.join(from), to: folder.join(to), name: "something".into() };
    pairs.into_iter().map(import).collect()
}

/// The first line of each finding, in a project of these files.
fn circles_in(files: &[(&str, &str)]) -> Vec<String> {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    let root = folder.path().join("lib.rs");
    let imports = if root.exists() { rust::imports(&root) } else { javascript_imports(folder.path()) };
    circles::find(&imports).iter().map(|found| found.lines().next().unwrap().to_owned()).collect()
}

/// `a.rs` imports `b.rs`, which ends with this code.
fn when_b_has(code: &str) -> Vec<String> {
    circles_in(&[
        ("lib.rs", "mod a; mod b; pub use a::{A as Renamed, a}; pub use b::B;"),
        ("a.rs", "use crate::B; pub struct A; pub fn a() {} units!(Tick);"),
        ("b.rs", &format!("pub struct B; {code}")),
    ])
}

#[test]
fn a_circle_is_found_however_its_import_is_written() {
    for code in [
        "use crate::a::A;",
        "use super::{a::{A as Other}};",
        "use crate::Renamed;",
        "use crate::a::Tick;",
        "use crate::a::{self as other}; fn f(_: Vec<other::A>) {}",
        "use super::*; fn f(_: Renamed) {}",
        "fn f() { crate::a::a() }",
        "fn f() { crate::a() }",
        "fn f() { use crate::a::A; }",
        "fn f() { println!(\"{}\", (crate::a::A::name())) }",
        "#[arg(value_parser = crate::a::a)] struct Args;",
        "mod inner { use super::super::a::A; }",
        "#[cfg(not(test))] use crate::a::A;",
    ] {
        assert_eq!(when_b_has(code), ["A circle of a.rs, b.rs:"], "{code}");
    }
}

#[test]
fn tests_re_exports_comments_and_other_crates_make_no_circle() {
    for code in [
        "#[cfg(test)] mod tests { use crate::a::A; }",
        "impl B { #[cfg(any(test, fuzzing))] fn f(_: crate::a::A) {} }",
        "pub(crate) use crate::a::A;",
        "/// See [`crate::a::A`].\nfn f(a: u8) -> u8 { a }",
        "use other::a::A;",
    ] {
        assert_eq!(when_b_has(code), [""; 0], "{code}");
    }
}

#[test]
fn a_child_may_not_import_from_a_parent_that_imports_it() {
    let files = [
        ("lib.rs", "mod room;"),
        ("room/mod.rs", "mod seats; pub struct Room(seats::Seats);"),
        ("room/seats.rs", "use super::Room; pub struct Seats;"),
    ];
    assert_eq!(circles_in(&files), ["A circle of mod.rs, seats.rs:"]);
}

#[test]
fn folders_can_be_in_a_circle_when_no_file_is() {
    let files = [
        ("lib.rs", "mod deep;"),
        ("deep/mod.rs", "mod x; mod y;"),
        ("deep/x/mod.rs", "mod high; pub mod low;"),
        ("deep/x/high.rs", "use crate::deep::y::Middle;"),
        ("deep/x/low.rs", "pub struct Low;"),
        ("deep/y/mod.rs", "pub struct Middle(super::x::low::Low);"),
    ];
    assert_eq!(circles_in(&files), ["A circle of x, y:"]);
}

#[test]
fn a_circle_is_found_in_javascript_however_its_import_is_written() {
    let when_c_has = |code| circles_in(&[("a.js", "import './b/c.js';"), ("b/c.ts", code)]);
    for code in [
        "import { a } from '../a.js';",
        "export * from '../a.js';",
        "export const later = () => import('../a.js');",
        "import type { A } from '../a.js';",
        "export let c: import('../a.js').A;",
    ] {
        assert_eq!(when_c_has(code), ["A circle of a.js, b:"], "{code}");
    }
    assert_eq!(when_c_has("// import '../a.js';\nexport const c = '../a.js';"), [""; 0]);
}
