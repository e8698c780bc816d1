// Bundles src/ with esbuild.
//
//   node build.mjs dist    writes dist/, which is committed, and which the Rust crate embeds
//   node build.mjs dev     writes dev/, with source maps
//   node build.mjs watch   does that again on every save
//
// During a rolling upgrade each request may reach a node of either version. So the page holds its own script and style
// sheet, and each `import()` in it becomes one file, a chunk, that asks for no other. esbuild's own splitting would
// make files that import each other, and a browser never retries such an import once it has failed.

import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import { minify } from 'terser';

/** The oldest that docs/playing.md names. esbuild rewrites newer syntax for them, in scripts and in style sheets. */
export const BROWSERS = { chrome: '111', firefox: '121', safari: '16.4' };

const WEB = dirname(fileURLToPath(import.meta.url));
const GENERATED = 'Generated from web/src by `npm --prefix web run build`. Do not edit.';

const read = (path) => readFileSync(join(WEB, path), 'utf8');
const sha256 = (text, encoding) => createHash('sha256').update(text).digest(encoding);
const COMPILER_OPTIONS = JSON.parse(read('tsconfig.json')).compilerOptions;

/** Gives the script, the style sheet and the paths of the modules that went into them. */
async function compile(input, isDev, ...plugins) {
  const { outputFiles, metafile, warnings } = await esbuild.build({
    ...input,
    absWorkingDir: WEB,
    outfile: 'out.js',
    bundle: true,
    format: 'esm',
    tsconfigRaw: {
      compilerOptions: { ...COMPILER_OPTIONS, jsx: 'react', jsxFactory: 'h', jsxFragmentFactory: 'Fragment' },
    },
    inject: ['src/jsx.ts'],
    charset: 'utf8',
    target: Object.entries(BROWSERS).map(([name, version]) => name + version),
    minify: !isDev,
    sourcemap: isDev && 'inline',
    metafile: true,
    write: false,
    plugins,
  });
  if (warnings.length) throw new Error('esbuild gave warnings.');
  const output = (ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  return { script: output('.js'), style: output('.css'), modules: new Set(Object.keys(metafile.inputs)) };
}

/** A plugin that lets `redirect` resolve each import of this kind, given the module's path. */
const redirecting = (wantedKind, redirect) => ({
  name: 'redirecting',
  setup(build) {
    build.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData || kind !== wantedKind) return;
      const found = await build.resolve(path, { kind, resolveDir, pluginData: true });
      if (found.path) return redirect(relative(WEB, found.path).replaceAll(sep, '/'));
    });
    build.onLoad({ filter: /./, namespace: 'stand-in' }, ({ pluginData }) => ({
      contents: pluginData,
      loader: 'js',
    }));
  },
});

/** Leaves what each `import()` names out of the bundle. */
const leavingOut = (urlOf) =>
  redirecting('dynamic-import', (module) => ({ path: urlOf(module), external: true }));

/** The names that each of these modules exports, by its path. */
async function exportsOf(modules) {
  const entryPoints = [...modules].filter((module) => !module.endsWith('.css'));
  const options = { absWorkingDir: WEB, outdir: 'out', format: 'esm', metafile: true, write: false };
  const { metafile } = await esbuild.build({ entryPoints, ...options });
  return new Map(Object.values(metafile.outputs).map(({ entryPoint, exports }) => [entryPoint, exports]));
}

/**
 * A chunk brings no second copy of a module that the page has. It reads that module's exports from the page's array
 * `lent`, and adds those that it uses to the list of them.
 */
async function compileChunk(entry, page, lent, isDev) {
  const borrowing = redirecting('import-statement', (module) => {
    if (!page.modules.has(module)) return;
    const borrow = (name) => `export const ${name} = /* @__PURE__ */ BORROW('${name} ${module}');`;
    const source = page.exports.get(module)?.map(borrow).join('') ?? '';
    return { path: module, namespace: 'stand-in', pluginData: source };
  });
  const { script: compiled, style } = await compile({ entryPoints: [entry] }, isDev, borrowing);
  const script = compiled.replace(/BORROW\("(.*?)"\)/g, (_, wanted) => {
    if (!lent.includes(wanted)) lent.push(wanted);
    return `globalThis.lent[${lent.indexOf(wanted)}]`;
  });
  return `${script}export const chunkStyle=${JSON.stringify(style)};\n`;
}

/** Gives `NAME.html`, and `NAME.csp` with the Content-Security-Policy that allows just its script and its sheet. */
function pageFiles(name, template, { script, style }, reaches = "'self'") {
  if (/<\/script|<\/style|<!--/i.test(script + style))
    throw new Error(`Markup in a string would break ${template}.`);
  const svg = read('src/icon.svg').replace(/\n\s*/g, '');
  const icon = `data:image/svg+xml,${svg.replaceAll('"', "'").replaceAll('#', '%23')}`;
  const head = `<link rel="icon" href="${icon}">\n<script type="module">${script}</script>\n<style>${style}</style>\n`;
  const policy = [
    "default-src 'none'",
    `script-src 'self' 'sha256-${sha256(script, 'base64')}'`,
    `style-src 'sha256-${sha256(style, 'base64')}'`,
    `connect-src ${reaches}`,
    "manifest-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    [`${name}.html`]: read(template).replace('</head>', () => `<!-- ${GENERATED} -->\n${head}</head>`),
    [`${name}.csp`]: policy.join('; '),
  };
}

/** The page's entry: `main.tsx`, and the array that the chunks borrow from. Each `import()` calls `loadChunk`. */
async function compilePage(lent, urls, isDev) {
  const borrowed = lent.map((wanted) => wanted.split(' '));
  const contents = `
    import './src/chunks.js';
    import './src/main.js';
    ${borrowed.map(([name, module], index) => `import { ${name} as e${index} } from './${module}';`).join('')}
    globalThis.lent = [${lent.map((_, index) => `e${index}`)}];`;
  const page = await compile(
    { stdin: { contents, resolveDir: WEB } },
    isDev,
    leavingOut((entry) => urls[entry]),
  );
  const script = page.script.replaceAll('import("chunks/', 'globalThis.loadChunk("chunks/');
  // Terser is slower than esbuild, but takes another 3% off what every player downloads.
  return {
    ...page,
    script: isDev ? script : (await minify(script, { module: true, compress: { passes: 2 } })).code,
  };
}

/** Gives the contents of each file, by its path. */
export async function bundle(isDev = false) {
  const files = {
    'icon.svg': read('src/icon.svg'),
    'preview.png': readFileSync(join(WEB, 'src/preview.png')),
    'app.webmanifest': read('src/app.webmanifest'),
    'preact-license.txt': read('node_modules/preact/LICENSE'),
  };
  // The first pass only finds out what the page holds, and what it fetches later.
  const [urls, lent] = [{}, []];
  const noting = leavingOut((entry) => (urls[entry] = entry));
  const { modules } = await compile({ entryPoints: ['./src/main.js'] }, false, noting);
  const exports = await exportsOf(modules);
  for (const entry of Object.keys(urls).sort()) {
    const script = await compileChunk(entry, { modules, exports }, lent, isDev);
    const name = entry.replace(/^src\/|\.\w+$/g, '').replaceAll('/', '-');
    urls[entry] = `chunks/${name}.${sha256(script, 'hex').slice(0, 12)}.js`;
    files[urls[entry]] = `${script}// ${GENERATED}\n`;
  }
  const admin = await compile({ entryPoints: ['./src/admin/main.js'] }, isDev);
  return {
    ...files,
    // Each node names its own address for datagrams, which need not be the page's.
    ...pageFiles('index', 'src/index.html', await compilePage(lent, urls, isDev), "'self' https:"),
    ...pageFiles('console', 'src/admin/index.html', admin),
  };
}

async function write(folder) {
  const files = await bundle(folder === 'dev');
  rmSync(join(WEB, folder), { recursive: true, force: true });
  mkdirSync(join(WEB, folder, 'chunks'), { recursive: true });
  for (const [path, text] of Object.entries(files)) writeFileSync(join(WEB, folder, path), text);
  console.log(`Wrote web/${folder}.`);
}

function keepWriting() {
  let [timer, writing] = [undefined, Promise.resolve()];
  const rebuild = () =>
    (writing = writing.then(() => write('dev')).catch(({ message }) => console.error(message)));
  watch(join(WEB, 'src'), { recursive: true }, () => {
    // An editor's save is several events.
    clearTimeout(timer);
    timer = setTimeout(rebuild, 50);
  });
  rebuild();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const command = process.argv[2];
  if (command === 'watch') keepWriting();
  else if (command === 'dist' || command === 'dev') await write(command);
  else throw new Error('Usage: node build.mjs dist|dev|watch');
}
