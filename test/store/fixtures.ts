import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A folder for each kind, and in it a file for each release. A release renames `unreleased.json` to its version. */
export const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url));

export const fixturesOf = (kind: 'records' | 'operations') =>
  readdirSync(join(FIXTURES, kind)).map((name) => [name, JSON.parse(readFileSync(join(FIXTURES, kind, name), 'utf8'))]);

/** What a release stored never changes, so this is the only name that a recording can have. */
export function writeFixture(kind: 'records' | 'operations', content) {
  mkdirSync(join(FIXTURES, kind), { recursive: true });
  writeFileSync(join(FIXTURES, kind, 'unreleased.json'), `${JSON.stringify(content, null, 1)}\n`);
}

/** What follows a slash only divides a collection, such as by place or by scan. */
export const collectionOf = (partition) => partition.split('/')[0];
