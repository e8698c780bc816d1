// Writes web/types/wire.d.ts from the schema that the Rust types generate: `npm run wire-types`.

import { readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { compile } from 'json-schema-to-typescript';

export const TYPES_FILE = new URL('../../web/types/wire.d.ts', import.meta.url);
const SCHEMA_FILE = new URL('../../docs/schemas/protocol.json', import.meta.url);

function forGenerator(key, value) {
  // Descriptions stay in the schema, so that rewording one leaves the types current.
  if (key === 'description' && typeof value === 'string') return undefined;
  // The generator reads only one of `properties` and a `$ref` or `oneOf` that stand side by side.
  if (value?.properties && (value.$ref || value.oneOf)) {
    const { $ref, oneOf, ...own } = value;
    return { allOf: [own, $ref ? { $ref } : { oneOf }] };
  }
  return value;
}

export async function wireTypes() {
  return compile(JSON.parse(await readFile(SCHEMA_FILE, 'utf8'), forGenerator), 'Protocol', {
    additionalProperties: false,
    ignoreMinAndMaxItems: true,
    bannerComment: '// Generated from docs/schemas/protocol.json by `npm run wire-types` in tests/.',
    style: { singleQuote: true, printWidth: 110 },
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await writeFile(TYPES_FILE, await wireTypes());
