//! Groups modules into each page's own script and one chunk for each dynamic import.

use crate::module::Module;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;

const LOADER: &str = "loader.js";
/// The folder of the sheets that belong to the page and to no one module.
const PAGE_STYLES: &str = "style/";

/// What a page's script and style sheet are made from.
pub(crate) struct Entry {
    module: &'static str,
    /// The page has the sheets whose paths start with one of these, besides those of its modules.
    sheets: &'static [&'static str],
}

pub(crate) const GAME: Entry = Entry { module: "main.js", sheets: &[PAGE_STYLES] };
/// It is served where the chunks may not be, so it must import nothing dynamically.
pub(crate) const CONSOLE: Entry = Entry {
    module: "admin/main.js",
    sheets: &["style/base.css", "style/controls.css", "style/dialogs.css", "style/system-colors.css"],
};

/// Stripped source files, by their path under `src/`.
pub(crate) type Sources = BTreeMap<String, String>;

/// The module graph of the client. The sheet `x.css` is delivered wherever the module `x.js` is.
pub(crate) struct Linker<'a> {
    sources: &'a Sources,
    modules: BTreeMap<&'a str, Module>,
}

impl<'a> Linker<'a> {
    pub(crate) fn new(sources: &'a Sources) -> Result<Linker<'a>> {
        let mut modules = BTreeMap::new();
        for (path, source) in sources {
            if path.ends_with(".js") && path != LOADER {
                modules.insert(path.as_str(), Module::parse(path, source).with_context(|| path.clone())?);
            } else if let Some(stem) = path.strip_suffix(".css") {
                let is_used = path.starts_with(PAGE_STYLES) || sources.contains_key(&format!("{stem}.js"));
                ensure!(is_used, "{path} is not in {PAGE_STYLES}, and there is no {stem}.js");
            }
        }
        Ok(Linker { sources, modules })
    }

    /// The page's sheets from `style/` in order of name, and then those of its modules.
    pub(crate) fn page_style(&self, entry: &Entry) -> Result<String> {
        let is_wanted = |path: &str| entry.sheets.iter().any(|start| path.starts_with(start));
        let shared = self.sources.iter().filter(|(path, _)| is_wanted(path));
        let own = self.run_order(entry.module)?.into_iter().filter_map(|path| self.sheet_of(path));
        Ok(shared.map(|(_, sheet)| sheet.as_str()).chain(own).collect())
    }

    /// `chunk_urls` has the URL of each of [`Linker::chunks`], under the same key.
    pub(crate) fn page_script(&self, entry: &Entry, chunk_urls: &BTreeMap<&str, String>) -> Result<String> {
        // The loader stays as it is written, since its dynamic import is the browser's own.
        let loader = self.sources.get(LOADER).context("there is no loader.js")?;
        let mut script = format!("{loader}const $ = new Loader({chunk_urls:?});\n");
        for path in self.run_order(entry.module)? {
            let module = self.module(path)?;
            let has_chunks = !chunk_urls.is_empty() || module.dynamic_imports.is_empty();
            ensure!(has_chunks, "{path} imports dynamically, and the page of {} has no chunks", entry.module);
            script += &format!("$.define({path:?}, {});\n", module.function);
        }
        Ok(script)
    }

    /// For each module that is imported dynamically, a script with all that it needs and the game lacks.
    pub(crate) fn chunks(&self) -> Result<BTreeMap<&str, String>> {
        let in_page = self.run_order(GAME.module)?;
        let mut chunks = BTreeMap::new();
        for entry in self.modules.values().flat_map(|module| &module.dynamic_imports) {
            let mut script = String::new();
            for path in self.run_order(entry)?.into_iter().filter(|path| !in_page.contains(path)) {
                let sheet = self.sheet_of(path).map(|sheet| format!(", {sheet:?}")).unwrap_or_default();
                script += &format!("$.define({path:?}, {}{sheet});\n", self.module(path)?.function);
            }
            if !script.is_empty() {
                chunks.insert(entry.as_str(), format!("export default ($) => {{\n{script}}};\n"));
            }
        }
        Ok(chunks)
    }

    /// `entry` and all that it imports, each after its own imports.
    fn run_order<'s>(&'s self, entry: &'s str) -> Result<Vec<&'s str>> {
        let mut order = Vec::new();
        self.visit(entry, &[], &mut order)?;
        Ok(order)
    }

    fn visit<'s>(&'s self, path: &'s str, importers: &[&str], order: &mut Vec<&'s str>) -> Result<()> {
        let chain = [importers, &[path]].concat();
        ensure!(!importers.contains(&path), "an import cycle: {}", chain.join(" -> "));
        if !order.contains(&path) {
            for import in &self.module(path).with_context(|| chain.join(" -> "))?.imports {
                self.visit(import, &chain, order)?;
            }
            order.push(path);
        }
        Ok(())
    }

    fn module(&self, path: &str) -> Result<&Module> {
        self.modules.get(path).with_context(|| format!("there is no module {path}"))
    }

    fn sheet_of(&self, module: &str) -> Option<&'a str> {
        self.sources.get(&format!("{}.css", module.strip_suffix(".js")?)).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(files: &[(&str, &str)]) -> Sources {
        files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
    }

    fn defined(script: &str) -> Vec<&str> {
        script.lines().filter_map(|line| line.strip_prefix("$.define(\"")?.split('"').next()).collect()
    }

    #[test]
    fn a_chunk_has_the_modules_and_sheets_that_the_page_lacks() {
        let sources = sources(&[
            ("loader.js", ""),
            ("main.js", "import { a } from './dom.js';\nimport('./lazy.js');\nimport('./dom.js');"),
            ("dom.js", ""),
            ("dom.css", "dom{}"),
            ("lazy.js", "import { a } from './dom.js';\nimport { b } from './chart.js';"),
            ("chart.js", ""),
            ("chart.css", "chart{}"),
            ("style/base.css", "base{}"),
        ]);
        let linker = Linker::new(&sources).unwrap();
        let urls = BTreeMap::from([("lazy.js", String::new())]);
        assert_eq!(defined(&linker.page_script(&GAME, &urls).unwrap()), ["dom.js", "main.js"]);
        let error = linker.page_script(&GAME, &BTreeMap::new()).unwrap_err().to_string();
        assert_eq!(error, "main.js imports dynamically, and the page of main.js has no chunks");
        assert_eq!(linker.page_style(&GAME).unwrap(), "base{}dom{}");
        let chunks = linker.chunks().unwrap();
        assert_eq!(chunks.keys().collect::<Vec<_>>(), [&"lazy.js"]);
        assert_eq!(defined(&chunks["lazy.js"]), ["chart.js", "lazy.js"]);
        assert!(chunks["lazy.js"].contains("chart{}"));
    }

    #[test]
    fn a_broken_graph_is_refused_with_its_cause() {
        let main = ("main.js", "import { a } from './a.js';");
        for (other, cause) in [
            (("a.js", "import { m } from './main.js';"), "an import cycle: main.js -> a.js -> main.js"),
            (("b.js", ""), "main.js -> a.js: there is no module a.js"),
            (("b.css", ""), "b.css is not in style/, and there is no b.js"),
        ] {
            let sources = sources(&[main, other]);
            let error = Linker::new(&sources).and_then(|linker| linker.page_style(&GAME)).unwrap_err();
            assert_eq!(format!("{error:#}"), cause);
        }
    }
}
