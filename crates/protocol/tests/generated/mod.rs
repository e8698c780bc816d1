//! Files that are written by a test and committed.

use std::path::Path;

/// Fails if the file, named from the repository's root, differs. `UPDATE_FIXTURES=1` rewrites it first.
pub(crate) fn assert_current(file: &str, contents: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    let contents = format!("{contents}\n");
    if std::env::var_os("UPDATE_FIXTURES").is_some() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, &contents).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(committed == contents, "{file} is stale: run this test with UPDATE_FIXTURES=1");
}
