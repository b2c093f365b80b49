import { beforeEach, expect, it } from 'vitest';
import { besideUnseenStacks } from '../../core/preview/preflight/missing-exports.ts';
import { useAccount } from '../detect/account.ts';
import * as r from '../detect/resources.ts';
import { child } from '../support/siblings.ts';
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

const reading = (name, more = {}) => ({ Note: { ...r.parameter({ Value: { 'Fn::ImportValue': name } }), ...more } });

it('blocks the removal of a nested stack whose export is imported, at any depth', async () => {
  const inner = child(aws.sandbox, 'inner', { Resources: { Keep }, ...exporting('x', 'deep') });
  const Shared = child(aws.sandbox, 'shared', { Resources: { Inner: inner } });
  await aws.deploy('Root', { Keep, Shared });
  const Root = { Resources: { Keep } };
  expect(await check(aws, { Root })).toMatchObject({ blocks: [], warns: [] });
  await aws.deploy('Reader', reading('deep'));
  expect(await check(aws, { Root })).toMatchObject({
    blocks: ['export-in-use Root~Shared~Inner/deep'],
    said: expect.stringContaining('in use by Reader'),
  });
  expect(await check(aws, { Root, Reader: Root })).toMatchObject({
    blocks: [],
    warns: ['deploy-order Root~Shared~Inner/deep'],
  });
  await aws.deploy('Root', { Keep, Shared: { ...Shared, DeletionPolicy: 'Retain' } });
  expect((await check(aws, { Root })).blocks).toEqual([]);
});

it('allows the removal of a nested stack together with its importer', async () => {
  const Shared = child(aws.sandbox, 'shared', { Resources: { Keep }, ...exporting('x', 'deep') });
  const User = { ...child(aws.sandbox, 'user', { Resources: reading('deep') }), DependsOn: 'Shared' };
  expect((await aws.deploy('Root', { Keep, Shared, User })).status).toBe('CREATE_COMPLETE');
  expect(await check(aws, { Root: { Resources: { Keep } } })).toMatchObject({ blocks: [], warns: [] });
});

it.each(['Billing', 'Fresh'])('blocks %s from importing an export that does not exist', async (name) => {
  const report = await check(aws, { [name]: { Resources: reading('nowhere') } });
  expect(report.blocks).toEqual([`export-missing ${name}/nowhere`]);
  expect(besideUnseenStacks(report)).toMatchObject({
    result: 'deploy-allowed',
    warnings: [{ reason: 'export-missing' }],
  });
  const outcome = await aws.deploy(name, reading('nowhere')).then(({ status }) => status, String);
  expect(outcome).toMatch(/ROLLBACK_COMPLETE|No export named/);
});

const Parameters = { Unknown: { Type: 'String' } };
const under = (left) => ({
  Parameters,
  Conditions: { On: { 'Fn::Equals': [left, 'yes'] } },
  Resources: { Keep, ...reading('later', { Condition: 'On' }) },
});
const Fresh = { Resources: reading('later') };
const MAY_COME = ['export-missing Fresh/later'];
const unseen = { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: 'unseen.json' } };

it.each([
  ['a false condition', { Fresh: under('no') }, []],
  ['an unknown condition', { Fresh: under({ Ref: 'Unknown' }) }, []],
  ['an unknown name', { Fresh: { Parameters, Resources: reading({ Ref: 'Unknown' }) } }, []],
  ['an exporter in the same run', { Fresh, Base: { Resources: { Keep }, ...exporting('x', 'later') } }, []],
  [
    'an export of unknown name',
    { Fresh, Base: { Parameters, Resources: { Keep }, ...exporting('x', { Ref: 'Unknown' }) } },
    MAY_COME,
  ],
  ['a nested stack whose template is not given', { Fresh, Base: { Resources: { Child: unseen } } }, MAY_COME],
])('does not block a missing export, given %s', async (_, templates, warns) => {
  expect(await check(aws, templates)).toMatchObject({ blocks: [], warns });
});
