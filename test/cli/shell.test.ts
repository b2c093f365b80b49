import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { printable, UNPRINTABLE } from '../../core/model/printable.ts';
import { shellCommand } from '../../core/model/shell.ts';

const tricky = fc.constantFrom(...`'"\\$\`!*?~#&|;<>(){}[] \t\n\r=-\u001b\u009b\u202e7é😀`);
const words = fc.sample(fc.oneof(fc.string({ unit: tricky }), fc.string({ unit: 'grapheme' })), {
  seed: 11,
  numRuns: 500,
});

it('prints commands that a shell splits into the same words', () => {
  const command = shellCommand('printf', '%s\\0', ...words);
  expect(command).not.toMatch(UNPRINTABLE);
  expect(execFileSync('bash', ['-c', command], { encoding: 'utf8' }).split('\0').slice(0, -1)).toEqual(words);
});

it('escapes JSON without changing its value', () => {
  const line = printable(JSON.stringify(words));
  expect(line).not.toMatch(UNPRINTABLE);
  expect(JSON.parse(line)).toEqual(words);
});
