import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { problemSchema } from '../../core/hub/api/problem.ts';
import { ROUTES } from '../../core/hub/api/routes.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { DEFAULT_ACCOUNT } from '../../sandbox/world.ts';
import { breakStack, SMALL_STACK, ticketFor } from '../service/user-stacks.ts';
import { deployService, MEMBER_ACCOUNT } from '../support/service.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

const NO_DIGEST = '0'.repeat(64);

let sandbox;
let service;
let viewer;
let approver;

const caller = (RoleName, Path = '/') => ({
  Type: 'AWS::IAM::Role',
  Properties: {
    RoleName,
    Path,
    AssumeRolePolicyDocument: {
      Statement: [{ Effect: 'Allow', Principal: { AWS: DEFAULT_ACCOUNT }, Action: 'sts:AssumeRole' }],
    },
    Policies: [
      {
        PolicyName: 'Api',
        PolicyDocument: { Statement: [{ Effect: 'Allow', Action: 'execute-api:Invoke', Resource: '*' }] },
      },
    ],
  },
});

beforeAll(async () => {
  sandbox = await startSandbox();
  service = await deployService(sandbox);
  await deploy(sandbox, 'ScratchRoles', { Resources: { A: caller('Viewer'), B: caller('Approver', '/teams/') } });
  // The viewer names its session after the approvers' role, which must gain it nothing.
  viewer = { credentials: sandbox.roleCredentials(`arn:aws:iam::${DEFAULT_ACCOUNT}:role/Viewer`, 'Approver') };
  approver = { credentials: sandbox.roleCredentials(`arn:aws:iam::${DEFAULT_ACCOUNT}:role/teams/Approver`, 'ana') };
  await sandbox.settle();
});
afterAll(() => sandbox.close());

/** Checks the problem, and that nothing was written for the request but the lease that a reader of an account takes. */
async function expectRefusal(send, status, code) {
  const before = sandbox.calls.length;
  const reply = await send();
  await sandbox.settle();
  expect(reply).toMatchObject({ status, type: 'application/problem+json', body: { status, code } });
  expect(problemSchema.strict().parse(reply.body).detail).not.toMatch(/\bat .*:\d+|\.mjs/);
  const written = sandbox.calls.slice(before).filter(({ write, service }) => write && service !== 'sts');
  expect(written.filter(({ input }) => (input.Item ?? input.Key)?.partition.S !== 'quota-leases')).toEqual([]);
  return reply.body;
}

const phaseOf = async (id) => (await service.request('GET', `/operations/${id}`)).body.phase;

describe('bad requests', () => {
  it.each([
    ['GET', '/nowhere', undefined, 404, 'UnknownRoute'],
    ['DELETE', '/findings', undefined, 404, 'UnknownRoute'],
    ['GET', '/findings?limit=0', undefined, 400, 'BadInput'],
    ['GET', '/findings?acount=1', undefined, 400, 'BadInput'],
    ['GET', '/findings?cursor=nonsense', undefined, 400, 'BadInput'],
    ['GET', '/tickets?cursor=nonsense', undefined, 400, 'BadInput'],
    ['GET', `/tickets/${NO_DIGEST}`, undefined, 404, 'UnknownTicket'],
    ['GET', '/operations/constructor', undefined, 404, 'UnknownOperation'],
    ['GET', '/scans/none/reports', undefined, 404, 'UnknownScan'],
    ['POST', '/operations/0000000000000000/resume', undefined, 404, 'UnknownOperation'],
    ['POST', `/tickets/${NO_DIGEST}/consents`, { remediate: [] }, 404, 'UnknownTicket'],
    ['POST', `/tickets/${NO_DIGEST}/consents`, '{"remediate": [', 400, 'BadInput'],
    ['POST', `/tickets/${NO_DIGEST}/consents`, { remediate: [], force: true }, 400, 'BadInput'],
    ['POST', '/scans', 'null', 400, 'BadInput'],
    ['POST', '/scans', { stacks: [] }, 400, 'BadInput'],
    ['POST', '/scans', { account: '999999999999' }, 422, 'OutsideFleet'],
    ['POST', '/scans', { region: 'ap-south-1' }, 422, 'OutsideFleet'],
    ['POST', '/preflight', { stacks: ['Nothing'] }, 404, 'UnknownStack'],
    ['POST', '/preflight', { stacks: ['Nothing'], template: 'Resources: [' }, 422, 'BadTemplate'],
    ['POST', '/preflight', { account: MEMBER_ACCOUNT }, 422, 'NotEnrolled'],
  ])('%s %s %j is %d', (method, path, body, status, code) =>
    expectRefusal(() => service.request(method, path, body), status, code),
  );

  it('refuses a body past its limit, and a deeply nested one within it', async () => {
    const limit = ROUTES.startScan.maxBodyBytes;
    await expectRefusal(() => service.request('POST', '/scans', `${' '.repeat(limit)}{}`), 413, 'LimitExceeded');
    const nested = `{"stacks":${'['.repeat(20_000)}${']'.repeat(20_000)}}`;
    await expectRefusal(() => service.request('POST', '/scans', nested), 400, 'BadInput');
  });

  it('lets no unsigned request reach a function', async () => {
    const before = sandbox.runtime.invocations.length;
    for (const { method, path } of [...Object.values(ROUTES), { method: 'GET', path: '/nowhere' }]) {
      const reply = await service.request(method, path.replace(/\{.*\}/, 'x'), undefined, { credentials: null });
      expect(reply.status).toBe(403);
    }
    expect(sandbox.runtime.invocations).toHaveLength(before);
  });

  it('answers 503 when the table is throttled, and names a damaged record', async () => {
    const undo = sandbox.faults.throttle({ service: 'dynamodb' });
    await expectRefusal(() => service.request('GET', '/kill-switch'), 503, 'Throttled').finally(undo);
    await service.store.put('operations', 'ffffffffffffffff', '{"format":1');
    await expectRefusal(() => service.request('GET', '/operations/ffffffffffffffff'), 500, 'DamagedRecord');
    expect((await service.request('GET', '/operations')).body.damaged).toEqual(['operations/ffffffffffffffff']);
    await service.store.delete('operations', 'ffffffffffffffff');
  });
});

describe('consent', () => {
  it('refuses a stranger, a wrong verb and a superseded ticket, and takes an abort', async () => {
    const ticket = await ticketFor(sandbox, service, 'Refusals');
    await expectRefusal(() => service.consent(ticket, 'forget', {}, viewer), 403, 'NotAnApprover');
    const { verdicts } = await expectRefusal(() => service.consent(ticket, 'restore'), 422, 'ConsentRejected');
    expect(verdicts).toMatchObject([{ name: ticket.items[0].physicalId, verdict: 'illegal' }]);
    expect(await service.consent(ticket, 'abort')).toMatchObject({ status: 200, body: { declined: {} } });

    await deleteOutOfBand(sandbox, 'Refusals', 'Alerts');
    await sandbox.settle();
    await expectRefusal(() => service.consent(ticket, 'forget'), 409, 'StaleTicket');
    expect((await service.request('GET', `/tickets/${ticket.digest}`)).body.state).toBe('superseded');
    const told = service
      .changes()
      .filter(({ type, stackName }) => type === 'Ticket Changed' && stackName === 'Refusals');
    expect(told).toMatchObject([
      { state: 'open' },
      { state: 'declined' },
      { state: 'open', supersedes: ticket.digest },
    ]);
  });

  it('gives one operation for the same consent twice, which only an approver can abandon', async () => {
    const ticket = await ticketFor(sandbox, service, 'Crowd');
    const replies = await Promise.all(Array.from({ length: 2 }, () => service.consent(ticket, 'forget', {}, approver)));
    await sandbox.settle();
    const [{ id }, ...others] = await service.list('/operations?stack=Crowd');
    expect(others).toEqual([]);
    expect(new Set(replies.map(({ status, body }) => `${status} ${body.id}`))).toEqual(new Set([`202 ${id}`]));
    expect(sandbox.runtime.executions.filter(({ name }) => name.startsWith(id))).toHaveLength(1);
    expect(await phaseOf(id)).toBe('flip-applied');

    await expectRefusal(() => service.request('POST', `/operations/${id}/abandon`, {}, viewer), 403, 'NotAnApprover');
    expect(await service.request('POST', `/operations/${id}/abandon`)).toMatchObject({ body: { phase: 'abandoned' } });
    await sandbox.settle();
    await expectRefusal(() => service.request('POST', `/operations/${id}/resume`), 409, 'OperationClosed');
  });
});

describe('an approval', () => {
  const post = ({ digest }, body, who?) => service.request('POST', `/tickets/${digest}/consents`, body, who);
  const approve = { approve: true };

  it('is held to the rules of any consent, and serves one incident', async () => {
    await deploy(sandbox, 'Approved', SMALL_STACK);
    const breakIt = async () => {
      await sandbox.settle();
      await deleteOutOfBand(sandbox, 'Approved', 'Alerts');
      await sandbox.settle();
      return (await service.list('/tickets?stack=Approved'))[0];
    };
    const ticket = await breakIt();
    expect(ticket.items).toMatchObject([{ recommended: 'recreate' }]);
    await expectRefusal(() => post(ticket, approve, viewer), 403, 'NotAnApprover');
    await expectRefusal(() => post({ digest: NO_DIGEST }, approve), 404, 'UnknownTicket');
    await expectRefusal(() => service.consent(ticket, 'forget', approve), 400, 'BadInput');
    await service.request('PUT', '/kill-switch', { engaged: true });
    await expectRefusal(() => post(ticket, approve), 409, 'RepairsStopped');
    await service.request('PUT', '/kill-switch', { engaged: false });

    const { body } = await post(ticket, approve, approver);
    await sandbox.settle();
    expect([await phaseOf(body.id), await service.list('/findings?stack=Approved')]).toEqual(['completed', []]);

    expect((await breakIt()).digest).not.toBe(ticket.digest);
    await expectRefusal(() => post(ticket, approve), 409, 'StaleTicket');
    await expectRefusal(() => service.consent(ticket, 'recreate'), 409, 'StaleTicket');
  });

  it('can give way to a consent that leaves an item', async () => {
    await ticketFor(sandbox, service, 'Left');
    await deleteOutOfBand(sandbox, 'Left', 'Alerts');
    await sandbox.settle();
    const [ticket] = await service.list('/tickets?stack=Left');
    const verbs = { Jobs: 'leave', Alerts: 'recreate' };
    const remediate = ticket.items.map(({ consentName, logicalId }) => ({ name: consentName, verb: verbs[logicalId] }));
    const { body } = await post(ticket, { remediate });
    await sandbox.settle();
    expect(await phaseOf(body.id)).toBe('completed');
    expect(await service.list('/findings?stack=Left')).toMatchObject([{ logicalId: 'Jobs', verdict: 'confirmed' }]);
  });
});

describe('a bot', () => {
  const dryRun = true;
  const ADMIN = `arn:aws:iam::${DEFAULT_ACCOUNT}:user/admin`;

  async function preview(ticket, verb, more = {}) {
    const before = sandbox.calls.length;
    const { status, body } = await service.consent(ticket, verb, { ...more, dryRun });
    await sandbox.settle();
    expect(status).toBe(200);
    expect(sandbox.calls.slice(before).filter(({ write, service }) => write && service !== 'sts')).toEqual([]);
    return body;
  }

  it('sees the plan in a dry run, which writes nothing and leaves the ticket to be used', async () => {
    const ticket = await ticketFor(sandbox, service, 'Tried');
    const [{ physicalId, steps, whatIsLost }] = ticket.items;
    const plan = [{ logicalId: 'Jobs', physicalId, verb: 'forget', steps: steps.forget, whatIsLost }];
    expect(await preview(ticket, 'forget')).toMatchObject({ dryRun, would: 'start', converge: 'deploy', plan });
    expect(await preview(ticket, 'abort')).toMatchObject({ would: 'decline', plan: [] });
    expect((await preview(ticket, 'forget', { remediate: [], approve: true })).plan).toMatchObject([
      { verb: 'recreate', steps: steps.recreate },
    ]);

    const { status, body } = await service.consent(ticket, 'forget', { dryRun: false });
    await sandbox.settle();
    expect(status).toBe(202);
    expect(await preview(ticket, 'forget')).toMatchObject({ would: 'follow', operationId: body.id, plan: [] });
  });

  it('is refused in a dry run in the very words of the real consent', async () => {
    const ticket = await ticketFor(sandbox, service, 'Rehearsed');
    async function expectBoth(status, code, verb, who?) {
      const refusal = (more) => expectRefusal(() => service.consent(ticket, verb, more, who), status, code);
      expect(await refusal({ dryRun })).toEqual(await refusal({}));
    }
    await expectBoth(403, 'NotAnApprover', 'forget', viewer);
    await expectBoth(422, 'ConsentRejected', 'restore');
    await service.request('PUT', '/kill-switch', { engaged: true });
    await expectBoth(409, 'RepairsStopped', 'forget');
    await service.request('PUT', '/kill-switch', { engaged: false });
    await deleteOutOfBand(sandbox, 'Rehearsed', 'Alerts');
    await sandbox.settle();
    await expectBoth(409, 'StaleTicket', 'forget');
    await expectRefusal(() => service.consent(ticket, 'forget', { dryRun: 'true' }), 400, 'BadInput');
  });

  it('has its reason and its claim recorded, and gains nothing by naming an approver', async () => {
    const ticket = await ticketFor(sandbox, service, 'Claimed');
    const said = { reason: 'INC-42', onBehalfOf: ADMIN };
    const kept = { reason: 'INC-42', claimedOnBehalfOf: ADMIN };
    await expectRefusal(() => service.consent(ticket, 'forget', said, viewer), 403, 'NotAnApprover');
    await expectRefusal(() => service.consent(ticket, 'forget', { onBehalfOf: ' ' }), 400, 'BadInput');
    expect((await service.consent(ticket, 'abort', said, approver)).body.declined).toMatchObject(kept);

    await service.consent(ticket, 'forget', said, approver);
    await sandbox.settle();
    const [operation] = await service.list('/operations?stack=Claimed');
    expect(operation).toMatchObject({ ...kept, phase: 'flip-applied', approvers: [expect.stringMatching(/\/ana$/)] });
    expect(operation.history.map(({ by }) => by)).not.toContain(ADMIN);
  });
});

describe('abandoning', () => {
  it.each([
    ['Dropped', false, []],
    ['Frozen', true, ['AVAILABLE']],
  ])('deletes the waiting change set of %s, unless the kill switch is engaged (%s)', async (name, engaged, left) => {
    const ticket = await ticketFor(sandbox, service, name);
    const flip = (engaged) => service.request('PUT', '/kill-switch', { engaged });
    const changeSets = async () =>
      (await new CloudFormation(sandbox.connection()).listChangeSets({ StackName: name })).Summaries.map(
        ({ ExecutionStatus }) => ExecutionStatus,
      );
    sandbox.faults.after({ operation: 'CreateChangeSet', times: 1 }, () => flip(true));
    const { body } = await service.consent(ticket, 'forget');
    await sandbox.settle();
    expect(await changeSets()).toEqual(['AVAILABLE']);

    await flip(engaged);
    await service.request('POST', `/operations/${body.id}/abandon`);
    await sandbox.settle();
    await flip(false);
    expect([await phaseOf(body.id), await changeSets()]).toEqual(['abandoned', left]);
  });
});

describe('the kill switch', () => {
  it('stops a running repair before its next write, until an approver releases it and resumes', async () => {
    const ticket = await ticketFor(sandbox, service, 'Halted');
    const flip = (engaged, who?) => service.request('PUT', '/kill-switch', { engaged }, who);
    const executed = () =>
      sandbox.calls.filter(
        ({ operation, input }) => operation === 'ExecuteChangeSet' && /Halted/.test(input.StackName),
      );
    sandbox.faults.after({ operation: 'CreateChangeSet', times: 1 }, () => flip(true, viewer));
    const { body } = await service.consent(ticket, 'forget', { converge: 'now' });
    await sandbox.settle();
    expect([await phaseOf(body.id), executed().length]).toEqual(['stopped', 0]);

    const resume = () => service.request('POST', `/operations/${body.id}/resume`);
    await expectRefusal(resume, 409, 'RepairsStopped');
    await expectRefusal(() => service.consent(ticket, 'forget'), 409, 'RepairsStopped');
    await expectRefusal(() => flip(false, viewer), 403, 'NotAnApprover');
    await flip(false, approver);
    expect((await resume()).status).toBe(202);
    await sandbox.settle();
    expect([await phaseOf(body.id), executed().length]).toEqual(['completed', 2]);
    expect(sandbox.runtime.executions.filter(({ name }) => name.startsWith(body.id))).toHaveLength(2);
  });

  it('counts an item with nothing but its keys as engaged', async () => {
    await service.store.put('kill-switch', 'repairs', '');
    expect((await service.request('GET', '/kill-switch')).body).toEqual({ engaged: true });
    await service.store.delete('kill-switch', 'repairs');
  });
});

describe('queries', () => {
  it('scans named stacks, and gives the outcome and the report', async () => {
    const { physicalId } = await breakStack(sandbox, 'Named');
    const scan = await service.scan({ targets: ['Nam*'] });
    expect(scan).toMatchObject({ state: 'completed', result: 'drift-findings', places: 1, findings: 1, gaps: [] });
    expect(await service.list(`/scans/${scan.id}/reports`)).toMatchObject([
      { findings: [{ physicalId }], tickets: [{}] },
    ]);
    expect(await service.list('/coverage')).toEqual([]);

    const unknown = await service.scan({ stacks: ['Nmaed'] });
    expect(unknown).toMatchObject({ result: 'scan-incomplete', gaps: [{ cause: 'unknown-stack' }] });
    expect(await service.scan({ include: ['Named', 'NotDeployedYet'] })).toMatchObject({ findings: 1, gaps: [] });
  });

  it('blocks a deploy that keeps the deleted resource, and allows a healthy stack', async () => {
    const ask = (name) =>
      service.request('POST', '/preflight', { stacks: [name], template: JSON.stringify(SMALL_STACK) });
    await deploy(sandbox, 'Healthy', SMALL_STACK);
    expect((await ask('Named')).body).toMatchObject({ result: 'deploy-blocked', blockers: [{ logicalId: 'Jobs' }] });
    expect((await ask('Healthy')).body.result).toBe('deploy-allowed');
    await sandbox.settle();
  });

  it.each(['/findings', '/tickets', '/operations'])('pages %s without loss, and filters it', async (path) => {
    const { items } = (await service.request('GET', path, undefined, viewer)).body;
    expect(items.length).toBeGreaterThan(1);
    expect(await service.list(`${path}?limit=1`)).toEqual(items);
    const [{ stackName }] = items;
    expect(await service.list(`${path}?stack=${stackName}`)).toEqual(items.filter((i) => i.stackName === stackName));
    expect(await service.list(`${path}?account=${MEMBER_ACCOUNT}`)).toEqual([]);
    const [{ stackId, account, region }] = items;
    expect(await service.list(`${path}?stack=${stackId}`)).toEqual(items.filter((i) => i.stackId === stackId));
    for (const place of [`region=${region}`, `region=${region}&account=${account}`]) {
      expect(await service.list(`${path}?${place}&limit=2`)).toEqual(items);
    }
  });

  it.each(['/findings', '/tickets'])("reads only one place's records for %s in that place", async (path) => {
    const before = sandbox.calls.length;
    await service.list(`${path}?account=${MEMBER_ACCOUNT}&region=eu-west-1`);
    const prefixes = sandbox.calls
      .slice(before)
      .filter(({ operation }) => operation === 'Query')
      .map(({ input }) => input.ExpressionAttributeValues[':prefix']?.S);
    expect(prefixes).toEqual([`arn:aws:cloudformation:eu-west-1:${MEMBER_ACCOUNT}`]);
  });

  it('serves an OpenAPI document that has every route, and whose references resolve', async () => {
    const { body } = await service.request('GET', '/openapi.json');
    for (const [name, { method, path }] of Object.entries(ROUTES)) {
      expect(body.paths[path][method.toLowerCase()].operationId).toBe(name);
    }
    const referenced = [...JSON.stringify(body).matchAll(/"\$ref":"([^"]*)"/g)].map(([, ref]) => ref);
    const defined = Object.keys(body.components.schemas).map((id) => `#/components/schemas/${id}`);
    expect(defined).toEqual(expect.arrayContaining(referenced));
  });
});
