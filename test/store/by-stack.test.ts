import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { dynamoStore } from '../../adapters/store/dynamo-store.ts';
import { fileStore } from '../../adapters/store/file-store.ts';
import { placeOfStack } from '../../core/model/place.ts';
import { allFindings, findingsRecords, listFindings } from '../../core/records/findings.ts';
import { inventoryRecords } from '../../core/records/inventory.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { createStoreTable, scratchFolder } from '../support/product.ts';

const NOW = '2030-01-01T00:00:00.000Z';
const idOf = (name, account = '111111111111') => `arn:aws:cloudformation:us-east-1:${account}:stack/${name}/uuid`;
const others = Array.from({ length: 60 }, (_, index) => `${'AMZ'[index % 3]}other${index}`);
/** Imported stacks keep their names. Most of these have no findings. */
const imported = Array.from({ length: 12 }, (_, index) => `Yard${index}`);

let sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
  await createStoreTable(sandbox, 'Records');
});
afterAll(() => sandbox.close());

function putFinding(store, stackName, stackPath = stackName, account?) {
  const [stackId, rootStackId] = [stackName, stackPath.split('~')[0]].map((name) => idOf(name, account));
  const labels = { ...placeOfStack(stackId), stackId, rootStackId, stackName, stackPath };
  const subject = { logicalId: 'Jobs', resourceType: 'AWS::SQS::Queue', physicalId: 'jobs' };
  const finding = { ...labels, ...subject, verdict: 'confirmed', evidence: '', dependants: [], firstSeenAt: NOW };
  return findingsRecords(store).put(stackId, { findings: [finding] });
}

function putChildren(store, name, children) {
  const child = { type: 'AWS::CloudFormation::Stack', status: 'IMPORT_COMPLETE', updatedAt: NOW };
  const resources = children.map((logicalId) => ({ ...child, logicalId, physicalId: idOf(logicalId) }));
  return inventoryRecords(store, placeOfStack(idOf(name))).put(idOf(name), {
    resources,
    dependencies: [],
    failures: [],
  });
}

describe.each([
  ['files', () => fileStore(scratchFolder())],
  ['DynamoDB', () => dynamoStore('Records', sandbox.connection())],
])('findings by stack, in %s', (_, open) => {
  it("are found in every place and every nested stack, and few others' records are read", async () => {
    const store = open();
    await Promise.all([
      ...[...others, 'Shop', 'Shop-Two', 'Shopping'].map((name) => putFinding(store, name)),
      putFinding(store, 'Shop', 'Shop', '222222222222'),
      putFinding(store, 'Shop-Db-1A', 'Shop~Db'),
      putFinding(store, 'Legacy', 'Shop~Db~Old'),
      putFinding(store, 'Yard9', 'Shop~Yard9'),
      putChildren(store, 'Shop', ['Shop-Db-1A', ...imported]),
      putChildren(store, 'Shop-Db-1A', ['Legacy']),
    ]);
    let read = 0;
    const counting = {
      ...store,
      async list(...input) {
        const page = await store.list(...input);
        read += page.items.length;
        return page;
      },
    };
    async function paged(stack, limit) {
      const findings = [];
      let after;
      do {
        const page = await listFindings(counting, { stack, limit, after }, NOW);
        findings.push(...page.findings);
        after = page.next;
      } while (after);
      return findings;
    }
    const whole = async (stack) => (await allFindings(counting, { stack }, NOW)).findings;

    const family = ['Shop~Db~Old', 'Shop~Db', 'Shop', 'Shop~Yard9'];
    for (const [stack, paths] of [
      ['Shop', [...family, 'Shop']],
      [idOf('Shop'), family],
      ['Shop~Db~Old', ['Shop~Db~Old']],
      ['Legacy', ['Shop~Db~Old']],
      ['Shop-Two', ['Shop-Two']],
      ['Nothing', []],
    ]) {
      for (const list of [whole, (name) => paged(name, 100), (name) => paged(name, 1)]) {
        expect(
          (await list(stack)).map(({ stackPath }) => stackPath),
          stack,
        ).toEqual(paths);
      }
      read = 0;
      await Promise.all([whole(stack), paged(stack, 100)]);
      expect(read / 2, stack).toBeLessThan(others.length / 2);
    }
  });
});
