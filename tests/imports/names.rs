//! The names that one Rust module defines, brings in and mentions.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, ItemMod, UseTree, Visibility};

/// The segments of a path, such as `crate`, `room` and `Room`.
pub(crate) type Segments = Vec<String>;

/// Filled by visiting each of the module's items.
#[derive(Default)]
pub(crate) struct Names {
    pub(crate) children: Vec<ItemMod>,
    pub(crate) defined: BTreeSet<String>,
    /// A macro is called among the items, and may define any name.
    pub(crate) has_macro_items: bool,
    /// What each `use` brings in, and under which name. A glob's name is `*`.
    pub(crate) uses: Vec<(String, Segments)>,
    /// Every path in the code, and those of each `use` that is not a re-export.
    pub(crate) mentioned: BTreeSet<Segments>,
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
