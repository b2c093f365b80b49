import { KMS } from '@aws-sdk/client-kms';
import { expect, it } from 'vitest';
import { once } from '../../core/model/once.ts';
import { submitConsent } from '../../core/plans/consent/submit.ts';
import { scan } from '../../core/scan/scan.ts';
import { useAccount } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();

/** Scans while one of two approvers answers the ticket, just before the scan's first change to this partition. */
function scanOvertakenAt(contested, { digest, items }, verb) {
  const consent = { digest, remediate: [{ name: items[0].consentName, verb }], converge: 'deploy', approver: 'ana' };
  const answer = once(() => submitConsent(consent, { ...aws.ports, isApprover: () => true, approversNeeded: 2 }));
  const { store } = aws.ports;
  const overtaken =
    (change) =>
    async (partition, ...rest) => {
      if (partition === contested) await answer();
      return change(partition, ...rest);
    };
  return scan({}, { ...aws.ports, store: { ...store, put: overtaken(store.put), delete: overtaken(store.delete) } });
}

it('keeps both a new deadline and a decline that comes in between', async () => {
  const { ids } = await aws.deploy('Vault', { Key: { Type: 'AWS::KMS::Key', Properties: {} } });
  const kms = aws.client(KMS);
  await kms.scheduleKeyDeletion({ KeyId: ids.Key, PendingWindowInDays: 30 });
  const [ticket] = (await aws.scan()).tickets;
  await kms.cancelKeyDeletion({ KeyId: ids.Key });
  const { DeletionDate } = await kms.scheduleKeyDeletion({ KeyId: ids.Key, PendingWindowInDays: 7 });
  await scanOvertakenAt('tickets', ticket, 'abort');
  expect(await aws.tickets()).toMatchObject([
    { declined: { by: 'ana' }, items: [{ recoverableUntil: DeletionDate.toISOString() }] },
  ]);
});

it('supersedes a ticket that gets its first approval in between', async () => {
  await aws.deploy('Shop', { Jobs: r.queue(), Mail: r.queue(), Alerts: r.topic() });
  await aws.remove('Shop', 'Jobs');
  const [old] = (await aws.scan()).tickets;
  await aws.remove('Shop', 'Mail');
  const [{ digest }] = (await scanOvertakenAt('current-tickets', old, 'forget')).tickets;
  expect(await aws.tickets()).toMatchObject([{ digest }]);
});

it('withdraws a ticket that gets its first approval in between', async () => {
  await aws.deploy('Shop', { Jobs: r.queue(), Alerts: r.topic() });
  await aws.remove('Shop', 'Jobs');
  const [old] = (await aws.scan()).tickets;
  await aws.deploy('Shop', { Alerts: r.topic() });
  await scanOvertakenAt('current-tickets', old, 'forget');
  expect(await aws.tickets()).toEqual([]);
});
