//! Finding the circles among imports, in any language.

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// One file uses something that another defines.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Import {
    pub(crate) from: PathBuf,
    pub(crate) to: PathBuf,
    pub(crate) name: String,
}

/// A paragraph for each set of siblings that can all reach one another, with an import for each step among them.
pub(crate) fn find(imports: &BTreeSet<Import>) -> Vec<String> {
    let mut graph = DiGraphMap::<&Path, &Import>::new();
    for import in imports.iter().filter(|import| import.from != import.to) {
        graph.add_edge(sibling(&import.from, &import.to), sibling(&import.to, &import.from), import);
    }
    let describe = |members: Vec<&Path>| {
        let steps = graph.all_edges().filter(|(from, to, _)| members.contains(from) && members.contains(to));
        let lines = steps.map(|(_, _, Import { from, to, name })| {
            format!("  {} imports {name} from {}\n", from.display(), to.display())
        });
        let names: BTreeSet<_> =
            members.iter().map(|path| path.file_name().unwrap().to_string_lossy()).collect();
        format!("A circle of {}:\n{}", Vec::from_iter(names).join(", "), lines.collect::<String>())
    };
    tarjan_scc(&graph).into_iter().filter(|members| members.len() > 1).map(describe).collect()
}

/// `file`, or the largest folder that holds it and does not hold `other`.
fn sibling<'a>(file: &'a Path, other: &Path) -> &'a Path {
    file.ancestors().take_while(|place| !other.starts_with(place)).last().expect("they are different files")
}
