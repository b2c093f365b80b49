import fc from 'fast-check';
import jsonPatch from 'fast-json-patch';
import { expect, it } from 'vitest';
import { summariseSchema } from '../../core/catalog/schema.ts';
import { compareProperties } from '../../core/properties/compare/compare.ts';
import { mayLoseData } from '../../core/properties/data-safety.ts';
import { patchFor } from '../../core/repair/properties/patch.ts';

const around = { type: 'AWS::A::B', physicalId: 'b', account: '1', region: 'r', schema: summariseSchema({}) };
const keys = fc.constantFrom(...'abcdefghijklm', 'a/b', 'c~d');
const model = fc.record({
  Size: fc.integer({ min: 1, max: 3 }),
  Tags: fc.uniqueArray(fc.record({ Key: keys, Value: fc.constantFrom('x', 'y') }), {
    selector: ({ Key }) => Key,
    minLength: 1,
    maxLength: 14,
    size: 'max',
  }),
  Block: fc.record({ Variables: fc.dictionary(keys, fc.constantFrom('x', 'y'), { minKeys: 1 }) }),
});

it('undoes any chosen differences and no others, in whatever order a second read lists the entries', () => {
  fc.assert(
    fc.property(model, model, fc.infiniteStream(fc.boolean()), (declared, live, choices) => {
      const differencesOf = (other) => compareProperties(declared, other, around).differences;
      const all = differencesOf(live);
      const chosen = all.filter(() => choices.next().value);
      const reread = { ...live, Tags: live.Tags.toReversed() };
      const { newDocument } = jsonPatch.applyPatch(reread, patchFor(chosen, live).patch, true, false);
      const pathsOf = (differences) => differences.map(({ path }) => path).sort();
      expect(pathsOf(differencesOf(newDocument))).toEqual(pathsOf(all.filter((one) => !chosen.includes(one))));
    }),
    { seed: 5, numRuns: 200 },
  );
});

it.each([
  ['AWS::DynamoDB::Table', 'GlobalSecondaryIndexes.byDate', undefined, {}, true],
  ['AWS::DynamoDB::Table', 'TimeToLiveSpecification.Enabled', true, false, true],
  ['AWS::DynamoDB::Table', 'DeletionProtectionEnabled', true, false, false],
  ['AWS::RDS::DBInstance', 'AllocatedStorage', 20, 100, true],
  ['AWS::RDS::DBInstance', 'BackupRetentionPeriod', 0, 7, true],
  ['AWS::S3::Bucket', 'VersioningConfiguration.Status', 'Suspended', 'Enabled', true],
  ['AWS::SQS::Queue', 'MessageRetentionPeriod', '900', 1000, true],
  ['AWS::AutoScaling::AutoScalingGroup', 'MaxSize', 2, 5, true],
  ['AWS::SNS::Topic', 'ArchivePolicy', undefined, {}, true],
  ['AWS::DLM::LifecyclePolicy', 'State', 'ENABLED', 'DISABLED', true],
  ['AWS::DLM::LifecyclePolicy', 'Tags.team', 'a', 'b', false],
  ['AWS::EC2::SecurityGroup', 'SecurityGroupIngress.+', undefined, {}, false],
])('judges whether %s loses data by reverting %s', (type, path, declared, live, loses) => {
  expect(mayLoseData(type, { path, values: { declared, live } })).toBe(loses);
});
