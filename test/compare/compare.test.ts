import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { summariseSchema } from '../../core/catalog/schema.ts';
import { compareProperties } from '../../core/properties/compare/compare.ts';
import { DYNAMIC_REFERENCE, UNRESOLVED } from '../../core/template/unresolved.ts';

const account = '111122223333';
const compare = (declared, live, more = {}) =>
  compareProperties(declared, live, {
    type: 'AWS::X::Y',
    physicalId: 'y',
    account,
    region: 'eu-west-1',
    schema: summariseSchema({}),
    ...more,
  });
const policy = (statement) => ({ Statement: [{ Effect: 'Allow', Action: 's3:GetObject', ...statement }] });
const tag = (Key, Value = 'v') => ({ Key, Value });

describe('each rule drops a spelling and keeps the change next to it', () => {
  it.each([
    ['Amount', 5, '5.0', '5.1'],
    ['Enabled', 'True', true, false],
    ['EngineVersion', '8.0', '8.0.45', '8.01'],
    ['EngineVersion', '5.10', '5.10.0', '5.1'],
    ['Role', 'app', `arn:aws:iam::${account}:role/app`, 'arn:aws:iam::999999999999:role/app'],
    ['CidrBlock', '10.0.0.18/24', '10.0.0.0/24', '10.0.0.0/16'],
    ['DomainName', 'Example.com', 'example.com.', 'example.org.'],
    ['Target', 'Www.example.com', 'www.example.com.', 'www.example.org.'],
    ['Modules', 'a, b', 'a,b', 'a,c'],
    ['Schedule', 'rate(60 minutes)', 'rate(1 hour)', 'rate(1 day)'],
    ['Threshold', 0.1, 0.10000000149011612, 0.10000001],
    ['Certificate', '-----BEGIN X-----\nab\ncd\n', '-----BEGIN X-----\nabcd', '-----BEGIN X-----\nabce'],
    ['StartTime', '5:00', '05:00:00', '15:00:00'],
    ['EndDate', '2030-01-01T00:00:00Z', 1893456000, 1893456001],
    ['SourceIp', '10.0.0.1', '10.0.0.1/32', '10.0.0.1/31'],
    ['DomainName', 'a@b.example.com', 'a\\100b.example.com.', 'a\\052b.example.com.'],
    [
      'TargetArn',
      'arn:aws:lambda:::function:f',
      'arn:aws:lambda:::function:f:$LATEST',
      'arn:aws:lambda:::function:f:1',
    ],
    ['MigrationType', 'full-load', 'FULL_LOAD', 'FULL_LOAD_AND_CDC'],
    [
      'Policy',
      policy(),
      encodeURIComponent(JSON.stringify(policy())),
      encodeURIComponent(JSON.stringify(policy({ Action: '*' }))),
    ],
    ['Policy', policy(), policy({ Condition: {} }), policy({ Condition: { StringEquals: { a: '' } } })],
    ['Description', 'caf?', 'café', 'cafe'],
    ['SubnetIds', ['a', 'b'], ['b', 'a'], ['a', 'b', 'c']],
    ['Layers', ['a', 'b'], ['a', 'b'], ['b', 'a']],
    ['Command', ['ls', 'ALL'], ['ls', 'ALL'], ['ls', 'all']],
    ['Tags', [tag('a')], [tag('aws:x'), tag('a')], [tag('b'), tag('a')]],
    ['Tags', [tag('a', 'V')], { a: 'V' }, { a: 'v' }],
    ['Variables', { A: 1 }, { A: '1' }, { A: '1.0' }],
    ['Variables', { A: 1 }, { A: '1' }, { A: '1', B: '2' }],
    ['TargetGroupAttributes', [tag('a')], [tag('b'), tag('a')], [tag('b'), tag('a', 'w')]],
    ['Logging', { Enabled: true }, { Enabled: true, Level: 1 }, undefined],
    [
      'Policy',
      policy({ Principal: { AWS: account } }),
      JSON.stringify(policy({ Principal: { AWS: [`arn:aws:iam::${account}:root`] } })),
      policy({ Principal: '*' }),
    ],
    ['Policy', policy(), policy({ Sid: '1', Action: ['S3:getobject'] }), policy({ Condition: { Bool: { a: true } } })],
    ['EventPattern', { source: ['a', 'b'] }, '{"source":["b","a"]}', { source: ['a', 'b'], region: ['x'] }],
  ])('%s: %j', (name, declared, same, changed) => {
    expect(compare({ [name]: declared }, { [name]: same })).toEqual({ differences: [], notCompared: [] });
    expect(compare({ [name]: declared }, { [name]: changed }).differences).not.toEqual([]);
  });
});

it('keeps a name that is a secret out of the path', () => {
  const rules = (Name, Size) => ({ Rules: [{ Name, Size }, { Size: Size + 10 }] });
  const paths = compare(rules(DYNAMIC_REFERENCE, 1), rules('hunter2', 2)).differences.map(({ path }) => path);
  expect(paths).toEqual(['Rules.0', 'Rules.1', 'Rules.+', 'Rules.+']);
});

describe('a long list', () => {
  const blocks = (count, first = 10) => Array.from({ length: count }, (_, i) => `${first}.${i >> 8}.${i & 255}.0/24`);
  const compareBlocks = (declared, live) => compare({ Addresses: declared }, { Addresses: live });
  const tooLong = [{ path: 'Addresses', cause: 'list-too-long' }];

  it("is compared in any order, at the 10,000 entries of WAF's IP set", () => {
    const { differences, notCompared } = compareBlocks(blocks(10_000), blocks(10_000).slice(1).reverse());
    expect([differences, notCompared]).toMatchObject([[{ kind: 'missing', declared: '10.0.0.0/24' }], []]);
  });

  it('gives the same 200 added entries in any order, and says that there are more', () => {
    const [one, other] = [blocks(300), blocks(300).reverse()].map((live) => compareBlocks(blocks(2), live));
    expect([one.differences.length, one.notCompared]).toEqual([200, tooLong]);
    expect(other.differences.map(({ live }) => live)).toEqual(one.differences.map(({ live }) => live));
  });

  it('is still drift where pairing all of it would take too many tries', () => {
    const { differences, notCompared } = compareBlocks(blocks(600), blocks(600, 11));
    expect([differences[0], notCompared]).toMatchObject([{ kind: 'missing', declared: '10.0.0.0/24' }, tooLong]);
    expect(differences.filter(({ kind }) => kind !== 'missing')).toEqual([]);
  });
});

describe('a set, in either order of the read,', () => {
  const inBothOrders = (Ids, live, more?) =>
    [live, live.toReversed()].map((read) =>
      compare({ Ids }, { Ids: read }, more).differences.map(({ path, declared, live }) => [path, declared, live]),
    );
  const U = UNRESOLVED;
  const [fromGroup, fromAnywhere] = [{ Group: 'g' }, { Cidr: '0.0.0.0/0' }];

  it.each([
    ['two unknown entries, and a third that is left out', [U, U, U], ['x', 'y'], []],
    ['an entry lost beside two unknown ones', [U, U, 'a'], ['x', 'y'], [['Ids.2', 'a', undefined]]],
    ['an entry added beside a repeated one', ['a', 'a'], ['a', 'b'], [['Ids.+', undefined, 'b']]],
    ['an entry added beside an unknown one', [U], ['x', 'y'], [['Ids', [U], ['x', 'y']]]],
    [
      'a rule added beside one with an unknown part',
      [{ Group: U }],
      [fromGroup, fromAnywhere],
      [['Ids', [{ Group: U }], [fromAnywhere, fromGroup]]],
    ],
    [
      'an entry that an unknown one cannot be',
      [{ Name: 'a', Value: U }],
      [{ Name: 'a', Value: 1 }, { Name: 'b' }],
      [['Ids.b', undefined, { Name: 'b' }]],
    ],
    ['a default filled in for one entry alone', [{ A: 1 }, { A: 1, On: false }], [{ A: 1, On: true }, { A: 1 }], []],
  ])('with %s', (_, declared, live, expected) => {
    expect(inBothOrders(declared, live)).toEqual([expected, expected]);
  });

  it('does not take what another resource attached for an unknown entry of its own', () => {
    expect(inBothOrders([U], ['attached', 'own'], { attached: { Ids: ['attached'] } })).toEqual([[], []]);
  });
});

it('lets an unknown entry of an ordered list stand for AWS::NoValue', () => {
  const layers = (...live) => compare({ Layers: ['a', UNRESOLVED, 'b'] }, { Layers: live });
  expect(layers('a', 'b')).toEqual({ differences: [], notCompared: [{ path: 'Layers', cause: 'unresolved' }] });
  expect([layers('b', 'a'), layers('a')].map(({ differences }) => differences.length)).toEqual([1, 1]);
});

it('sees one WAF action swapped for another', () => {
  const { differences } = compare(
    { DefaultAction: { Block: {} } },
    { DefaultAction: { Allow: {} } },
    { type: 'AWS::WAFv2::WebACL' },
  );
  expect(differences).toMatchObject([{ path: 'DefaultAction.Block', kind: 'missing' }]);
});

it('names what it cannot compare, and compares the rest', () => {
  const schema = summariseSchema({ writeOnlyProperties: ['/properties/Rules/*/Seed'] });
  const declared = { A: DYNAMIC_REFERENCE, Ids: [UNRESOLVED, 'a'], Rules: [{ Name: 'r', Seed: 1, Size: 1 }] };
  const { differences, notCompared } = compare(
    declared,
    { A: 'x', Ids: ['a', 'b'], Rules: [{ Name: 'r', Size: 2 }] },
    { schema },
  );
  expect(differences).toMatchObject([{ path: 'Rules.r.Size', pointer: '/Rules/0/Size', declared: 1, live: 2 }]);
  expect(notCompared.map(({ path, cause }) => `${path} ${cause}`)).toEqual([
    'A dynamic-reference',
    'Ids.0 unresolved',
    'Rules.r.Seed write-only',
  ]);
});

it('reads order from a schema that refers to itself', () => {
  const Node = { properties: { Steps: { insertionOrder: false, items: { $ref: '#/definitions/Node' } } } };
  const schema = summariseSchema({ ...Node, definitions: { Node } });
  expect(compare({ Steps: [1, 2] }, { Steps: [2, 1] }, { schema }).differences).toEqual([]);
  expect(compare({ Steps: [1, 2] }, { Steps: [2, 1] }).differences).toHaveLength(1);
});

describe('for any model', () => {
  const options = { seed: 5, numRuns: 300 };
  const names = fc.constantFrom(
    'Tags',
    'Name',
    'Key',
    'Value',
    'Layers',
    'Variables',
    'Statement',
    'Effect',
    'constructor',
    'a/b',
    'Pattern',
  );
  const { fields } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.string(),
      fc.integer(),
      fc.boolean(),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('fields'),
    ),
    fields: fc.dictionary(names, tie('value'), { maxKeys: 4 }),
  }));
  const entries = fc.uniqueArray(fc.record({ Name: fc.stringMatching(/^[a-z]{1,6}$/), Size: fc.nat() }), {
    selector: ({ Name }) => Name,
    minLength: 1,
  });

  it('it equals itself', () => {
    fc.assert(
      fc.property(fields, (model) => void expect(compare(model, structuredClone(model)).differences).toEqual([])),
      options,
    );
  });

  it('every pointer of a changed or added value leads to that value', () => {
    const follow = (live, pointer) =>
      pointer
        .split('/')
        .slice(1)
        .reduce((part, token) => part?.[token.replace('~1', '/')], live);
    fc.assert(
      fc.property(fields, fields, (declared, live) => {
        for (const one of compare(declared, live).differences.filter(({ kind }) => kind !== 'missing')) {
          expect(follow(live, one.pointer)).toEqual(one.live);
        }
      }),
      options,
    );
  });

  it('the order in which a set is read changes no difference', () => {
    const part = fc.constantFrom('a', 'b', 'c');
    const entryOf = (value) => fc.oneof(value, fc.record({ Name: value, Size: value }, { requiredKeys: [] }));
    const declared = fc.array(entryOf(fc.oneof(part, fc.constant(UNRESOLVED))), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(declared, fc.array(entryOf(part), { maxLength: 5 }), (Rules, live) => {
        const [one, other] = [live, live.toReversed()].map((read) =>
          compare({ Rules }, { Rules: read }).differences.map(({ pointer: _, ...difference }) => difference),
        );
        expect(other).toEqual(one);
      }),
      { ...options, numRuns: 2000 },
    );
  });

  it('one change in a reordered set is found, and nothing else', () => {
    fc.assert(
      fc.property(entries, fc.nat(), (Rules, pick) => {
        const index = pick % Rules.length;
        const live = Rules.toReversed().map((entry, at) => ({
          ...entry,
          Size: String(entry.Size + Number(at === index)),
        }));
        expect(compare({ Rules }, { Rules: live }).differences).toMatchObject([{ pointer: `/Rules/${index}/Size` }]);
      }),
      options,
    );
  });
});

describe('tags that are declared as a list and read back as a map', () => {
  const pathsOf = (Tags, live, more?) => compare({ Tags }, { Tags: live }, more).differences.map(({ path }) => path);

  it.each([
    ['an unknown key', tag(DYNAMIC_REFERENCE), { hidden: 'v' }],
    ['an unknown entry', UNRESOLVED, { hidden: 'v' }],
    ['an unknown entry that stands for none', UNRESOLVED, {}],
    ['a number for a key', tag(2030), { 2030: 'v' }],
  ])('are the same with %s', (_, entry, live) => {
    expect(pathsOf([tag('team'), entry], { team: 'v', 'aws:cloudformation:stack-name': 'App', ...live })).toEqual([]);
  });

  it.each([
    ['a known tag has changed', { team: 'w', hidden: 'v' }, 'Tags.team'],
    ['the unknown tag has changed', { team: 'v', hidden: 'w' }, 'Tags'],
    ['the unknown tag is gone', { team: 'v' }, 'Tags'],
    ['one was added', { team: 'v', hidden: 'v', stray: 'w' }, 'Tags'],
  ])('differ, at a path that hides the unknown key, when %s', (_, live, path) => {
    expect(pathsOf([tag('team'), tag(DYNAMIC_REFERENCE)], live)).toEqual([path]);
  });
});
