//! The imports among a crate's files, read with syn. Code that is built only for tests is left out.
//!
//! A file imports each item that its code or its private `use` lines name, from the file that defines that item,
//! through any re-exports. `mod` lines and re-exports are not imports.

use crate::circles::Import;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, ItemMod, UseTree, Visibility};

/// `root` is the crate's `lib.rs` or `main.rs`.
pub(crate) fn imports(root: &Path) -> BTreeSet<Import> {
    let modules = read(root);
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

struct Module {
    file: PathBuf,
    names: Names,
}

/// By their paths from the root, whose own is empty.
type Modules = BTreeMap<Segments, Module>;

fn read(root: &Path) -> Modules {
    let mut modules = Modules::new();
    add(&mut modules, Segments::new(), root, root.parent().unwrap(), &parse(root));
    modules
}

/// `folder` holds the files of the module's children.
fn add(modules: &mut Modules, path: Segments, file: &Path, folder: &Path, items: &[Item]) {
    let mut names = Names::default();
    items.iter().for_each(|item| names.visit_item(item));
    for ItemMod { ident, content, .. } in std::mem::take(&mut names.children) {
        let (path, folder) =
            ([path.clone(), vec![ident.to_string()]].concat(), folder.join(ident.to_string()));
        if let Some((_, items)) = content {
            add(modules, path, file, &folder, &items);
        } else {
            let file = Some(folder.with_extension("rs")).filter(|file| file.exists());
            let file = file.unwrap_or_else(|| folder.join("mod.rs"));
            add(modules, path, &file, &folder, &parse(&file));
        }
    }
    modules.insert(path, Module { file: file.to_owned(), names });
}

fn parse(file: &Path) -> Vec<Item> {
    let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display())).items
}

/// The segments of a path, such as `crate`, `room` and `Room`.
type Segments = Vec<String>;

/// Filled by visiting each of the module's items.
#[derive(Default)]
struct Names {
    children: Vec<ItemMod>,
    defined: BTreeSet<String>,
    /// A macro is called among the items, and may define any name.
    has_macro_items: bool,
    /// What each `use` brings in, and under which name. A glob's name is `*`.
    uses: Vec<(String, Segments)>,
    /// Every path in the code, and those of each `use` that is not a re-export.
    mentioned: BTreeSet<Segments>,
}

impl Names {
    fn add_use(&mut self, mut path: Segments, tree: &UseTree, is_reexport: bool) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree, is_reexport);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree, is_reexport));
            }
            UseTree::Glob(_) => (None, Some("*".to_owned())),
            UseTree::Name(name) => (Some(&name.ident), None),
            UseTree::Rename(renamed) => (Some(&renamed.ident), Some(renamed.rename.to_string())),
        };
        path.extend(last.filter(|last| *last != "self").map(ToString::to_string));
        self.uses.push((alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone()));
        if !is_reexport {
            self.mentioned.insert(path);
        }
    }
}

impl Visit<'_> for Names {
    fn visit_item(&mut self, item: &Item) {
        let defined = match item {
            _ if is_for_tests(item) => return,
            Item::Mod(child) => return self.children.push(child.clone()),
            Item::Use(line) => {
                return self.add_use(Segments::new(), &line.tree, !matches!(line.vis, Visibility::Inherited));
            }
            Item::Const(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Fn(item) => Some(&item.sig.ident),
            Item::Static(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            Item::Trait(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            Item::Macro(item) => {
                self.has_macro_items |= item.ident.is_none();
                item.ident.as_ref()
            }
            _ => None,
        };
        self.defined.extend(defined.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !is_for_tests(item) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentioned.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// The arguments of a macro or an attribute, in which a path is any words joined by `::`.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let (mut path, mut colons) = (Segments::new(), 0);
        for token in tokens.clone() {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(word) => {
                    path.truncate(if colons == 2 { path.len() } else { 0 });
                    path.push(word.to_string());
                    self.mentioned.insert(path.clone());
                }
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                _ => path.clear(),
            }
            colons = 0;
        }
    }
}

fn is_for_tests(item: &impl ToTokens) -> bool {
    let leading = |input: ParseStream| Ok((Attribute::parse_outer(input)?, input.parse::<TokenStream>()?));
    let (attributes, _) = leading.parse2(item.to_token_stream()).expect("it was parsed once already");
    attributes.iter().any(|attribute| {
        let condition = attribute.meta.to_token_stream().to_string().replace(' ', "");
        matches!(&*condition, "cfg(test)" | "cfg(any(test,fuzzing))")
            || condition.starts_with("cfg(all(test,")
    })
}
