import { createHook } from 'node:async_hooks';
import { scryptSync } from 'node:crypto';
import { expect, it } from 'vitest';
import { digestOf } from '../../core/model/digest.ts';
import { resource, useChangingAccount } from './account.ts';

const aws = useChangingAccount();
const IDS = ['One', 'Two', 'Three', 'Four'];
const path = 'KmsMasterKeyId';

async function compare() {
  const begun = [];
  const hook = createHook({ init: (_, type) => begun.push(type) }).enable();
  const { findings } = await aws.scan({ properties: true, tickets: false });
  hook.disable();
  const fingerprints = Object.fromEntries(findings.map((one) => [one.logicalId, one.differences[0].fingerprint]));
  return { fingerprints, slowHashes: begun.filter((type) => type === 'SCRYPTREQUEST').length };
}

it("costs a rescan one slow hash for a stack, and gives the released version's fingerprints", async () => {
  const topics = IDS.map((id) => [id, resource('SNS::Topic', { [path]: 'declared' })]);
  const { stackId } = await aws.deploy('App', Object.fromEntries(topics));
  const released = (id, live) =>
    scryptSync(digestOf(['"declared"', `"${live}"`]), digestOf([stackId, id, path]), 32).toString('hex', 0, 8);
  for (const id of IDS) aws.edit('App', id, { [path]: 'hunter2' });
  const fingerprints = Object.fromEntries(IDS.map((id) => [id, released(id, 'hunter2')]));
  expect((await compare()).fingerprints).toEqual(fingerprints);
  expect(await compare()).toEqual({ fingerprints, slowHashes: 1 });

  aws.edit('App', 'Two', { [path]: 'hunter3' });
  expect((await compare()).fingerprints).toEqual({ ...fingerprints, Two: released('Two', 'hunter3') });
  const quick = digestOf([digestOf([stackId, 'Two', path]), ['"declared"', '"hunter3"']]).slice(0, 16);
  expect(JSON.stringify(aws.writes)).not.toMatch(new RegExp(`hunter|${quick}`));
});
