//! The check is shown projects with a circle of each kind, and projects with none.

use crate::{circles, javascript, rust};
use tempfile::TempDir;

/// The first line of each finding.
fn circles_in(files: &[(&str, &str)]) -> Vec<String> {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    let root = folder.path().join("lib.rs");
    let imports = if root.exists() { rust::imports(&root) } else { javascript::imports(folder.path()) };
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
    let when_c_has = |code| circles_in(&[("a.js", "import './b/c.js';"), ("b/c.js", code)]);
    for code in [
        "import { a } from '../a.js';",
        "export * from '../a.js';",
        "export const later = () => import('../a.js');",
        "/** @import { A } from '../a.js' */\nexport const c = 1;",
        "/** @type {import('../a.js').A} */\nexport let c;",
    ] {
        assert_eq!(when_c_has(code), ["A circle of a.js, b:"], "{code}");
    }
    assert_eq!(when_c_has("// import '../a.js';\nexport const c = '../a.js';"), [""; 0]);
}
