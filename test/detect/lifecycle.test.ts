import { describe, expect, it } from 'vitest';
import { scanReportSchema } from '../../core/scan/report.ts';
import { scan } from '../../core/scan/scan.ts';
import { deploy } from '../support/stacks.ts';
import { gapsOf, useAccount, verdictsOf } from './account.ts';
import * as r from './resources.ts';

const aws = useAccount();
const changedOf = ({ stacks }) => stacks.map(({ changed }) => changed);

async function stackWithHiddenTopic(name = 'App') {
  const { ids, stackId } = await aws.deploy(name, { News: r.topic(), Jobs: r.queue() });
  return { ids, stackId, putBack: aws.hide('AWS::SNS::Topic', ids.News) };
}

describe('the life of a finding', () => {
  it('is stored once, stays while it is true, and is reported as recovered once', async () => {
    const { ids } = await aws.deploy('App', { News: r.topic(), Jobs: r.queue() });
    const putBack = aws.hide('AWS::SQS::Queue', ids.Jobs);
    const first = await aws.scan();
    expect(scanReportSchema.parse(first)).toEqual(first);
    const second = await aws.scan();
    expect([changedOf(first), changedOf(second)]).toEqual([[true], [false]]);
    expect([second.findings, second.tickets]).toEqual([first.findings, first.tickets]);
    expect(await aws.stored()).toEqual(first.findings);

    putBack();
    const third = await aws.scan();
    expect(third).toMatchObject({ result: 'no-drift-detected', findings: [{ verdict: 'recovered' }] });
    expect([await aws.stored(), await aws.tickets(), (await aws.scan()).findings]).toEqual([[], [], []]);
  });

  it('stays, as replaced, when what returns has nothing to show that it is the same', async () => {
    const { putBack } = await stackWithHiddenTopic();
    await aws.scan();
    putBack();
    expect([await aws.scan(), await aws.stored()].map(verdictsOf)).toEqual(Array(2).fill(['replaced App/News']));
  });

  it('ends its incident on a return, although a probe was denied in between', async () => {
    const { ids } = await aws.deploy('App', { Jobs: r.queue() });
    const putBack = aws.hide('AWS::SQS::Queue', ids.Jobs);
    const [{ digest }] = (await aws.scan()).tickets;
    const allow = aws.faults.deny({ service: 'sqs' });
    await aws.scan();
    allow();
    putBack();
    await aws.scan();
    aws.hide('AWS::SQS::Queue', ids.Jobs);
    expect((await aws.scan()).tickets[0].digest).not.toBe(digest);
  });

  it('closes when the resource leaves the stack', async () => {
    await stackWithHiddenTopic();
    await aws.scan();
    await aws.deploy('App', { Jobs: r.queue() });
    expect(await aws.scan()).toMatchObject({ findings: [], stacks: [{ changed: true }] });
    expect([await aws.stored(), await aws.tickets()]).toEqual([[], []]);
  });

  it('gives way to one stack-missing finding when its stack is deleted', async () => {
    await stackWithHiddenTopic();
    await aws.deploy('Clean', { Jobs: r.queue() });
    await aws.scan();
    await aws.deleteStack('App');
    await aws.deleteStack('Clean');
    expect(verdictsOf(await aws.scan())).toEqual(['stack-missing App/App']);
    expect([verdictsOf(await aws.stored()), await aws.tickets()]).toEqual([['stack-missing App/App'], []]);
    expect((await aws.scan()).result).toBe('no-drift-detected');
    aws.ports.clock.skip(8 * 24 * 3600_000);
    expect(await aws.stored()).toEqual([]);
  });

  it('takes logical ids such as constructor for data', async () => {
    await aws.deploy('toString', { constructor: r.topic(), valueOf: r.queue() });
    await aws.remove('toString', 'constructor');
    expect(verdictsOf(await aws.scan())).toEqual(['confirmed toString/constructor']);
  });

  it('reads a template that was saved with a byte order mark and CRLF', async () => {
    await deploy(aws.sandbox, 'App', '\uFEFFResources:\r\n  News:\r\n    Type: AWS::SNS::Topic\r\n');
    await aws.remove('App', 'News');
    expect(await aws.scan()).toMatchObject({ findings: [{ verdict: 'confirmed' }], notChecked: [] });
  });

  it('lets a further step add a finding, which a scan without that step neither reports nor closes', async () => {
    await stackWithHiddenTopic();
    async function step({ findings, open, gaps }, { deployed }) {
      const { logicalId, physicalId } = (await deployed()).resources.find(({ type }) => type === 'AWS::SQS::Queue');
      const modified = { ...findings[0], logicalId, physicalId, verdict: 'modified', differences: [] };
      return { findings: [...findings, modified], open: [...open, modified], gaps };
    }
    const both = ['confirmed App/News', 'modified App/Jobs'];
    expect(verdictsOf(await aws.scan({ steps: [step] }))).toEqual(both);
    expect(verdictsOf(await aws.scan())).toEqual(['confirmed App/News']);
    expect(verdictsOf(await aws.stored())).toEqual(both);
  });

  it('gives verdicts without a ticket or a CloudTrail search when asked to', async () => {
    await stackWithHiddenTopic();
    expect(await aws.scan({ tickets: false })).toMatchObject({ findings: [{ verdict: 'confirmed' }], tickets: [] });
    expect(aws.sandbox.calls.map(({ operation }) => operation)).not.toContain('LookupEvents');
    expect(await aws.scan()).toMatchObject({ tickets: [{}], stacks: [{ changed: true }] });
  });
});

describe('Cloud Control', () => {
  const witnessCalls = (calls) => calls.filter(({ operation }) => operation === 'DetectStackResourceDrift');

  it("confirms a first not-found with CloudFormation's own check, of that resource alone", async () => {
    await aws.deploy('Healthy', { Reports: r.workGroup({ Name: 'healthy' }) });
    expect(witnessCalls(await aws.callsOf(() => aws.scan()))).toEqual([]);
    await aws.deploy('App', { Reports: r.workGroup({ Name: 'gone' }) });
    await aws.remove('App', 'Reports');
    expect((await aws.scan()).findings).toMatchObject([
      { stackName: 'App', verdict: 'confirmed', evidence: expect.stringContaining('said DELETED') },
    ]);
  });

  it.each(['in-sync', 'unknown', 'failed'])('does not confirm when that check is %s', async (outcome) => {
    await aws.deploy('App', { Reports: r.workGroup({ Name: 'gone' }) });
    await aws.remove('App', 'Reports');
    aws.controls.misreportDrift({ logicalId: 'Reports', outcome });
    expect((await aws.scan()).findings).toMatchObject([{ verdict: 'unconfirmed', doubt: 'never-read' }]);
  });

  it('without that check, confirms only an identifier that it has read before, across deploys too', async () => {
    aws.controls.typesWithoutDrift.add('AWS::Athena::WorkGroup');
    await aws.deploy('Known', { Reports: r.workGroup({ Name: 'known' }), Jobs: r.queue() });
    await aws.scan();
    await aws.change('Known', 'Jobs', { DelaySeconds: 1 });
    await aws.deploy('Unknown', { Reports: r.workGroup({ Name: 'unknown' }) });
    await aws.remove('Known', 'Reports');
    await aws.remove('Unknown', 'Reports');
    expect((await aws.scan()).findings).toMatchObject([
      { stackName: 'Known', verdict: 'confirmed', genericIdentifier: 'known' },
      { stackName: 'Unknown', verdict: 'unconfirmed', doubt: 'never-read' },
    ]);
  });
});

describe('races', () => {
  const onTopicRead = (action) => aws.faults.before({ operation: 'GetTopicAttributes', times: 1 }, action);

  it('does not confirm a resource that a deploy replaced during the scan', async () => {
    await aws.deploy('App', { News: r.topic({ TopicName: 'old' }) });
    onTopicRead(() => aws.change('App', 'News', { TopicName: 'new' }));
    expect(await aws.scan()).toMatchObject({ findings: [], stacks: [{ status: 'UPDATE_COMPLETE', checked: 1 }] });
  });

  it('does not confirm what a deploy under way is deleting', async () => {
    await aws.deploy('App', { News: r.topic(), Jobs: r.queue() });
    const cleanup = aws.controls.hold({ stack: 'App', logicalId: 'News', status: 'DELETE_COMPLETE' });
    let deploying;
    onTopicRead(() => {
      deploying = aws.deploy('App', { Jobs: r.queue() });
      return cleanup.reached;
    });
    const report = await aws.scan();
    cleanup.release();
    await deploying;
    expect([report.findings, gapsOf(report)]).toEqual([[], ['stack-in-progress App/App']]);
  });

  it('does not confirm on one stray not-found', async () => {
    const { putBack } = await stackWithHiddenTopic();
    aws.faults.after({ operation: 'GetTopicAttributes', times: 1 }, putBack);
    expect((await aws.scan()).result).toBe('no-drift-detected');
  });

  it('takes back a late write when a newer scan, which had nothing to write, saw the resource return', async () => {
    const { ids } = await aws.deploy('App', { Jobs: r.queue() });
    const reappear = aws.hide('AWS::SQS::Queue', ids.Jobs);
    let newer;
    async function put(partition, ...rest) {
      if (partition === 'findings' && !newer) {
        reappear();
        aws.ports.clock.skip(60_000);
        newer = await aws.scan();
      }
      return aws.ports.store.put(partition, ...rest);
    }
    await scan({}, { ...aws.ports, store: { ...aws.ports.store, put } });
    expect([newer.findings, await aws.stored(), await aws.tickets()]).toEqual([[], [], []]);
  });

  it('keeps the newer observation when an older scan writes last', async () => {
    const { ids, putBack } = await stackWithHiddenTopic();
    let newer;
    async function put(partition, ...rest) {
      if (partition === 'findings' && !newer) {
        putBack();
        await aws.remove('App', 'Jobs');
        newer = await aws.scan();
      }
      return aws.ports.store.put(partition, ...rest);
    }
    const older = await scan({}, { ...aws.ports, store: { ...aws.ports.store, put } });
    expect([verdictsOf(older), verdictsOf(await aws.stored())]).toEqual([
      ['confirmed App/Jobs'],
      ['confirmed App/Jobs'],
    ]);
    expect([changedOf(newer), changedOf(older)]).toEqual([[true], [false]]);
    expect(await aws.tickets()).toMatchObject([{ items: [{ physicalId: ids.Jobs }] }]);
  });

  it('lets one alone of many simultaneous scans announce a finding', async () => {
    const { stackId } = await stackWithHiddenTopic();
    const reports = await Promise.all(Array.from({ length: 8 }, () => aws.scan({ stacks: [stackId] })));
    expect(reports.flatMap(changedOf).filter(Boolean)).toHaveLength(1);
    expect(new Set(reports.map(({ tickets }) => tickets[0].digest)).size).toBe(1);
  });
});

describe('damaged records', () => {
  it('names them, and rebuilds them from the scan', async () => {
    const { stackId } = await stackWithHiddenTopic();
    const partitions = ['findings', 'inventory/111111111111/us-east-1'];
    for (const partition of partitions) await aws.ports.store.put(partition, stackId, '{"format":1,"val');
    const report = await aws.scan();
    expect(report.damagedRecords.map(({ partition }) => partition).sort()).toEqual(partitions);
    expect(verdictsOf(await aws.stored())).toEqual(['confirmed App/News']);
    expect((await aws.scan()).damagedRecords).toEqual([]);
  });

  it("leaves a newer Unwedge's record alone", async () => {
    const { stackId } = await aws.deploy('App', { Jobs: r.queue() });
    await aws.ports.store.put('findings', stackId, '{"format":99}');
    expect(await aws.scan()).toMatchObject({
      result: 'scan-incomplete',
      damagedRecords: [{ problem: 'newer-format' }],
    });
    expect((await aws.ports.store.get('findings', stackId)).body).toBe('{"format":99}');
  });
});
