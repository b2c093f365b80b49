import { describe, expect, test } from 'vitest';
import { removeResources, retain, withMarker } from '../../core/template/edit.ts';
import { retainedBy } from '../../core/template/marker.ts';
import { parseTemplate } from '../../core/template/parse.ts';

/** One text shows both sides: «…» is put in by the edit, and ‹…› is taken out. */
const before = (text) => text.replace(/«[^»]*»|[‹›]/g, '');
const after = (text) => text.replace(/‹[^›]*›|[«»]/g, '');

describe('retaining A', () => {
  test.each([
    'Resources:\n  A: # note\n«    DeletionPolicy: Retain\n»    Type: T',
    '\uFEFFResources:\r\n A:\r\n  Type: T\r\n  DeletionPolicy: ‹Delete›«Retain» # why\r\n  Metadata:\r\n   a: 1\r\n',
    'Resources:\n  A:\n    DeletionPolicy:‹ !If\n    - C\n    - Retain\n    - Delete›« Retain»\n    # note\n    Metadata:\n    Type: T\n',
    'Resources:\n  A: { Type: T, DeletionPolicy: "Retain", Metadata: !If [C, {}, {}] }',
    '{"Resources":{"A":{«"DeletionPolicy":"Retain",»"Type":"T"}}}',
    '{"Resources": {"A": {\n«\t"DeletionPolicy": "Retain",\n»\t"Type": "T",\n\t"Metadata": {}\n}}}',
    'Resources:\n  B: &b {Type: T}\n  A: «{ DeletionPolicy: Retain, <<: »*b« }»\n',
    'Resources:\n  A:«\n   DeletionPolicy: Retain\n   <<:» &a\n    Type: T\n  B:\n    <<: *a\n',
    'Resources:\n  A: {Type: T, DeletionPolicy: ‹&p Delete›«Retain», Metadata: {}}\n  B: {Type: T, DeletionPolicy: ‹*p›«"Delete"»}',
  ])('%j', (text) => {
    expect(retain(before(text), ['A'])).toEqual({ text: after(text) });
    expect(retain(after(text), ['A'])).toEqual({ text: after(text) });
  });

  test.each([
    ['Resources: [', 'unreadable-template'],
    ['Resources: {B: {Type: T}}', 'resource-not-in-text'],
    ['Resources:\n  A:\n    ? Type\n    : T\n    ? DeletionPolicy\n', 'edit-not-verified'],
  ])('refuses %j', (text, refused) => expect(retain(text, ['A'])).toEqual({ refused }));
});

describe('a marker', () => {
  const marker = { Id: 'op', Retained: ['A'] };

  test('names the operation that retained a resource, wherever a release has put it', () => {
    const old = 'Resources: {A: {Type: T}, B: {Type: T, Metadata: {UnwedgeOperation: old}}, C: {Type: T}}';
    const template = parseTemplate(withMarker(old, marker).text);
    expect(['A', 'B', 'C'].map((id) => retainedBy(template, id))).toEqual(['op', 'old', undefined]);
  });

  test('is refused where Metadata is a function', () => {
    const text = 'Metadata: !If [C, {}, {}]\nResources: {A: {Type: T}}';
    expect(withMarker(text, marker)).toEqual({ refused: 'metadata-not-a-mapping' });
  });
});

describe('removing A', () => {
  test.each([
    [
      'Resources:\n‹  A:\n    Type: T # gone\n›  # stays\n  B:\n    Type: T\n‹    DependsOn: A\nOutputs:\n  O:\n    Value: !Ref A\n›',
      ['O'],
    ],
    ['Resources:\n  B:\n    Type: T\n    DependsOn:\n‹    - A\n›    - C # stays\n‹  A:\n    Type: |\n      T›', []],
    [
      '{"Resources":{"B":{"Type":"T","DependsOn":[‹"A",›"C"]}‹,"A":{"Type":"T"}›},"Outputs":{‹"O":{"Value":{"Ref":"A"}},›"P":{"Value":1}}}',
      ['O'],
    ],
    ['{"Resources": {\r\n "B": {"Type": "T"}‹,› // stays\r\n‹ "A": {"Type": "T"}\r\n›}}', []],
    ['{"Resources": {‹"A": {"Type": Unquoted}, ›"B": {"Type": "T"}}}', []],
    ['Resources:\n‹  A: {Type: T}\n  A: &a {Type: U}\n›  B: ‹*a›«{"Type":"U"}»\n', []],
  ])('%j', (text, outputs) => expect(removeResources(before(text), ['A'], outputs)).toEqual({ text: after(text) }));

  test('a placeholder stands in for the last resource', () => {
    expect(removeResources('Resources:\n  A:\n    Type: T\n', ['A'], [])).toEqual({
      text: 'Resources:\n  UnwedgePlaceholder:\n    Type: "AWS::CloudFormation::WaitConditionHandle"\n',
      placeholder: 'UnwedgePlaceholder',
    });
  });

  test.each([
    ['Resources: {A: {Type: T}, B: {Type: T, Metadata: {a: !If [Never, !Ref A, x]}}}', [], 'still-referenced'],
    ['Resources: {A: {Type: T}}\nOutputs: {O: {Value: !Sub "${A.Arn}"}}', [], 'still-referenced'],
    ['Resources: {A: {Type: T}, Fn::ForEach::L: [X, [a], {B: {Type: T, Metadata: !Ref A}}]}', [], 'still-referenced'],
    ['Resources: {A: {Type: T}, Fn::ForEach::L: [X, [a], {B: {Type: T, DependsOn: A}}]}', [], 'still-referenced'],
    ['Resources: {A: {Type: T}}', ['O'], 'output-not-in-text'],
  ])('refuses %j', (text, outputs, refused) => expect(removeResources(text, ['A'], outputs)).toEqual({ refused }));
});
