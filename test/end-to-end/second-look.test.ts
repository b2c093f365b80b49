import { afterAll, beforeAll, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { deployService, MEMBER_ACCOUNT } from '../support/service.ts';
import { deleteOutOfBand, deploy, liveResource } from '../support/stacks.ts';

const member = { account: MEMBER_ACCOUNT };

let sandbox;
let service;
beforeAll(async () => {
  sandbox = await startSandbox();
  service = await deployService(sandbox);
  await service.enrol(MEMBER_ACCOUNT);
});
afterAll(() => sandbox.close());

it.each([
  ['Prompt', 0, 1, ['confirmed']],
  ['Lagging', 1, 2, ['confirmed']],
  ['Surviving', 9, 2, []],
])('%s: a reported deletion that reads as present in %i scans gets %i', async (name, staleScans, scans, verdicts) => {
  await deploy(sandbox, name, { Resources: { Alerts: { Type: 'AWS::SNS::Topic' } } }, member);
  await sandbox.settle();
  const { resources } = sandbox.world.region(MEMBER_ACCOUNT);
  const topic = liveResource(sandbox, name, 'Alerts', member);
  const before = service.invocationsOf('Detector').length;
  let reads = 0;
  const lift = sandbox.faults.before({ operation: 'GetTopicAttributes' }, () => {
    if (reads++ < staleScans) resources.put(topic);
    else resources.remove(topic.type, topic.physicalId);
  });
  await deleteOutOfBand(sandbox, name, 'Alerts', member);
  await sandbox.settle();
  lift();

  expect(service.invocationsOf('Detector').length - before).toBe(scans);
  expect((await service.list(`/findings?stack=${name}`)).map(({ verdict }) => verdict)).toEqual(verdicts);
});
