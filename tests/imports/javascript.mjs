// Prints the imports among the modules below a folder, as JSON pairs of paths.
// Re-exports, dynamic imports and the imports of types all count.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

const folder = process.argv[2];
const files = readdirSync(folder, { recursive: true }).filter((file) => /\.(js|tsx?)$/.test(file));
/** An import of `x.js` may mean `x.ts` or `x.tsx`. */
const resolve = (path) => ['.js', '.ts', '.tsx'].map((end) => path.replace(/\.js$/, end)).find((file) => files.includes(file));
const pairs = files.flatMap((file) => {
  const { importedFiles } = ts.preProcessFile(readFileSync(join(folder, file), 'utf8'));
  return importedFiles.map(({ fileName }) => [file, resolve(join(dirname(file), fileName))]);
});
console.log(JSON.stringify(pairs.filter(([, to]) => to)));
