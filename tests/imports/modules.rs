//! A crate's tree of modules, read with syn. Code that is built only for tests is left out.

use crate::names::{Names, Segments};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use syn::visit::Visit;
use syn::{Item, ItemMod};

pub(crate) struct Module {
    pub(crate) file: PathBuf,
    pub(crate) names: Names,
}

/// By their paths from the root, whose own is empty.
pub(crate) type Modules = BTreeMap<Segments, Module>;

pub(crate) fn read(root: &Path) -> Modules {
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
