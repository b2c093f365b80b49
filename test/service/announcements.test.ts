import { KMS } from '@aws-sdk/client-kms';
import { beforeEach, expect, it } from 'vitest';
import { announceStack } from '../../core/hub/announce.ts';
import { once } from '../../core/model/once.ts';
import { findingsRecords } from '../../core/records/findings.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';

const aws = useAccount();
const KEY = { Type: 'AWS::KMS::Key', Properties: {} };
let changes;

beforeEach(() => {
  changes = [];
});

const ofType = (wanted) => changes.filter(({ type }) => type === wanted);

function announce(stackId, beforePublishing = async () => {}) {
  async function publish(some) {
    await beforePublishing();
    changes.push(...some);
  }
  return announceStack(stackId, {}, { store: aws.ports.store, publisher: { publish } });
}

async function scanAndAnnounce() {
  const [{ stackId }] = (await aws.scan()).stacks;
  await announce(stackId);
}

it('tells of a recovery deadline that has moved, once', async () => {
  const { ids } = await aws.deploy('Vault', { Key: KEY });
  const kms = aws.client(KMS);
  const deadlines = [];
  for (const PendingWindowInDays of [30, 7]) {
    const { DeletionDate } = await kms.scheduleKeyDeletion({ KeyId: ids.Key, PendingWindowInDays });
    deadlines.push(DeletionDate.toISOString());
    await scanAndAnnounce();
    await scanAndAnnounce();
    await kms.cancelKeyDeletion({ KeyId: ids.Key });
  }
  expect(ofType('Findings Changed').map(({ findings }) => findings[0].recoverableUntil)).toEqual(deadlines);
});

it('puts what can still be restored among the findings that fit in an event', async () => {
  const queues = Array.from({ length: 25 }, (_, index) => `Jobs${index}`);
  const { ids } = await aws.deploy('Vault', { ...Object.fromEntries(queues.map((id) => [id, r.queue()])), Key: KEY });
  for (const id of queues) await aws.remove('Vault', id);
  await aws.client(KMS).scheduleKeyDeletion({ KeyId: ids.Key });
  await scanAndAnnounce();
  const [{ total, findings }] = ofType('Findings Changed');
  expect([total, findings[0].logicalId]).toEqual([26, 'Key']);
});

it('has the last word after it went out behind a newer announcement', async () => {
  await aws.deploy('Shop', { Jobs: r.queue(), Mail: r.queue() });
  await aws.remove('Shop', 'Jobs');
  const [{ stackId }] = (await aws.scan()).stacks;
  const overtake = once(async () => {
    await aws.remove('Shop', 'Mail');
    await scanAndAnnounce();
  });
  await announce(stackId, overtake);
  const [{ digest }] = await aws.tickets();
  expect([ofType('Findings Changed').at(-1).total, ofType('Ticket Changed').at(-1).digest]).toEqual([2, digest]);
});

it('keeps events within 256 KB, and cuts no cure in two', async () => {
  const idOf = (index) => `Jobs${String(index).padStart(3, '0')}${'x'.repeat(240)}`;
  aws.ports.cloud.options.templateBucket = 'staging';
  const queues = Array.from({ length: 400 }, (_, index) => [idOf(index), r.queue()]);
  const { ids } = await aws.deploy('Big', Object.fromEntries(queues));
  await aws.scan();
  for (const physicalId of Object.values(ids)) aws.hide('AWS::SQS::Queue', physicalId);
  const [{ stackId }] = (await aws.scan()).stacks;
  const cures = ['値'.repeat(100_000), '値'.repeat(2600)];
  await findingsRecords(aws.ports.store).update(stackId, (record) => ({
    ...record,
    findings: record.findings.map((finding, index) => ({ ...finding, cure: cures[Math.min(index, 1)] })),
  }));
  await announce(stackId);

  const [{ findings, cure }, { plan }] = changes;
  for (const change of changes) expect(Buffer.byteLength(JSON.stringify(change))).toBeLessThan(100_000);
  expect([findings.length, plan.total, plan.items.length > 0]).toEqual([25, 400, true]);
  expect(cure).toContain('GET /findings');
  expect(new Set(findings.map((finding) => finding.cure))).toEqual(new Set([cure, cures[1], undefined]));
});
