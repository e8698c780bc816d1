import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';

const ROOT = new URL('../../', import.meta.url);
const DOCS = readdirSync(new URL('docs', ROOT), { recursive: true }).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', ...DOCS.map((name) => `docs/${name}`)].map((name) => new URL(name, ROOT));

const prose = (page) => readFileSync(page, 'utf8').replace(/```.*?```/gs, '');

const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => `#${heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-')}`);

const links = (page) =>
  [...prose(page).matchAll(/\]\(([^)]+)\)/g)].map(([, target]) => new URL(target, page)).filter((url) => url.protocol === 'file:');

const isBroken = (link) => !existsSync(link) || (link.hash !== '' && !anchors(link).includes(link.hash));

test('every link in the docs leads to a file and a heading', () => {
  assert.ok(isBroken(new URL('README.md#no-such-heading', ROOT)) && isBroken(new URL('no-such-file', ROOT)));
  assert.deepEqual(PAGES.flatMap((page) => links(page).filter(isBroken).map((link) => `${page.pathname}: ${link}`)), []);
});

test('every page is linked from another', () => {
  const linked = new Set(PAGES.flatMap((page) => links(page).map((link) => link.pathname).filter((path) => path !== page.pathname)));
  assert.deepEqual(PAGES.slice(1).map((page) => page.pathname).filter((path) => !linked.has(path)), []);
});
