import assert from 'node:assert/strict';
import { type ApiClient, openApi } from '../../adapters/api/client.ts';
import { ApiProblem } from '../../core/hub/api/problem.ts';
import type { Phase } from '../../core/model/phases.ts';
import type { Ticket } from '../../core/model/ticket.ts';
import { deleteResource } from '../../sandbox/services/deletion.ts';
import type { Sandbox } from '../../sandbox/start.ts';
import { synthesizedService } from './assembly.ts';
import { APPROVER, deployHub, TRIAL_CONFIG } from './hub.ts';
import { chapter, fact } from './narrator.ts';
import { ORDERS, ordersTemplate } from './orders-app.ts';
import { scanAndReport } from './report.ts';
import { ordersTeam } from './team.ts';

const QUEUE = 'AWS::SQS::Queue';

interface Stage {
  sandbox: Sandbox;
  api: ApiClient;
  team: ReturnType<typeof ordersTeam>;
}

const short = (digest: string) => `${digest.slice(0, 12)}…`;

async function install(sandbox: Sandbox): Promise<Stage> {
  chapter('Install Unwedge');
  const { physicalIds, url } = await deployHub(sandbox, await synthesizedService(TRIAL_CONFIG));
  fact('deployed', `the synthesized CDK app: ${Object.keys(physicalIds).length} resources`);
  fact('approver', APPROVER);
  return { sandbox, api: await openApi(url, sandbox.connection()), team: ordersTeam(sandbox) };
}

async function deleteQueue(sandbox: Sandbox): Promise<void> {
  const region = sandbox.world.region();
  const queue = region.resources.list(QUEUE).find(({ physicalId }) => physicalId.endsWith('/order-exports'));
  assert(queue);
  deleteResource(region, queue, { unrecorded: true });
  // SQS keeps the name of a deleted queue for a minute, which a repair would have to wait out.
  sandbox.world.clock.advance(60_000);
  await sandbox.settle();
  fact('deleted', queue.physicalId);
}

async function deployAndBreak({ sandbox, api, team }: Stage): Promise<void> {
  chapter(`A team deploys its CDK stack, ${ORDERS}`);
  const { status, resources } = await team.create(ordersTemplate({ exportRetentionDays: 4 }));
  assert.equal(status, 'CREATE_COMPLETE');
  fact(status, resources.map(({ ResourceType }) => ResourceType).join(', '));

  chapter("Someone deletes the queue behind CloudFormation's back");
  await deleteQueue(sandbox);
  assert.deepEqual((await api('listFindings')).items, []);
  fact('findings', 'none yet: no CloudTrail event was sent, and no scan has run');
}

async function failDeploy({ team }: Stage, exportRetentionDays = 7): Promise<void> {
  const { status, failedAt } = await team.update(ordersTemplate({ exportRetentionDays }));
  assert.equal(status, 'UPDATE_ROLLBACK_COMPLETE');
  assert.match(failedAt ?? '', /^Exports/);
  fact('deploy', `${failedAt} UPDATE_FAILED, stack ${status}`);
}

async function onlyTicket({ api }: Stage) {
  const { items } = await api('listTickets', { query: { stack: ORDERS } });
  const [ticket] = items;
  const [item, ...others] = ticket?.items ?? [];
  assert(ticket && item && items.length === 1 && others.length === 0, 'Expected one ticket, for one resource.');
  return { ticket, item };
}

async function detect(stage: Stage): Promise<Ticket> {
  const { sandbox, api } = stage;
  chapter('The next deploy fails');
  const [callsBefore, invocationsBefore] = [sandbox.calls.length, sandbox.runtime.invocations.length];
  await failDeploy(stage);

  chapter("The stack's event triggers a probe");
  const runs = sandbox.runtime.invocations.slice(invocationsBefore);
  assert(runs.some(({ logicalId, outcome }) => logicalId?.includes('Detector') && outcome === 'ok'));
  const probes = sandbox.calls.slice(callsBefore).filter(({ caller }) => caller.arn.includes('/unwedge-scan-'));
  assert(probes.length > 0 && probes.every(({ write }) => !write));
  fact('detector', `${probes.length} calls under the scan role, none of them a write`);
  const [finding] = (await api('listFindings')).items;
  assert.equal(finding?.verdict, 'confirmed');
  fact(finding.verdict, `${finding.logicalId}: ${finding.evidence}`);

  chapter('A ticket appears');
  const { ticket, item } = await onlyTicket(stage);
  fact('digest', short(ticket.digest));
  fact('name', item.consentName);
  fact('what is lost', item.whatIsLost);
  fact('verbs', item.verbs.join(', '));
  fact('recommended', item.recommended);
  return ticket;
}

const consent = ({ api }: Stage, { digest }: Ticket, name: string) =>
  api('consent', { key: digest, body: { remediate: [{ name, verb: 'forget' }], converge: 'deploy' } });

async function refusalOf(attempt: Promise<unknown>, status: number) {
  const outcome = await attempt.catch((error: unknown) => error);
  assert(outcome instanceof ApiProblem, 'The consent was not refused.');
  assert.equal(outcome.problem.status, status);
  return outcome.problem;
}

async function refuseBadConsents(stage: Stage, first: Ticket): Promise<void> {
  chapter('A wrong consent is refused');
  const wrong = await refusalOf(consent(stage, first, 'order-exports'), 422);
  const [verdict] = wrong.verdicts ?? [];
  assert.equal(verdict?.verdict, 'misspelt');
  fact(`HTTP ${wrong.status}`, `"${verdict.name}" is ${verdict.verdict}: names must match the ticket exactly`);

  chapter('The team tries its deploy again, which makes the ticket stale');
  await failDeploy(stage);
  const { ticket, item } = await onlyTicket(stage);
  assert.notEqual(ticket.digest, first.digest);
  fact('new digest', short(ticket.digest));
  const stale = await refusalOf(consent(stage, first, item.consentName), 409);
  fact(`HTTP ${stale.status}`, `consent to ${short(first.digest)}: ${stale.detail}`);
  assert.deepEqual((await stage.api('listOperations')).items, []);
  fact('operations', 'none');
}

/** Waits for the operation that a consent began, which must come to rest in this phase. */
async function runTo(end: Phase, { sandbox, api }: Stage, operationId: string): Promise<void> {
  await sandbox.settle();
  const execution = sandbox.runtime.executions.find(({ name }) => name.startsWith(operationId));
  assert.equal(execution?.status, 'SUCCEEDED');
  const { phase, history } = await api('getOperation', { key: operationId });
  assert.equal(phase, end);
  fact(execution.status, history.map((entry) => entry.phase).join(' → '));
}

async function approve(stage: Stage): Promise<void> {
  const { api, team } = stage;
  chapter('One approval of the digest, posted over HTTP, brings the queue back and checks it');
  const { ticket, item } = await onlyTicket(stage);
  const accepted = await api('consent', { key: ticket.digest, body: { approve: true } });
  assert('phase' in accepted);
  fact('approved', `${short(ticket.digest)}: ${item.recommended} ${item.logicalId}`);
  await runTo('completed', stage, accepted.id);
  assert.deepEqual((await api('listFindings')).items, []);
  const { status } = await team.update(ordersTemplate({ exportRetentionDays: 7 }));
  assert.equal(status, 'UPDATE_COMPLETE');
  fact('deploy', `the one that had failed now ends in ${status}`);
}

async function forget(stage: Stage): Promise<string> {
  const { sandbox, team } = stage;
  chapter('Later the queue is deleted on purpose. To forget it, a consent must name it');
  await deleteQueue(sandbox);
  await failDeploy(stage, 14);
  const { ticket, item } = await onlyTicket(stage);
  const accepted = await consent(stage, ticket, item.consentName);
  assert('phase' in accepted);
  fact('accepted', `forget ${item.logicalId}, as operation ${accepted.id}`);
  await runTo('flip-applied', stage, accepted.id);
  const policy = await team.deletionPolicyOf(item.logicalId);
  assert.equal(policy, 'Retain');
  fact('template', `${item.logicalId} now has DeletionPolicy: ${policy}, so removing it can delete nothing`);
  return accepted.id;
}

async function converge({ api, team }: Stage, operationId: string): Promise<void> {
  chapter('The team drops the queue from its code. That deploy succeeds, and closes the operation');
  const { status, resources } = await team.update(ordersTemplate({}));
  assert.equal(status, 'UPDATE_COMPLETE');
  fact('deploy', `stack ${status}, with ${resources.length} resources`);
  const { phase } = await api('getOperation', { key: operationId });
  assert.equal(phase, 'completed');
  fact('operation', phase);
  const [findings, tickets] = await Promise.all([api('listFindings'), api('listTickets')]);
  assert.deepEqual([findings.items, tickets.items], [[], []]);
  fact('left open', 'no findings, no tickets');
}

/** Each line is printed only once what it says has been seen. Anything else throws. */
export async function tellStory(sandbox: Sandbox): Promise<void> {
  const stage = await install(sandbox);
  await deployAndBreak(stage);
  await refuseBadConsents(stage, await detect(stage));
  await approve(stage);
  await converge(stage, await forget(stage));
  await scanAndReport(sandbox, stage.api);
}
