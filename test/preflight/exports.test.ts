import { beforeEach, expect, it } from 'vitest';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';
import { check, exporting } from './bench.ts';

const aws = useAccount();
const [Keep, Jobs] = [r.topic(), r.queue({ QueueName: 'jobs' })];
const arn = exporting(r.arnOf('Jobs'));
const importing = { Note: r.parameter({ Value: { 'Fn::ImportValue': 'jobs' } }) };
const BLOCKED = ['export-in-use App/jobs'];

beforeEach(async () => {
  await aws.deploy('App', { Keep, Jobs }, { sections: arn });
  await aws.deploy('Billing', importing);
});

it.each([
  ['a removed export', { Keep }, {}, BLOCKED],
  ['a renamed export', { Jobs }, exporting(r.arnOf('Jobs'), 'work'), BLOCKED],
  ['another value', { Jobs }, exporting({ Ref: 'Jobs' }), BLOCKED],
  ['a replaced resource', { Jobs: r.queue({ QueueName: 'work' }) }, arn, BLOCKED],
  ['a new resource', { Work: r.queue() }, exporting(r.arnOf('Work')), BLOCKED],
  ['an update in place', { Jobs: r.queue({ QueueName: 'jobs', DelaySeconds: 5 }) }, arn, []],
  ['another key for the output', { Jobs }, { Outputs: { Work: arn.Outputs.Jobs } }, []],
  ['the same value as text', { Keep }, exporting('arn:aws:sqs:us-east-1:111111111111:jobs'), []],
])('agrees with the deploy on %s', async (_, Resources, sections, blocks) => {
  expect(await check(aws, { App: { Resources, ...sections } })).toMatchObject({ blocks, warns: [] });
  const { status } = await aws.deploy('App', Resources, { sections });
  expect(status).toBe(blocks.length ? 'UPDATE_ROLLBACK_COMPLETE' : 'UPDATE_COMPLETE');
});

it('names the importer, and its way out works', async () => {
  const App = { Resources: { Keep } };
  expect((await check(aws, { App })).said).toMatch(/in use by Billing[\s\S]*Deploy Billing without the import/);
  await aws.deploy('Billing', { Note: r.parameter() });
  expect(await check(aws, { App })).toMatchObject({ result: 'deploy-allowed', warns: [] });
  expect((await aws.deploy('App', App.Resources)).status).toBe('UPDATE_COMPLETE');
});

it('gives the order where the same deploy drops the import', async () => {
  const App = { Resources: { Keep } };
  expect((await check(aws, { App, Billing: { Resources: importing } })).blocks).toEqual(BLOCKED);
  expect(await check(aws, { App, Billing: { Resources: { Keep } } })).toMatchObject({
    blocks: [],
    warns: ['deploy-order App/jobs'],
  });
});

it('only warns where the name of the export is not known', async () => {
  const App = {
    Parameters: { Name: { Type: 'String' } },
    Resources: { Jobs },
    ...exporting(r.arnOf('Jobs'), { Ref: 'Name' }),
  };
  expect(await check(aws, { App })).toMatchObject({ blocks: [], warns: BLOCKED });
});

it('does not allow the deploy if the importers cannot be listed', async () => {
  aws.faults.deny({ operation: 'ListImports' });
  expect((await check(aws, { App: { Resources: { Keep } } })).result).toBe('deploy-unchecked');
});

it.each(['Billing', 'Fresh'])('blocks %s from exporting a name that another stack exports', async (name) => {
  const sections = exporting('mine');
  const report = await check(aws, { [name]: { Resources: { Keep }, ...sections } });
  expect(report).toMatchObject({ blocks: [`name-taken ${name}/jobs`], blockers: [{ otherStacks: ['App'] }] });
  expect((await aws.deploy(name, { Keep }, { sections })).status).toContain('ROLLBACK_COMPLETE');
  const renamed = { Resources: { Keep }, ...exporting('mine', 'free') };
  expect(await check(aws, { Other: renamed })).toMatchObject({ blocks: [], warns: [] });
});

it('gives the order where an export moves to another stack of the deploy', async () => {
  await aws.deploy('Billing', { Keep });
  const templates = { App: { Resources: { Keep, Jobs } }, Billing: { Resources: { Keep }, ...exporting('mine') } };
  expect(await check(aws, templates)).toMatchObject({ blocks: [], warns: ['deploy-order Billing/jobs'] });
});
