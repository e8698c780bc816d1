import { readFileSync } from 'node:fs';

/** Batches that Rust wrote, each as `hex` and as `json`: `real` from a match, and `extreme` for the ranges' ends. */
export const { welcome, real, extreme } = JSON.parse(
  readFileSync(new URL('../fixtures/batches.json', import.meta.url), 'utf8'),
);

export const bytesOf = ({ hex }) => new Uint8Array(Buffer.from(hex, 'hex'));
