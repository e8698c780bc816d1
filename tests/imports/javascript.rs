//! The imports among a folder's ES modules, as TypeScript's parser finds them.

use crate::circles::Import;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

const SCRIPT: &str = "../../tests/imports/javascript.mjs";

pub(crate) fn imports(folder: &Path) -> BTreeSet<Import> {
    let output = Command::new("node").arg(SCRIPT).arg(folder).output().expect("Node.js is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let pairs: Vec<(String, String)> = serde_json::from_slice(&output.stdout).unwrap();
    let import =
        |(from, to)| Import { from: folder.join(from), to: folder.join(to), name: "something".into() };
    pairs.into_iter().map(import).collect()
}
