//! Rewrites one ES module as the body of a function, so that many can share a script.
//!
//! It accepts a small part of the module syntax, and any other fails the build:
//!
//! | source | becomes |
//! |---|---|
//! | `import { a, b as c } from './x.js';` | `const { a, b: c } = $.exports["x.js"];` |
//! | `export function f`, `export class C`, `export const k` | The declaration, and `return { f, C, k };` |
//! | `import('./x.js')` | `$.import("x.js")` |
//!
//! `$` is the `Loader` of `src/loader.js`.

use anyhow::{Context, Result, bail};

const DECLARATIONS: [&str; 6] =
    ["const ", "class ", "function ", "function* ", "async function ", "async function* "];

/// All paths are relative to `src/`.
#[derive(Default)]
pub(crate) struct Module {
    /// The modules that must run before this one.
    pub(crate) imports: Vec<String>,
    pub(crate) dynamic_imports: Vec<String>,
    /// A function expression that runs the module and returns its exports.
    pub(crate) function: String,
}

impl Module {
    /// `source` must have been stripped.
    pub(crate) fn parse(path: &str, source: &str) -> Result<Module> {
        let mut module = Module::default();
        let (mut body, mut exports) = (String::new(), Vec::new());
        let mut lines = source.lines();
        while let Some(line) = lines.next() {
            if line.starts_with("import ") {
                let mut statement = line.to_owned();
                while !statement.ends_with(';') {
                    statement += lines.next().context("an import has no semicolon")?;
                }
                body += &module.rewrite_import(path, &statement)?;
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration)?);
                body += &module.rewrite_dynamic_imports(path, declaration)?;
            } else {
                body += &module.rewrite_dynamic_imports(path, line)?;
            }
            body.push('\n');
        }
        module.function = format!("() => {{\n{body}return {{ {} }};\n}}", exports.join(", "));
        Ok(module)
    }

    fn rewrite_import(&mut self, path: &str, statement: &str) -> Result<String> {
        let inner = statement.strip_prefix("import {").and_then(|rest| rest.strip_suffix("';"));
        let Some((names, specifier)) = inner.and_then(|inner| inner.split_once("} from '")) else {
            bail!("`{statement}` is not of the form `import {{ a, b }} from './x.js';`");
        };
        let target = resolve(path, specifier)?;
        let rewritten = format!("const {{{}}} = $.exports[{target:?}];", names.replace(" as ", ": "));
        self.imports.push(target);
        Ok(rewritten)
    }

    fn rewrite_dynamic_imports(&mut self, path: &str, line: &str) -> Result<String> {
        let Some((before, rest)) = line.split_once("import(") else { return Ok(line.to_owned()) };
        let literal = rest.strip_prefix('\'').and_then(|rest| rest.split_once("')"));
        let (specifier, after) =
            literal.with_context(|| format!("`{line}` imports something other than a literal path"))?;
        let target = resolve(path, specifier)?;
        let rewritten = format!("{before}$.import({target:?}){}", self.rewrite_dynamic_imports(path, after)?);
        self.dynamic_imports.push(target);
        Ok(rewritten)
    }
}

fn declared_name(declaration: &str) -> Result<&str> {
    let rest = DECLARATIONS.iter().find_map(|keyword| declaration.strip_prefix(keyword));
    let name = rest.and_then(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    name.filter(|name| !name.is_empty())
        .with_context(|| format!("`export {declaration}` does not declare one function, class or const"))
}

fn resolve(importer: &str, specifier: &str) -> Result<String> {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in specifier.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop().with_context(|| format!("`{specifier}` is outside src/"))?,
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::Module;

    #[test]
    fn imports_and_exports_become_lookups_and_a_return() {
        let source = "import {\na,\nb as c,\n} from '../x.js';\nexport const k = () => import('./y.js');\n\
                      export async function f() {}\n";
        let module = Module::parse("ui/m.js", source).unwrap();
        assert_eq!(
            module.function,
            "() => {\nconst {a,b: c,} = $.exports[\"x.js\"];\nconst k = () => $.import(\"ui/y.js\");\n\
             async function f() {}\nreturn { k, f };\n}"
        );
        assert_eq!(module.imports, ["x.js"]);
        assert_eq!(module.dynamic_imports, ["ui/y.js"]);
    }

    #[test]
    fn other_module_syntax_is_refused() {
        for source in [
            "import a from './a.js';",
            "import * as a from './a.js';",
            "import './a.js';",
            "import { a } from '../a.js';",
            "import(name);",
            "export default 1;",
            "export let a = 1;",
            "export const [a, b] = c;",
            "export { a };",
        ] {
            assert!(Module::parse("m.js", source).is_err(), "{source}");
        }
    }
}
