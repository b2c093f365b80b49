import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkConsentLimits, MAX_CONSENTS, parseNamedVerb } from '../../core/plans/consent/request.ts';
import { reviewConsent, withDistinctNames } from '../../core/plans/consent/review.ts';
import { stackFingerprint, ticketDigest } from '../../core/plans/tickets/digest.ts';

const seeded = { seed: 4, numRuns: 150 };
const name = fc.oneof(
  fc.string({ minLength: 1, unit: 'grapheme' }),
  fc.constantFrom('__proto__', 'a=b', 'App/A0', '='),
);
const verb = fc.constantFrom('restore', 'recreate', 'forget');

const items = fc
  .array(fc.record({ physicalId: name, retained: fc.boolean() }), { minLength: 1, maxLength: 5 })
  .map((drawn) =>
    drawn.map(({ physicalId, retained }, index) => ({
      logicalId: `A${index}`,
      resourceType: 'AWS::SQS::Queue',
      physicalId,
      verdict: 'confirmed',
      verbs: ['abort', 'forget'],
      dependants: [
        { kind: 'resource', name: 'B' },
        { kind: 'output', name: 'C' },
      ],
      withheld: [],
      facts: { retained, usedBy: [], importers: [], attachments: [] },
    })),
  );
const ticketOf = (items) =>
  withDistinctNames([{ stackId: 'id', stackName: 'App', facts: { fingerprint: 'f' }, items }])[0];

describe('a consent', () => {
  it('splits at the last "=" whatever the name holds', () => {
    fc.assert(
      fc.property(name, verb, (name, verb) => void expect(parseNamedVerb(`${name}=${verb}`)).toEqual({ name, verb })),
      seeded,
    );
  });

  it.each(['', 'name', '=forget', 'name='])('refuses %j', (text) => {
    expect(() => parseNamedVerb(text)).toThrow('is not NAME=VERB');
  });

  it('is refused past its limits', () => {
    const one = { name: 'a', verb: 'forget' };
    checkConsentLimits(Array(MAX_CONSENTS).fill(one), {});
    expect(() => checkConsentLimits(Array(MAX_CONSENTS + 1).fill(one), {})).toThrow('up to 2000 names');
    expect(() => checkConsentLimits([{ ...one, name: 'a'.repeat(2049) }], {})).toThrow('2048 characters');
  });

  it('is complete when it names each item once with a legal verb, and only then', () => {
    const property = fc.property(items, name, fc.nat(), (drawn, other, position) => {
      const ticket = ticketOf(drawn);
      const right = ticket.items.map(({ consentName }) => ({ name: consentName, verb: 'forget' }));
      const at = position % right.length;
      const isComplete = (remediate) => reviewConsent([ticket], remediate).isComplete;
      expect(isComplete(right.toReversed())).toBe(true);
      expect(isComplete(right.toSpliced(at, 1))).toBe(false);
      expect(isComplete([...right, { name: other, verb: 'forget' }])).toBe(false);
      expect(isComplete(right.with(at, { ...right[at], verb: 'recreate' }))).toBe(false);
      expect(isComplete(right.with(at, { name: other, verb: 'forget' }))).toBe(other === right[at].name);
    });
    fc.assert(property, seeded);
  });
});

describe('a digest', () => {
  it('ignores order, wording and times, and changes with every fact', () => {
    const property = fc.property(items, fc.string(), (drawn, evidence) => {
      const ticket = ticketOf(drawn);
      const reworded = drawn
        .toReversed()
        .map((item) => ({ ...item, evidence, dependants: item.dependants.toReversed() }));
      expect(ticketDigest({ ...ticketOf(reworded), createdAt: evidence })).toBe(ticketDigest(ticket));
      const [first] = drawn;
      const changes = [
        { physicalId: `${first.physicalId} ` },
        { logicalId: 'Z' },
        { resourceType: 'AWS::SNS::Topic' },
        { verbs: ['abort', 'recreate', 'forget'] },
        { dependants: [] },
        { facts: { ...first.facts, retained: !first.facts.retained } },
        { facts: { ...first.facts, importers: ['Other'] } },
      ];
      const others = [
        ...changes.map((change) => ticketOf(drawn.with(0, { ...first, ...change }))),
        { ...ticket, stackId: 'other' },
        { ...ticket, facts: { fingerprint: 'g' } },
        { ...ticket, facts: { fingerprint: 'f', failedRollback: [] } },
      ];
      expect(new Set([ticket, ...others].map(ticketDigest)).size).toBe(others.length + 1);
    });
    fc.assert(property, { ...seeded, numRuns: 50 });
  });

  it("follows the stack's state, and cannot confirm a guess at a parameter", async () => {
    const stack = {
      id: 'id',
      status: 'CREATE_COMPLETE',
      createdAt: '2027',
      parameters: [{ key: 'Pin', value: '1234' }],
    };
    const fingerprint = await stackFingerprint(stack, '{}');
    expect(await stackFingerprint({ ...stack, parameters: [{ key: 'Pin', value: '9999' }] }, '{}')).toBe(fingerprint);
    expect(await stackFingerprint({ ...stack, updatedAt: '2028' }, '{}')).not.toBe(fingerprint);
    expect(await stackFingerprint({ ...stack, status: 'UPDATE_FAILED' }, '{}')).not.toBe(fingerprint);
    expect(await stackFingerprint(stack, '{ }')).not.toBe(fingerprint);
  });
});
