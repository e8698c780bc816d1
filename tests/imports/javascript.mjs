// Prints the imports among the modules below a folder, as JSON pairs of paths.
// Re-exports, dynamic imports and the imports of JSDoc types all count.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

/**
 * @param {ts.Node} node
 * @returns {ts.Node | undefined} What names the module, if the node imports one.
 */
function specifier(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isJSDocImportTag(node)) return node.moduleSpecifier;
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) return node.arguments[0];
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) return node.argument.literal;
  return undefined;
}

/**
 * @param {ts.Node} node
 * @returns {string[]}
 */
function imported(node) {
  const own = specifier(node);
  return own && ts.isStringLiteralLike(own) ? [own.text] : node.getChildren().flatMap(imported);
}

const folder = process.argv[2];
const files = readdirSync(folder, { recursive: true }).filter((file) => /\.(js|tsx?)$/.test(file));
/** An import of `x.js` may mean `x.ts` or `x.tsx`. */
const resolve = (path) => ['.js', '.ts', '.tsx'].map((end) => path.replace(/\.js$/, end)).find((file) => files.includes(file));
const pairs = files.flatMap((file) => {
  const source = ts.createSourceFile(file, readFileSync(join(folder, file), 'utf8'), ts.ScriptTarget.Latest, true);
  return imported(source).map((path) => [file, resolve(join(dirname(file), path))]);
});
console.log(JSON.stringify(pairs.filter(([, to]) => to)));
