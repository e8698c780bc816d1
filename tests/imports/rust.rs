//! The imports among a crate's files.
//!
//! A file imports each item that its code or its private `use` lines name, from the file that defines that item,
//! through any re-exports. `mod` lines and re-exports are not imports.

use crate::circles::Import;
use crate::modules::{self, Modules};
use crate::names::Segments;
use std::collections::BTreeSet;
use std::path::Path;

/// `root` is the crate's `lib.rs` or `main.rs`.
pub(crate) fn imports(root: &Path) -> BTreeSet<Import> {
    let modules = modules::read(root);
    let mut imports = BTreeSet::new();
    for (scope, module) in &modules {
        for path in &module.names.mentioned {
            for target in (Resolver { modules: &modules, pending: Vec::new() }).resolve(scope, path) {
                if let Target::Item { module: home, name } = target {
                    imports.insert(Import {
                        from: module.file.clone(),
                        to: modules[&home].file.clone(),
                        name,
                    });
                }
            }
        }
    }
    imports
}

enum Target {
    Module(Segments),
    Item { module: Segments, name: String },
}

struct Resolver<'a> {
    modules: &'a Modules,
    /// The look-ups under way. `use run::run` and two globs of each other lead back to one of them.
    pending: Vec<(Segments, String)>,
}

impl Resolver<'_> {
    /// Nothing for a path into another crate, and two targets for a name that is both a module and a function.
    fn resolve(&mut self, scope: &Segments, path: &[String]) -> Vec<Target> {
        let mut targets = vec![Target::Module(scope.clone())];
        for (depth, segment) in path.iter().enumerate() {
            // What follows an item is one of its variants or methods.
            let module = targets.iter().find_map(|target| match target {
                Target::Module(module) => Some(module.clone()),
                Target::Item { .. } => None,
            });
            let Some(module) = module else { break };
            targets = match segment.as_str() {
                "crate" => vec![Target::Module(Segments::new())],
                "self" => vec![Target::Module(module)],
                "super" => vec![Target::Module(module[..module.len().saturating_sub(1)].to_vec())],
                name => match self.look_up(&module, name) {
                    found if found.is_empty() && depth > 0 && self.modules[&module].names.has_macro_items => {
                        vec![Target::Item { module, name: name.to_owned() }]
                    }
                    found => found,
                },
            };
        }
        targets
    }

    fn look_up(&mut self, module: &Segments, name: &str) -> Vec<Target> {
        let query = (module.clone(), name.to_owned());
        let child = [module.clone(), vec![name.to_owned()]].concat();
        let names = &self.modules[module].names;
        let mut targets = Vec::new();
        targets.extend(self.modules.contains_key(&child).then_some(Target::Module(child)));
        if names.defined.contains(name) {
            targets.push(Target::Item { module: module.clone(), name: name.to_owned() });
        }
        if self.pending.contains(&query) {
            return targets;
        }
        self.pending.push(query);
        for (_, path) in names.uses.iter().filter(|(alias, _)| alias == name) {
            targets.extend(self.resolve(module, path));
        }
        for (_, path) in names.uses.iter().filter(|(alias, _)| alias == "*") {
            if targets.is_empty()
                && let Some(Target::Module(source)) = self.resolve(module, path).first()
            {
                targets = self.look_up(source, name);
            }
        }
        self.pending.pop();
        targets
    }
}
