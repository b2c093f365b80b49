import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { isApprover } from '../../core/hub/approvers.ts';
import { MAX_CONFIG_BYTES, parseConfig } from '../../core/hub/config/parse.ts';
import { configSchema } from '../../core/hub/config/schema.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { readConfigFile } from '../../infra/config-file.ts';
import { scratchFolder } from '../support/product.ts';

const YAML = `# The fleet
organization:
  id: o-a1b2c3d4e5
accounts:
  - 012345678901 # payments
  - 000000000019
quotaShare: 0.25
repair:
  enabled: true
`;
const VALUES = {
  organization: { id: 'o-a1b2c3d4e5' },
  accounts: ['012345678901', '000000000019'],
  quotaShare: 0.25,
  repair: { enabled: true },
};

function read(content) {
  const path = join(scratchFolder(), 'unwedge.yaml');
  writeFileSync(path, content);
  return readConfigFile(path);
}

describe('the configuration file', () => {
  it.each(['', '# nothing yet\n', '{}', '---\n', 'approvers:\nrepair:\n'])('gives safe defaults for %j', (text) => {
    expect(read(text)).toMatchObject({ approvers: [], accounts: [], repair: { enabled: false, iam: false } });
  });

  it('tells a share that was chosen from none, also once it is deployed', () => {
    const deployed = (text) => configSchema.parse(JSON.parse(JSON.stringify(read(text)))).quotaShare;
    expect(['', 'quotaShare:', 'quotaShare: 0.5'].map(deployed)).toEqual([undefined, undefined, 0.5]);
  });

  it.each([
    ['YAML', YAML],
    ['CRLF and a BOM', `\uFEFF${YAML.replaceAll('\n', '\r\n')}`],
    ['CR alone', YAML.replaceAll('\n', '\r')],
    ['no-break spaces', YAML.replaceAll(' ', '\u00a0')],
    ['an exponent', YAML.replace('0.25', '2.5E-1')],
    ['a capital True', YAML.replace('true', 'True')],
    ['JSON with tabs', JSON.stringify(VALUES, null, '\t')],
    ['JSON with comments', `// fleet\n${JSON.stringify(VALUES, null, 2).replace('0.25,', '0.25, /* low */')}`],
    ['JSON with a trailing comma', JSON.stringify(VALUES).replace(/}$/, ',}')],
  ])('reads %s alike, leading zeros included', (_, text) => {
    expect(read(text)).toMatchObject(VALUES);
  });

  it.each([
    ['regions: []\nQuotaShare: 0.5', 'line 2: QuotaShare must be written quotaShare.'],
    ['repair:\n\n  enable: true', 'line 3: repair.enable is not a known key (known: enabled, iam, revert).'],
    ['organisation:\n  id: o-a1b2c3d4e5', 'line 1: organisation must be written organization.'],
    ['{\n// why\n"__proto__": {}}', 'line 3: __proto__ is not a known key'],
    ['constructor:\n  name: 1', 'line 1: constructor is not a known key'],
    [YAML.replace('000000000019', '19'), 'line 6: accounts[1] must be an account id of 12 digits.'],
    ['accounts: [111111111111]', 'line 1: accounts needs organization.id'],
    ['repair:\n  enabled: yes', 'line 2: repair.enabled must be true or false.'],
    ['repair:\n  iam: true', 'line 2: repair.iam needs repair.enabled'],
    ['regions: eu-west-1', 'line 1: regions must be a list.'],
    ['quotaShare: 50%', 'line 1: quotaShare must be a number from 0.05 to 1.'],
    ['schedule: rate(1 hours)', 'line 1: schedule must be off, or'],
    ['regions: []\nregions: []', 'line 2: Map keys must be unique.'],
    ['stacks:\n  exclude: [*-test]', 'Quote a glob that starts with *.'],
    ['approvers: ["arn:aws:iam::111111111111:role/*"]', 'without wildcards'],
    ['approvers: [arn:aws:iam::111111111111:root]', 'approvers[0] must be'],
    ['approvers: [arn:aws:sts::111111111111:assumed-role/Ops/ana]', 'approvers[0] must be'],
    ['```yaml\nregions: []\n```', 'line 1: a Markdown code fence.'],
    [
      'ignore:\n  - stack:\n    path: Tags\n    reason: Ours\n    expires: 2027-06-30',
      'line 2: ignore[0].stack must be',
    ],
    ['ignore:\n  - { type: "", path: Tags, reason: Ours, expires: 2027-06-30 }', 'line 2: ignore[0].type must be'],
    ['- one', 'the configuration must be a set of keys and values.'],
  ])('names the line and cause in %j', (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  it('refuses UTF-16, Latin-1, an oversized file, an alias bomb, deep nesting and a missing file', () => {
    expect(() => read(Buffer.from(`\uFEFF${YAML}`, 'utf16le'))).toThrow('Save it as UTF-8');
    expect(() => read(Buffer.from(`# caf\u00e9\n${YAML}`, 'latin1'))).toThrow('Save it as UTF-8');
    expect(() => read('#'.repeat(MAX_CONFIG_BYTES + 1))).toThrow('over the limit');
    const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);
    expect(() => read(['k0: &k0 [a]', ...levels].join('\n'))).toThrow('aliases expand');
    expect(() => read(`regions: ${'['.repeat(20_000)}${']'.repeat(20_000)}`)).toThrow('more than 20 levels');
    const keys = Array.from({ length: 20_000 }, (_, n) => `k${n}: 1\n`);
    expect(() => read(keys.join(''))).toThrow('line 1: more entries than any key takes');
    expect(() => readConfigFile(join(scratchFolder(), 'none.yaml'))).toThrow('no such file');
  });

  it('keeps any account id as it was typed', () => {
    fc.assert(
      fc.property(fc.array(fc.stringMatching(/^\d{12}$/), { minLength: 1 }), (accounts) => {
        const unquoted = stringify({ ...VALUES, accounts }).replaceAll('"', '');
        expect(parseConfig(unquoted, 'file').accounts).toEqual(accounts);
      }),
      { seed: 7, numRuns: 50 },
    );
  });

  it('answers a damaged file with a configuration or a message, never a crash', () => {
    const damage = fc.tuple(
      fc.nat(YAML.length),
      fc.nat(20),
      fc.string({ unit: fc.constantFrom(...'{}[]*&!:-#"\n\t <?|') }),
    );
    fc.assert(
      fc.property(damage, ([at, cut, inserted]) => {
        try {
          expect(parseConfig(YAML.slice(0, at) + inserted + YAML.slice(at + cut), 'file').repair.iam).toBe(false);
        } catch (error) {
          expect(error).toBeInstanceOf(UnwedgeError);
        }
      }),
      { seed: 7, numRuns: 400 },
    );
  });
});

describe('approvers', () => {
  const person = 'arn:aws:sts::111111111111:assumed-role/AWSReservedSSO_Ops_0a1b/ana@example.com';
  const approvers = ['arn:aws:iam::111111111111:role/teams/Ops', 'arn:aws:iam::111111111111:user/kim', person];

  it.each([
    ['arn:aws:sts::111111111111:assumed-role/Ops/any-session', true],
    ['arn:aws:iam::111111111111:user/kim', true],
    [person, true],
    [person.replace('ana', 'bob'), false],
    ['arn:aws:sts::111111111111:assumed-role/Ops2/session', false],
    ['arn:aws:sts::111111111111:assumed-role/Other/Ops', false],
    ['arn:aws:sts::111111111111:assumed-role/teams/Ops', false],
    ['arn:aws:sts::222222222222:assumed-role/Ops/session', false],
    ['arn:aws:sts::111111111111:assumed-role/kim/session', false],
    ['arn:aws:sts::111111111111:federated-user/kim', false],
    ['arn:aws:iam::111111111111:user/Ops', false],
    ['', false],
  ])('%s: %s', (caller, expected) => {
    expect(isApprover(approvers, caller)).toBe(expected);
  });
});
