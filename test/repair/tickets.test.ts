import { expect, it } from 'vitest';
import { listTickets, readTicket } from '../../core/records/tickets.ts';
import { statusDeferral } from '../../core/stacks/status.ts';
import { reasonsOf, useRepairBench } from '../support/repair/bench.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import { STACK, scenarioNamed, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, steer, uploadTemplate } from '../support/stacks.ts';

const bench = useRepairBench();

it('offers the safest verbs first, with one digest on any machine, and writes nothing on a rescan', async () => {
  const { sandbox, driver, ports } = await bench.wedge(scenarioNamed('mixed verbs'));
  const [ticket] = (await driver.scan(STACK)).tickets;
  expect(Object.fromEntries(ticket.items.map(({ logicalId, verbs }) => [logicalId, verbs]))).toEqual({
    Secret: ['abort', 'restore', 'forget', 'leave'],
    Key: ['abort', 'recreate', 'forget', 'leave'],
    Queue: ['abort', 'recreate', 'forget', 'leave'],
    Table: ['abort', 'recreate', 'forget', 'leave'],
  });
  for (const { verbs, steps } of ticket.items) expect(Object.keys(steps)).toEqual(verbs);
  const elsewhere = await inProcessDriver(sandbox);
  elsewhere.ports.clock.skip(3600_000);
  expect((await elsewhere.scan(STACK)).tickets[0].digest).toBe(ticket.digest);

  const { put } = ports.store;
  const written = [];
  ports.store.put = (partition, ...rest) => written.push(partition) && put(partition, ...rest);
  expect((await driver.scan(STACK)).tickets).toEqual([ticket]);
  expect(written).toEqual([]);

  await deleteOutOfBand(sandbox, STACK, 'Bystander');
  const [next] = (await driver.scan(STACK)).tickets;
  expect((await readTicket(ticket.digest, ports)).state).toBe('superseded');
  expect((await listTickets({}, ports)).items).toMatchObject([{ digest: next.digest, state: 'open' }]);
  ports.clock.skip(73 * 3600_000);
  await driver.scan(STACK);
  expect((await readTicket(next.digest, ports)).state).toBe('open');
});

it('asks for stack/logicalId where two resources have one name', async () => {
  const template = t.templateOf({
    Queue: t.queue({ QueueName: 'q' }),
    Role: t.role({ RoleName: 'app' }),
    Table: t.table({ TableName: 'app' }),
  });
  const { driver } = await bench.wedge({ template, deleted: ['Role', 'Table'] });
  const forgetting = (...names) => driver.repair(STACK, { remediate: names.map((name) => ({ name, verb: 'forget' })) });
  expect((await forgetting('app')).consents.map(({ verdict }) => verdict)).toEqual(['ambiguous', 'missing', 'missing']);
  expect((await forgetting('App/Role', 'App/Table')).result).toBe('drift-repair-applied');
});

it('edits no nested template, but recreates by name there', async () => {
  const TemplateURL = uploadTemplate(bench.sandbox, t.templateOf({ Topic: t.topic() }));
  const { sandbox, driver, ids } = await bench.wedge({
    template: { Resources: { Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL } } } },
  });
  const name = await deleteOutOfBand(sandbox, ids.Child, 'Topic');
  expect(reasonsOf(await driver.repair(STACK, { remediate: [{ name, verb: 'forget' }] }))).toEqual(['nested-stack']);
  expect((await driver.repair(STACK, { remediate: [{ name, verb: 'recreate' }] })).result).toBe('drift-repair-applied');
  expect(writesOf(sandbox)).toEqual({ CreateTopic: 1 });
});

it('edits a SAM template for what is written in it, and not for what it generates', async () => {
  const Properties = { Runtime: 'nodejs22.x', Handler: 'index.handler', InlineCode: 'exports.handler = () => 1;' };
  const template = t.templateOf(
    { Api: { Type: 'AWS::Serverless::Function', Properties }, Queue: t.queue() },
    { Transform: 'AWS::Serverless-2016-10-31' },
  );
  const { driver, repair } = await bench.wedge({ template, deleted: ['Api', 'Queue'], converge: 'now' });
  expect(reasonsOf(await repair({ Api: 'forget', Queue: 'forget' }))).toEqual(['generated-resource']);
  expect((await driver.preflight(STACK, t.released(template, ['Api', 'Queue']))).result).toBe('deploy-allowed');
  expect((await repair({ Api: 'recreate', Queue: 'forget' })).result).toBe('drift-repair-applied');
});

it.each(['unwedge:component', 'aws:servicecatalog:provisionedProductArn'])('edits no stack tagged %s', async (tag) => {
  const { repair } = await bench.wedge({
    template: t.templateOf({ Key: t.key() }),
    deleted: ['Key'],
    options: { tags: { [tag]: 'x' } },
  });
  const report = await repair({ Key: 'forget' });
  expect([report.result, reasonsOf(report)]).toEqual(['drift-repair-deferred', ['owned-stack', 'owned-stack']]);
});

it('offers a rollback for a stack that is wedged with nothing deleted', async () => {
  const template = t.templateOf({});
  const { sandbox, driver } = await bench.wedge({ template });
  expect((await driver.repair(STACK)).result).toBe('no-confirmed-deletions');
  steer(sandbox).fail({ logicalId: 'Bystander', action: 'update', reason: 'No.' });
  await deploy(sandbox, STACK, t.released(template), { disableRollback: true });
  expect(await driver.repair(STACK)).toMatchObject({
    result: 'destruction-consent-required',
    tickets: [{ items: [{ consentName: STACK, recommended: 'roll-back' }] }],
    deferrals: [],
  });
});

it('has a command for every status that takes no update', async () => {
  const { StackStatus } = await import('@aws-sdk/client-cloudformation');
  const stackId = 'arn:aws:cloudformation:eu-west-1:111111111111:stack/App/1';
  const without = Object.values(StackStatus).filter(
    (status) => !statusDeferral(stackId, status)?.cure.some((step) => step.startsWith('$ aws')),
  );
  expect(without.sort()).toEqual([
    'CREATE_COMPLETE',
    'IMPORT_COMPLETE',
    'IMPORT_ROLLBACK_COMPLETE',
    'UPDATE_COMPLETE',
    'UPDATE_ROLLBACK_COMPLETE',
  ]);
  expect(statusDeferral(stackId, 'DELETE_FAILED', ['Db']).cure).toContain(
    `$ aws cloudformation delete-stack --stack-name ${stackId} --retain-resources Db --region eu-west-1`,
  );
});
