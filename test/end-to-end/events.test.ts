import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { App, Stack } from 'aws-cdk-lib';
import { transformSync } from 'esbuild';
import { split } from 'shlex';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { matchesPattern } from '../../sandbox/runtime/event-pattern.ts';
import { valueAt } from '../../sandbox/runtime/json-path.ts';
import { startSandbox } from '../../sandbox/start.ts';
import { SMALL_STACK, ticketFor } from '../service/user-stacks.ts';
import { runCli, scratchFolder } from '../support/product.ts';
import { deployService, MEMBER_ACCOUNT } from '../support/service.ts';
import { deleteOutOfBand, deploy } from '../support/stacks.ts';

let sandbox;
let service;

beforeAll(async () => {
  sandbox = await startSandbox();
  service = await deployService(sandbox);
});
afterAll(() => sandbox.close());

const told = (name, kind) => service.changes().filter(({ stackName, type }) => stackName === name && type === kind);
const cli = (...args) => runCli(sandbox, args, { env: { UNWEDGE_API: service.url } });

async function loseTopic(name) {
  await deploy(sandbox, name, SMALL_STACK);
  await sandbox.settle();
  await deleteOutOfBand(sandbox, name, 'Alerts');
  await sandbox.settle();
  return (await service.list(`/tickets?stack=${name}`))[0];
}

it('tell how bad it is and what the plan is, with a cure that repairs the stack when it is run', async () => {
  const { items } = await loseTopic('Mail');
  const [{ cure }] = await service.list('/findings?stack=Mail');
  const found = { severity: 'error', cure: expect.stringContaining('unwedge repair') };
  expect(told('Mail', 'Findings Changed')).toMatchObject([{ ...found, findings: [{ severity: 'error', cure }] }]);
  const [offer] = told('Mail', 'Ticket Changed');
  const planned = { logicalId: 'Alerts', verb: 'recreate', steps: items[0].steps.recreate };
  expect(offer).toMatchObject({ severity: 'error', plan: { total: 1, items: [planned] } });

  expect((await cli(...split(offer.cure.replace(/.*run: unwedge/, '')))).code).toBe(0);
  await sandbox.settle();
  const last = ['Findings', 'Ticket', 'Operation'].map((kind) => told('Mail', `${kind} Changed`).at(-1));
  expect(last).toMatchObject([{ total: 0 }, { state: 'withdrawn' }, { phase: 'completed' }]);
  expect(last.map(({ severity, cure }) => [severity, cure])).toEqual(Array(3).fill(['info', undefined]));
});

it("give a stopped repair's cure, and the consent's remarks, which the CLI shows too", async () => {
  const ticket = await loseTopic('Halted');
  const release = sandbox.runtime.hold();
  const { body } = await service.consent(ticket, 'recreate', { reason: 'INC-7', onBehalfOf: 'ana\u001b[2J' });
  await service.request('PUT', '/kill-switch', { engaged: true });
  release();
  await sandbox.settle();
  await service.request('PUT', '/kill-switch', { engaged: false });
  const { deferral } = (await service.request('GET', `/operations/${body.id}`)).body;
  expect(told('Halted', 'Operation Changed').at(-1)).toMatchObject({
    phase: 'stopped',
    severity: 'error',
    reason: 'repairs-stopped',
    cure: deferral.cure.join('\n'),
    consent: { reason: 'INC-7', claimedOnBehalfOf: 'ana\u001b[2J' },
  });
  expect((await cli('operations', body.id)).stdout).toContain(
    'On behalf of (claimed, not verified): ana\\u001b[2J\n  Reason given: INC-7',
  );
});

it('warn of a place that was not scanned, with its cure', async () => {
  await service.scan({ account: MEMBER_ACCOUNT });
  const change = service.changes().find(({ gap }) => gap?.cause === 'not-enrolled');
  expect(change).toMatchObject({ severity: 'warning', cure: change.gap.cure });
});

/** The resources of a stack whose constructor holds the manual's recipe. */
function recipeResources() {
  const [, source] = /### Send events to a webhook.*?```ts\n(.*?)```/s.exec(readFileSync('docs/api.md', 'utf8'));
  const { code } = transformSync(source.replaceAll(/\bthis\b/g, 'stack'), { loader: 'ts', format: 'cjs' });
  const app = new App({ outdir: scratchFolder(), analyticsReporting: false, builtinCloudFormationValidation: false });
  new Function('require', 'stack', code)(createRequire(import.meta.url), new Stack(app, 'Alerts'));
  return app.synth().getStackByName('Alerts').template.Resources;
}

it("reach a webhook by the manual's recipe if they are urgent", async () => {
  const resources = recipeResources();
  const { Properties: rule } = Object.values(resources).find(({ Type }) => Type === 'AWS::Events::Rule');
  const [target] = rule.Targets;
  expect(resources[target.Arn['Fn::GetAtt'][0]].Type).toBe('AWS::Events::ApiDestination');

  await service.consent(await ticketFor(sandbox, service, 'Paged'), 'abort');
  await sandbox.settle();
  const onBus = sandbox.runtime.busEvents
    .filter(({ bus, event }) => bus.endsWith(`/${rule.EventBusName}`) && event.detail.stackName === 'Paged')
    .map(({ event }) => event);
  expect(onBus).toHaveLength(3);
  const posted = onBus
    .filter((event) => matchesPattern(rule.EventPattern, event))
    .map((event) => valueAt(target.InputPath, event));
  expect(posted).toMatchObject([
    { type: 'Findings Changed', severity: 'critical' },
    { type: 'Ticket Changed', severity: 'critical', state: 'open' },
  ]);
});
