// esbuild rewrites the syntax that it knows of, and passes every property and value through. So the style sheets are
// also held to MDN's data on the oldest browsers that the docs name.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import postcss from 'postcss';
import { BROWSERS } from '../../web/build.mjs';

const { css } = createRequire(import.meta.url)('@mdn/browser-compat-data');
const SOURCE = new URL('../../web/src/', import.meta.url);

/** A browser that lacks one of these loses nothing that it could use, or has it under a prefix that the sheets give. */
const OPTIONAL = [
  'forced-color-adjust',
  'user-select',
  '-webkit-tap-highlight-color',
  'scrollbar-gutter',
  'scrollbar-width',
  'overflow-clip-margin',
];
/** MDN's features that are no keyword, and how a value shows that it uses one. */
const SYNTAX = {
  'text-decoration': { includes_thickness: /\d/, 'includes_color-and-style': /\s/ },
  content: { alt_text: /(['")])\s*\/\s*['"]/ },
};

function lackedBy(feature) {
  if (!feature?.__compat) return [];
  const isIn = (oldest) => (support) =>
    !support.prefix &&
    !support.flags &&
    parseFloat(String(support.version_added).replace('≤', '')) <= Number(oldest);
  return Object.keys(BROWSERS).filter(
    (name) => ![feature.__compat.support[name]].flat().some(isIn(BROWSERS[name])),
  );
}

/** A line for each thing in a sheet that one of the browsers lacks. */
function faultsIn(sheet) {
  const faults = [];
  const check = (node, what, feature) =>
    faults.push(...lackedBy(feature).map((name) => `line ${node.source.start.line}: ${name} lacks ${what}`));
  postcss.parse(sheet).walk((node) => {
    if (node.type === 'atrule') check(node, `@${node.name}`, css['at-rules'][node.name]);
    for (const [, name] of node.selector?.matchAll(/:([a-z][\w-]*)/g) ?? [])
      check(node, `:${name}`, css.selectors[name]);
    if (node.type !== 'decl' || OPTIONAL.includes(node.prop)) return;
    const property = css.properties[node.prop];
    check(node, node.prop, property);
    for (const [, word, call] of node.value.matchAll(/([a-z][\w-]*)(\()?/g)) {
      check(
        node,
        `${node.prop}: ${word}`,
        call ? (css.types[word] ?? css.types.color[word]) : property?.[word],
      );
    }
    for (const [name, pattern] of Object.entries(SYNTAX[node.prop] ?? {})) {
      if (pattern.test(node.value)) check(node, `${node.prop}: ${node.value}`, property[name]);
    }
  });
  return faults;
}

test('the check finds what is too new', () => {
  for (const sheet of [
    'a { text-decoration: underline 2px }',
    "a::before { content: '!' / '' }",
    'a { field-sizing: content }',
    'a { color: light-dark(red, blue) }',
    'a:popover-open { color: red }',
    '@starting-style { a { color: red } }',
  ]) {
    assert.match(faultsIn(sheet).join(), /safari lacks/, sheet);
  }
});

test('every style sheet works in the oldest browsers', () => {
  const sheets = readdirSync(SOURCE, { recursive: true }).filter((path) => path.endsWith('.css'));
  const faults = sheets.flatMap((path) =>
    faultsIn(readFileSync(new URL(path, SOURCE), 'utf8')).map((fault) => `${path}, ${fault}`),
  );
  assert.deepEqual(faults, []);
});
