import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { signIn } from '../../../adapters/aws/identity.ts';
import { createLimiter } from '../../../adapters/aws/limiter.ts';
import { openRepairCloud } from '../../../adapters/aws/repair-cloud.ts';
import { fileForensics } from '../../../adapters/store/file-forensics.ts';
import { fileStore } from '../../../adapters/store/file-store.ts';
import { repairStacks } from '../../../core/repair/repair-stacks.ts';
import { scan } from '../../../core/scan/scan.ts';
import { parseTemplate } from '../../../core/template/parse.ts';
import { NESTED_STACK } from '../../../sandbox/cloudformation/model.ts';
import { type Sandbox, startSandbox } from '../../../sandbox/start.ts';
import { deleteOutOfBand, deploy, putParameter, uploadTemplate } from '../../../test/support/stacks.ts';
import { damageLeft, failureOfNextDeploy, harmSince, snapshotOf } from './judge.ts';

const STACK = 'App';
const CHILD = 'Child';

export type Verdict = { cured: true } | { cured: false; why: string };

/** Only what the template leaves to whoever deploys it. Old CDK versions pass each asset's key as `prefix||name`. */
function parametersOf(sandbox: Sandbox, text: string): Record<string, string> {
  const declared = Object.entries(parseTemplate(text).Parameters);
  for (const [, { Type, Default }] of declared) {
    if (String(Type).startsWith('AWS::SSM::Parameter::Value') && Default) putParameter(sandbox, String(Default), '30');
  }
  const open = declared.filter(([, { Default }]) => Default === undefined);
  return Object.fromEntries(
    open.map(([key]) => [key, /VersionKey/.test(key) ? `assets/||${key}.zip` : 'old-cdk-assets']),
  );
}

/** The buckets that `cdk bootstrap` and the deploy's own uploads leave in a real account. */
function publishAssets(sandbox: Sandbox): void {
  const { resources, account, name } = sandbox.world.region();
  const bucket = (BucketName: string) => {
    const draft = { type: 'AWS::S3::Bucket', physicalId: BucketName, properties: { BucketName } };
    const { data } = resources.get(draft.type, BucketName) ?? resources.add(draft);
    data.objects ??= new Map();
    return data.objects;
  };
  bucket(`cdk-hnb659fds-assets-${account}-${name}`);
  for (const { properties } of resources.all()) {
    const { S3Bucket, S3Key } = properties.Code ?? properties.Content ?? {};
    if (S3Bucket) bucket(S3Bucket).set(S3Key, { body: Buffer.from('zip') });
  }
}

/** Time that the product sleeps through passes at once. */
function hurriedClock(sandbox: Sandbox) {
  let ahead = 0;
  return {
    now: () => Date.now() + ahead,
    async sleep(milliseconds: number) {
      const until = Date.now() + ahead + milliseconds;
      await Promise.all([sandbox.settle(), setImmediate()]);
      ahead = Math.max(ahead, until - Date.now());
    },
  };
}

/** One simulated account, emptied for each trial. */
export async function openTrials() {
  const sandbox = await startSandbox({ pageSizes: 'aws', clockBehindMs: 3 * 3600_000 });

  /** Gives the healthy stack's resources by logical id. Throws if the template does not deploy. */
  async function deployAnew(text: string, isNested: boolean) {
    sandbox.reset();
    const parameters = parametersOf(sandbox, text);
    const Properties = { TemplateURL: isNested && uploadTemplate(sandbox, text), Parameters: parameters };
    const { status, failures } = isNested
      ? await deploy(sandbox, STACK, { Resources: { [CHILD]: { Type: NESTED_STACK, Properties } } })
      : await deploy(sandbox, STACK, text, { parameters });
    if (status !== 'CREATE_COMPLETE') throw new Error(failures[0]);
    publishAssets(sandbox);
    return snapshotOf(sandbox, STACK);
  }

  /** Deploys, deletes one resource, approves the recommended plan once, and judges what is left. */
  async function run(text: string, logicalId: string, isNested: boolean, home: string): Promise<Verdict> {
    const healthy = await deployAnew(text, isNested);
    const stackId = healthy.resources.get(isNested ? `${CHILD}/${logicalId}` : logicalId)?.stackId ?? STACK;
    await deleteOutOfBand(sandbox, stackId, logicalId);
    sandbox.world.clock.advance(120_000);
    const damaged = snapshotOf(sandbox, STACK);

    const clock = hurriedClock(sandbox);
    const { session } = await signIn(sandbox.connection(), createLimiter(clock, 1000));
    const cloud = openRepairCloud(session, { allowIam: true });
    const ports = { cloud, store: fileStore(home), forensics: fileForensics(home), clock };
    const request = {
      stacks: [STACK],
      remediate: [],
      digests: [],
      converge: 'deploy' as const,
      approver: 'conformance',
    };
    const shown = await repairStacks(request, ports);
    const planned = shown.tickets.filter(({ items }) => items.some(({ recommended }) => recommended !== 'leave'));
    const approvals = planned.map(({ digest }) => digest);
    const report = approvals.length > 0 ? await repairStacks({ ...request, approvals }, ports) : undefined;

    const items = shown.tickets.flatMap((ticket) => ticket.items);
    const withheld = [
      ...items.flatMap((item) => (item.recommended === 'leave' ? item.withheld : [])),
      ...shown.deferrals,
    ];
    const [obstacle] = [...(report?.operations.flatMap(({ deferral }) => deferral ?? []) ?? []), ...withheld];
    const because = obstacle
      ? `${obstacle.reason}: ${obstacle.explanation}`
      : (shown.findings[0]?.doubt ?? 'no finding');
    const isCalledDone = report?.result === 'drift-repair-applied' && !report.failed;
    const fault =
      damageLeft(snapshotOf(sandbox, STACK), healthy, damaged) ??
      ((await scan({ stacks: [STACK] }, ports)).result === 'drift-findings' ? 'detect still finds drift' : undefined) ??
      (await failureOfNextDeploy(sandbox, STACK, healthy));
    const harm = harmSince(sandbox, damaged);
    if (harm) return { cured: false, why: `HARM: ${harm}` };
    if (!isCalledDone) return { cured: false, why: because };
    return fault ? { cured: false, why: `FALSE DONE: ${fault}` } : { cured: true };
  }

  return {
    deployAnew,
    close: sandbox.close,
    async run(text: string, logicalId: string, isNested: boolean): Promise<Verdict> {
      const home = mkdtempSync(join(tmpdir(), 'unwedge-cure-'));
      return run(text, logicalId, isNested, home)
        .catch((error: unknown): Verdict => ({ cured: false, why: `error: ${error}` }))
        .finally(() => rmSync(home, { recursive: true, force: true }));
    },
  };
}
