import { describe, expect, it } from 'vitest';
import { UnwedgeError } from '../../core/model/errors.ts';
import { gapsOf, useAccount, verdictsOf } from '../detect/account.ts';
import * as r from '../detect/resources.ts';

const aws = useAccount();

async function stackWithFinding() {
  await aws.deploy('App', { News: r.topic(), Jobs: r.queue() });
  await aws.remove('App', 'News');
  return aws.scan();
}

describe('what was not checked is reported with its cause, never counts as clean, and never closes a finding', () => {
  it('accounts for every resource, and stays complete where nothing could have checked one', async () => {
    const Resources = {
      Calls: r.topic(),
      Callout: r.custom({ ServiceToken: { Ref: 'Calls' } }),
      Wait: { Type: 'AWS::CloudFormation::WaitConditionHandle' },
    };
    await aws.deploy('App', Resources);
    const report = await aws.scan();
    expect(gapsOf(report)).toEqual(['cannot-be-probed App/Callout', 'cannot-be-probed App/Wait']);
    expect(report).toMatchObject({ result: 'no-drift-detected', stacks: [{ resources: 3, checked: 1 }] });
  });

  it.each([
    ['ListStackResources', 'stack-unreadable'],
    ['GetTemplate', 'template-unreadable'],
    ['DescribeStackEvents', 'events-unreadable'],
  ])('a refused %s is a gap in that stack alone, and is not remembered as an answer', async (operation, cause) => {
    const { stackId } = await aws.deploy('Closed', { Jobs: r.queue() });
    aws.controls.fail({ stack: 'Closed', logicalId: 'Jobs', action: 'update', reason: 'No' });
    await aws.change('Closed', 'Jobs', { DelaySeconds: 1 });
    await aws.deploy('Open', { Jobs: r.queue() });
    aws.faults.deny({ operation, when: ({ input }) => input.StackName === stackId });
    for (const report of [await aws.scan(), await aws.scan()]) {
      expect(gapsOf(report)).toEqual([`${cause} Closed/Closed`]);
      expect(report.notChecked[0]).toMatchObject({ permanent: false, detail: expect.stringContaining(operation) });
      expect(report).toMatchObject({ result: 'scan-incomplete', stacks: [{}, { stackName: 'Open', checked: 1 }] });
    }
    aws.faults.clear();
    expect((await aws.scan()).result).toBe('no-drift-detected');
  });

  it('names each resource of a route that was given up, while other routes go on', async () => {
    const topics = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`Topic${index}`, r.topic()]));
    await aws.deploy('App', { ...topics, Jobs: r.queue() });
    await aws.remove('App', 'Jobs');
    aws.faults.deny({ service: 'sns' });
    const { findings, notChecked } = await aws.scan();
    expect(new Set(notChecked.map(({ cause }) => cause))).toEqual(new Set(['read-aborted']));
    expect(findings.length + notChecked.length).toBe(41);
    expect(verdictsOf(findings)).toContain('confirmed App/Jobs');
  });

  it('keeps a confirmed finding in the store through a failed probe, with no ticket resting on it', async () => {
    const first = await stackWithFinding();
    const mend = aws.faults.deny({ service: 'sns' });
    expect(await aws.scan()).toMatchObject({ findings: [{ verdict: 'unconfirmed', doubt: 'denied' }], tickets: [] });
    expect([await aws.stored(), await aws.tickets()]).toEqual([first.findings, []]);
    mend();
    expect(await aws.scan()).toMatchObject({
      findings: first.findings,
      tickets: [{ digest: first.tickets[0].digest }],
    });
  });

  it('keeps a finding while its stack is in progress', async () => {
    const first = await stackWithFinding();
    const held = aws.controls.hold({ stack: 'App', status: 'UPDATE_IN_PROGRESS' });
    const deploying = aws.change('App', 'Jobs', { DelaySeconds: 1 });
    await held.reached;
    const report = await aws.scan();
    held.release();
    await deploying;
    expect(report).toMatchObject({
      result: 'scan-incomplete',
      findings: [{ verdict: 'unconfirmed', doubt: 'not-checked' }],
    });
    expect(await aws.stored()).toEqual(first.findings);
  });

  it('keeps a missing dependency while the template, or the dependency, cannot be read', async () => {
    await aws.deploy('Secrets', { Token: r.secret({ Name: 'token', SecretString: 'x' }) });
    await aws.deploy('App', { News: r.topic({ DisplayName: '{{resolve:secretsmanager:token}}' }), Jobs: r.queue() });
    await aws.remove('Secrets', 'Token');
    await aws.scan({ stacks: ['App'] });
    await aws.change('App', 'Jobs', { DelaySeconds: 1 });
    for (const [match, gap] of [
      [{ operation: 'GetTemplate' }, 'template-unreadable App/App'],
      [{ service: 'secrets-manager' }, 'dependency-unread App/News'],
    ]) {
      const mend = aws.faults.deny(match);
      expect(gapsOf(await aws.scan({ stacks: ['App'] }))).toEqual([gap]);
      expect(verdictsOf(await aws.stored())).toEqual(['dependency-missing App/News']);
      mend();
    }
  });

  it('does not take a failed listing for an empty account', async () => {
    await stackWithFinding();
    aws.faults.throttle({ operation: 'DescribeStacks' });
    await expect(aws.scan()).rejects.toMatchObject({ name: 'Throttled' });
    expect(verdictsOf(await aws.stored())).toEqual(['confirmed App/News']);
  });

  it('says so when a finding could be neither ticketed nor stored', async () => {
    aws.ports.store.put = () => Promise.reject(new UnwedgeError('StoreFailure', 'The disk is full.'));
    const report = await stackWithFinding();
    expect(verdictsOf(report)).toEqual(['confirmed App/News']);
    expect(gapsOf(report)).toEqual(['not-recorded App/App', 'ticket-not-issued App/App']);
  });
});
