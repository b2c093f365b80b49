import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { removeResources, retain, withMarker, writeValues } from '../../core/template/edit.ts';
import { expressionsOf, substituted } from '../../core/template/expressions.ts';
import { parseTemplate } from '../../core/template/parse.ts';

const IDS = ['A', 'B', 'constructor', 'D'];
const part = (...values) => fc.constantFrom(...values);
const resource = fc.record(
  {
    Metadata: part(null, {}, { a: 'é' }, { UnwedgeOperation: 'old', b: [1] }),
    DependsOn: part('A', ['A'], ['B', 'A', 'D']),
    Type: part('T'),
    DeletionPolicy: part('Delete', 'Retain', { 'Fn::If': ['C', 'Retain', 'Delete'] }),
    Properties: part(
      { Script: 'one\n  # two\n' },
      { List: [{ a: 1 }] },
      { One: { Ref: 'P' }, List: [1, { a: { 'Fn::GetAtt': ['Q', 'Arn'] } }, { Ref: 'R' }] },
    ),
  },
  { requiredKeys: ['Type'], noNullPrototype: true },
);

// The writer turns an object that appears twice into an anchor and its aliases.
const template = fc
  .tuple(fc.array(resource, { minLength: 2, maxLength: 4 }), fc.array(fc.nat(3), { minLength: 4, maxLength: 4 }))
  .map(([pool, picks]) => ({
    Resources: Object.fromEntries(IDS.map((id, index) => [id, pool[picks[index] % pool.length]])),
  }));

const writer = part(
  (data) => JSON.stringify(data),
  (data) => JSON.stringify(data, null, '\t'),
  (data) => stringify(data),
  (data) => stringify(data, { indent: 1 }),
  (data) => stringify(data, { indent: 4, indentSeq: false, nullStr: '', aliasDuplicateObjects: false }),
  (data) => `# flow\n${stringify(data, { collectionStyle: 'flow' })}`,
  (data) =>
    stringify(data).replace(/^( *)(\w+): (\*\w+)$/gm, (line, pad, key, alias) =>
      IDS.includes(key) ? `${pad}${key}:\n${pad}  <<: ${alias}` : line,
    ),
);
const saver = part(
  (text) => text,
  (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
);
const textOf = (source) => fc.tuple(source, writer, saver).map(([data, write, save]) => save(write(data)));
const text = textOf(template);
const chosen = fc.subarray(IDS, { minLength: 1 });

/** The library's own reading of aliases and merge keys, as a second opinion. */
const read = (source) => JSON.parse(JSON.stringify(parse(source, { merge: true, maxAliasCount: -1 })));

function expectSameConventions(edited, original) {
  expect(edited.startsWith('\uFEFF')).toBe(original.startsWith('\uFEFF'));
  expect(edited).not.toMatch(original.includes('\r') ? /(?<!\r)\n/ : /\r/);
}

test('retaining changes the chosen resources and nothing else', () => {
  const holds = (original, ids) => {
    const expected = read(original);
    for (const id of ids) expected.Resources[id].DeletionPolicy = 'Retain';
    const result = retain(original, ids);
    expect(result).not.toHaveProperty('refused');
    expect(read(result.text)).toEqual(expected);
    expectSameConventions(result.text, original);
  };
  fc.assert(fc.property(text, chosen, holds), { seed: 3, numRuns: 300 });
});

test('removing leaves the other resources as they were, but for DependsOn', () => {
  const holds = (original, ids) => {
    const kept = (source, isKept) =>
      Object.entries(read(source).Resources)
        .filter(([id]) => isKept(id))
        .map(([id, entry]) => [id, { ...entry, DependsOn: [entry.DependsOn ?? []].flat().filter(isKept) }]);
    const result = removeResources(original, ids, []);
    expect(result).not.toHaveProperty('refused');
    expect(kept(result.text, (id) => id !== result.placeholder)).toEqual(kept(original, (id) => !ids.includes(id)));
    expectSameConventions(result.text, original);
  };
  fc.assert(fc.property(text, chosen, holds), { seed: 4, numRuns: 300 });
});

test('a damaged text is edited or refused, and never throws', () => {
  const damage = part('', ' ', '\n', '#', ',', ': ', '&x ', '!Ref ', '- ', '? ', '{', '"');
  const holds = (original, position, inserted) => {
    const at = position % original.length;
    const damaged = original.slice(0, at) + inserted + original.slice(at + 1);
    for (const result of [
      retain(damaged, ['A']),
      withMarker(damaged, { Id: 'op' }),
      removeResources(damaged, ['A'], []),
    ]) {
      expect(result.text ?? result.refused).toBeTypeOf('string');
    }
  };
  fc.assert(fc.property(text, fc.nat(), damage, holds), { seed: 5, numRuns: 300 });
});

test('a marker takes the place of any other, changes nothing else, and can be taken out again', () => {
  const others = part(
    {},
    { Metadata: { a: 'é' } },
    { Metadata: { UnwedgeOperation: { Id: 'old', Retained: ['Z'] }, a: 1 } },
  );
  const marked = textOf(fc.tuple(others, template).map(([first, rest]) => ({ ...first, ...rest })));
  const markers = fc.record(
    { Id: part('007', '1e3', 'true'), Retained: chosen, Rebuilding: part({ A: 'X::Y' }) },
    { requiredKeys: ['Id'], noNullPrototype: true },
  );
  const holds = (original, marker) => {
    const { Metadata: { UnwedgeOperation: _, ...kept } = {}, ...rest } = read(original);
    const { text: edited } = withMarker(original, marker);
    expect(read(edited)).toEqual({ ...rest, Metadata: { ...kept, UnwedgeOperation: marker } });
    expectSameConventions(edited, original);
    const { Metadata = {}, ...unmarked } = read(withMarker(edited, undefined).text);
    expect([Metadata, unmarked]).toEqual([kept, rest]);
  };
  fc.assert(fc.property(marked, markers, holds), { seed: 6, numRuns: 150 });
});

test('values are written at their places and nowhere else, whatever shares those places', () => {
  const value = fc.oneof(
    fc.string(),
    part('007', 'no', 'a: b # c', 'one\ntwo', ['x', 'y'], { 'Fn::Join': ['', ['x']] }),
  );
  const holds = (original, ids, values) => {
    const expected = read(original);
    const pins = expressionsOf(parseTemplate(original))
      .filter(({ name }) => ids.includes(name))
      .map((expression, index) => ({ ...expression, value: values[index % values.length] }));
    for (const { name, path, value } of pins) {
      path.slice(0, -1).reduce((parent, step) => parent[step], expected.Resources[name])[path.at(-1)] = value;
    }
    const result = writeValues(original, pins);
    expect(result).not.toHaveProperty('refused');
    expect(read(result.text)).toEqual(expected);
    expectSameConventions(result.text, original);
  };
  fc.assert(fc.property(text, chosen, fc.array(value, { minLength: 1 }), holds), { seed: 7, numRuns: 200 });
});

test('an expression with a text in place of a reference gives the same value, and no longer needs it', () => {
  const variable = (name) => `$\{${name}}`;
  const word = part('', 'a', '$', '$&', '{b}', variable('Live'), variable('!x'));
  const subText = fc
    .array(part('-', ...['Dead', 'Dead.Arn', 'Live', '!Dead'].map(variable)))
    .map((all) => all.join(''));
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      part('plain', { Ref: 'Dead' }, { Ref: 'Live' }, { 'Fn::GetAtt': ['Dead', 'Arn'] }),
      subText.map((one) => ({ 'Fn::Sub': one })),
      fc.tuple(subText, tie('expression')).map(([one, Dead]) => ({ 'Fn::Sub': [one, { Dead }] })),
      fc.array(tie('expression'), { maxLength: 3 }).map((items) => ({ 'Fn::Join': ['/', items] })),
    ),
  }));
  function evaluate(value, known) {
    if (typeof value === 'string') return value;
    if (value.Ref) return known[value.Ref];
    if (value['Fn::GetAtt']) return known[value['Fn::GetAtt'].join('.')];
    if (value['Fn::Join']) return value['Fn::Join'][1].map((item) => evaluate(item, known)).join('/');
    const [source, own = {}] = [value['Fn::Sub']].flat();
    return source.replace(/\$\{(!?)([^}]*)\}/g, (_, isLiteral, name) =>
      isLiteral ? variable(name) : evaluate(own[name] ?? { Ref: name }, known),
    );
  }
  const holds = (value, id, arn) => {
    const pinned = substituted(value, ({ logicalId, kind }) =>
      logicalId === 'Dead' ? { Ref: id, GetAtt: arn }[kind] : undefined,
    );
    expect(evaluate(pinned, { Live: 'L' })).toBe(evaluate(value, { Live: 'L', Dead: id, 'Dead.Arn': arn }));
  };
  fc.assert(fc.property(expression, word, word, holds), { seed: 8, numRuns: 300 });
});
