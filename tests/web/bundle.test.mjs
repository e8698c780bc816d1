import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { BROWSERS, bundle } from '../../web/build.mjs';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const files = await bundle();

test('the committed bundle is current', () => {
  const committed = readdirSync(new URL('../../web/dist', import.meta.url), { recursive: true });
  const paths = new Set([...committed.filter((path) => path !== 'chunks'), ...Object.keys(files)]);
  const stale = [...paths].filter(
    (path) => !committed.includes(path) || read(`web/dist/${path}`) !== String(files[path]),
  );
  assert.deepEqual(stale, [], 'web/dist is stale. Run `npm --prefix web run build`.');
});

test('players download no part of the console', () => {
  const holding = Object.keys(files).filter((path) => files[path].includes('BRICKPONG_ADMIN_TOKEN'));
  assert.deepEqual(holding, ['console.html']);
});

test('the build is for the browsers that the docs name', () => {
  const { chrome, firefox, safari } = BROWSERS;
  assert.ok(read('docs/playing.md').includes(`Chrome ${chrome}, Firefox ${firefox} or Safari ${safari}`));
});

// The browser test of loading shows that they need no chunk.
test('the front page and a match fit in 60 KB', (t) => {
  const size = (path) => gzipSync(files[path], { level: 9 }).length;
  for (const path of Object.keys(files)) t.diagnostic(`${size(path)} bytes gzipped: ${path}`);
  assert.ok(size('index.html') + size('icon.svg') + size('app.webmanifest') <= 60_000);
});
