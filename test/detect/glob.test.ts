import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, it } from 'vitest';
import { configSchema } from '../../core/hub/config/schema.ts';
import { globMatcher } from '../../core/model/glob.ts';
import { coversPath } from '../../core/properties/ignore/rules.ts';
import { passesFilter } from '../../core/stacks/select.ts';

it('matches as a glob library does', () => {
  const pieces = [
    'a',
    'b',
    '-',
    '*',
    '?',
    '[ab]',
    '[^a]',
    '[a-c]',
    '{a,bc}',
    '{a*,{b,c}}',
    '{a..c}',
    '@(a|b-)',
    '+(ab)',
  ];
  const globs = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join(''))
    // The library reads two stars as a path's, and a star before a group as a repeat.
    .filter((glob) => !/\*\*|\*[{@+]|[)}][*?]/.test(glob));
  const names = fc.string({ unit: fc.constantFrom(...'abc-'), minLength: 1, maxLength: 5 });
  const agrees = (glob, name, not) => globMatcher(not + glob)(name) === picomatch.isMatch(name, not + glob);
  fc.assert(fc.property(globs, names, fc.constantFrom('', '!'), agrees), { seed: 11, numRuns: 3000 });
});

it.each([
  ['!(a*|b)', 'c', true],
  ['!(a*|b)', 'ax', false],
  ['x?(-dev)', 'x', true],
  ['x*(ab)', 'xabab', true],
  ['[!a]x', 'bx', true],
  ['a\\*', 'ab', false],
  ['a\\*', 'a*', true],
  ['Tags.*', 'Tags.kubernetes.io/role', true],
])('%s on %s gives %s', (glob, name, matches) => expect(globMatcher(glob)(name)).toBe(matches));

// Backtracking would not end within the life of the machine.
it.each([`${'*a'.repeat(40)}*z`, `${'{a,a}'.repeat(60)}z`, '+(+(a|aa))z'])('is not held up by %s', (glob) => {
  const name = 'a'.repeat(128);
  expect(passesFilter({ include: [glob], exclude: [] })(name)).toBe(false);
  expect(coversPath({ path: glob }, `${name}.${name}`)).toBe(false);
});

it.each(['a{b', 'a!(b)', '[[:digit:]]', 'v{1..10}', '('.repeat(2000)])('refuses what it cannot read: %#', (glob) => {
  expect(() => globMatcher(glob)).toThrow('is not a glob');
  expect(configSchema.safeParse({ stacks: { exclude: [glob] } }).success).toBe(false);
  expect(configSchema.safeParse({ ignore: [{ path: glob, reason: 'x', expires: '2030-01-01' }] }).success).toBe(false);
});
