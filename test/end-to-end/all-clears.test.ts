import { createHash } from 'node:crypto';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../../sandbox/start.ts';
import { breakStack, SMALL_STACK } from '../service/user-stacks.ts';
import { runCli } from '../support/product.ts';
import { deployService, MEMBER_ACCOUNT, OTHER_REGION } from '../support/service.ts';
import { cloudFormationOf, deleteOutOfBand, deploy } from '../support/stacks.ts';

const member = { account: MEMBER_ACCOUNT, region: OTHER_REGION };
let sandbox;
let service;

beforeAll(async () => {
  sandbox = await startSandbox({ pageSizes: 'aws' });
  service = await deployService(sandbox);
  await service.enrol(MEMBER_ACCOUNT, OTHER_REGION, { Repair: 'true' });
});
afterAll(() => sandbox.close());

const cli = (...args) => runCli(sandbox, [...args, '--api', service.url]);

it('scans the whole fleet when no target is named, and names the places that it missed', async () => {
  const incomplete = await cli('detect', '--fail');
  expect(incomplete).toMatchObject({
    code: 2,
    stdout: expect.stringContaining(`NOT SCANNED ${MEMBER_ACCOUNT}/us-east-1`),
  });

  await breakStack(sandbox, 'Orders', member);
  const detected = await cli('detect', '--fail', '--json');
  expect(detected.code, detected.stderr).toBe(3);
  expect(detected.json().findings).toMatchObject([{ stackName: 'Orders', verdict: 'confirmed', ...member }]);
  expect(JSON.stringify(detected.json().tickets[0].commands)).toContain(`--account ${MEMBER_ACCOUNT}`);
  expect((await cli('detect', '--fail', '--account', '111111111111', '--region', 'us-east-1')).code).toBe(0);
});

it('does not call a stack clean that the hub leaves out', async () => {
  await deploy(sandbox, 'ScratchPad', SMALL_STACK);
  for (const target of ['ScratchPad', 'Scr*']) {
    expect(await cli('detect', target)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('leaves out ScratchPad'),
    });
  }
});

it('counts, and marks as stale, the findings of a suspended account, and takes no consent for it', async () => {
  const reopen = sandbox.faults.suspendAccount(MEMBER_ACCOUNT);
  onTestFinished(reopen);
  const stale = { cause: 'role-unavailable' };
  const detected = await cli('detect', '--fail', '--json');
  expect(detected.code, detected.stderr).toBe(3);
  expect(detected.json().findings).toMatchObject([{ stackName: 'Orders', stale }]);
  expect(await service.scan()).toMatchObject({ result: 'drift-findings', findings: 1, notRechecked: 1 });
  expect((await cli('findings')).stdout).toMatch(/stale: +Not checked again since .* \(role-unavailable\)/);
  expect((await cli('findings', '--region', 'us-east-1')).stdout).toContain(`NOT SCANNED ${MEMBER_ACCOUNT}/us-east-1`);
  const [ticket] = await service.list('/tickets');
  expect(ticket).toMatchObject({ stale });
  expect(await service.consent(ticket, 'forget')).toMatchObject({ status: 409, body: { code: 'PlaceUnreachable' } });
  expect(await service.list('/operations')).toEqual([]);

  reopen();
  await service.scan({ ...member, stacks: ['Orders'] });
  expect((await service.consent(ticket, 'restore')).body.code).toBe('ConsentRejected');
  await service.scan(member);
  expect((await service.list('/findings'))[0]).not.toHaveProperty('stale');
});

it('marks the findings of a member as stale as soon as it withdraws', async () => {
  await cloudFormationOf(sandbox, member).deleteStack({ StackName: 'UnwedgeMember' });
  await sandbox.settle();
  expect(await service.list('/findings')).toMatchObject([{ stackName: 'Orders', stale: { cause: 'not-enrolled' } }]);
  const [ticket] = await service.list('/tickets');
  expect((await service.consent(ticket, 'forget')).status).toBe(409);
});

it('records the findings and the ticket of a stack that outgrows an item of the table', async () => {
  const ids = Array.from(
    { length: 500 },
    (_, n) =>
      `R${createHash('shake256', { outputLength: 240 }).update(`${n}`).digest('base64').replace(/\W/g, '').slice(0, 253)}`,
  );
  const shared = ids.slice(0, 6);
  const resourceOf = (id) =>
    shared.includes(id)
      ? { Type: 'AWS::Logs::LogGroup' }
      : { Type: 'AWS::CloudFormation::WaitConditionHandle', DependsOn: shared };
  await deploy(sandbox, 'Large', { Resources: Object.fromEntries(ids.map((id) => [id, resourceOf(id)])) });
  for (const id of shared) await deleteOutOfBand(sandbox, 'Large', id, { unrecorded: true });
  expect(await service.scan({ stacks: ['Large'] })).toMatchObject({ findings: 6, gaps: [] });
  expect(await service.list('/findings?stack=Large')).toHaveLength(6);
  expect((await service.list('/tickets?stack=Large'))[0].items).toHaveLength(6);
  for (const kind of ['findings', 'tickets'])
    expect((await service.store.list(`overflow/${kind}`)).items).not.toEqual([]);
});
