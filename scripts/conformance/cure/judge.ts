import { NESTED_STACK, type Stack } from '../../../sandbox/cloudformation/model.ts';
import { parseText } from '../../../sandbox/cloudformation/template/parse.ts';
import type { Resource } from '../../../sandbox/resource-table.ts';
import type { Sandbox } from '../../../sandbox/start.ts';
import { deploy, stackOf } from '../../../test/support/stacks.ts';

// The judge reads the sandbox alone, and believes nothing that the product says of itself.

const HAS_NO_RECORD = /^Custom::|::CustomResource$|::CDK::Metadata$|::WaitCondition/;
const KEEPS_DATA =
  /::(S3::Bucket|DynamoDB::\w*Table|SQS::Queue|Kinesis::Stream|Logs::LogGroup|KMS::Key|SecretsManager::Secret|Cognito::UserPool|EFS::FileSystem|RDS::DB(Instance|Cluster)|ECR::Repository|EC2::(Volume|Instance)|OpenSearchService::Domain)$/;
const RECOVERABLE = /::(Key|Secret)$/;
/** A shorter text turns up inside unrelated ones. */
const SHORTEST_ID = 8;

export interface Held {
  stackId: string;
  logicalId: string;
  type: string;
  /** Also while its deletion is pending. */
  record?: Resource;
  isLive: boolean;
  ids: string[];
  settings: string[];
}

/** A stack and those nested in it, by paths such as `Child/Queue`. */
export interface Snapshot {
  resources: Map<string, Held>;
  templates: Map<string, string | undefined>;
  /** The sandbox deletes a policy by taking its hosts off its record. */
  attachments: number;
}

export function snapshotOf(sandbox: Sandbox, name: string): Snapshot {
  const table = sandbox.world.region().resources;
  const snapshot: Snapshot = { resources: new Map(), templates: new Map(), attachments: 0 };
  function visit(stack: Stack, prefix: string): void {
    snapshot.templates.set(prefix, stack.deployment?.originalText);
    for (const [logicalId, { type, instance }] of stack.resources) {
      if (!instance || HAS_NO_RECORD.test(type)) continue;
      if (type === NESTED_STACK) {
        visit(stackOf(sandbox, instance.physicalId), `${prefix}${logicalId}/`);
        continue;
      }
      const record = table.get(type, instance.key);
      const live = record?.softDeletion ? undefined : record;
      const ids = [live?.physicalId, ...Object.values(live?.attributes ?? {})].filter((id) => typeof id === 'string');
      const set = Object.entries(live?.properties ?? {}).filter(
        ([, one]) => !['[]', '{}'].includes(JSON.stringify(one)),
      );
      snapshot.resources.set(prefix + logicalId, {
        stackId: stack.id,
        logicalId,
        type,
        record: live ?? (RECOVERABLE.test(type) ? record : undefined),
        isLive: live !== undefined,
        ids: ids.filter((id) => id.length >= SHORTEST_ID),
        settings: set.map(([setting]) => setting),
      });
    }
  }
  visit(stackOf(sandbox, name), '');
  for (const { type, properties } of table.all()) {
    const { Queues, Topics, Roles, Policies } = properties;
    const hosts = type.endsWith('Policy') ? [Queues, Topics, Roles] : [type === 'AWS::IAM::Role' && Policies];
    snapshot.attachments += hosts.flat().filter(Boolean).length;
  }
  return snapshot;
}

/** Names a resource that held data after the deletion, and has been destroyed or made anew since. */
export function harmSince(sandbox: Sandbox, damaged: Snapshot): string | undefined {
  for (const [path, { type, record, isLive }] of damaged.resources) {
    if (!record || !KEEPS_DATA.test(type)) continue;
    const now = sandbox.world.region().resources.get(type, record.physicalId);
    if (!now || +now.createdAt !== +record.createdAt || (isLive && now.softDeletion)) return `${path} was destroyed`;
  }
  return undefined;
}

/** Says how the stack differs from the healthy one: what is missing, what points at the dead, or what was edited. */
export function damageLeft(now: Snapshot, healthy: Snapshot, damaged: Snapshot): string | undefined {
  for (const [path, { type, record, isLive, settings }] of healthy.resources) {
    const back = now.resources.get(path);
    if (!isLive) continue;
    if (!back?.isLive) return `${path} is not back`;
    const wasRecoverable = RECOVERABLE.test(type) && damaged.resources.get(path)?.record !== undefined;
    if (wasRecoverable && back.record?.physicalId !== record?.physicalId) return `${path} was not restored`;
    const lacking = settings.find((setting) => !(setting in (back.record?.properties ?? {})));
    if (lacking) return `${path} lacks ${lacking}`;
  }
  if (now.attachments < healthy.attachments) return 'a policy is not back';
  const edited = [...healthy.templates].find(([path, text]) => now.templates.get(path) !== text);
  if (edited) return `the template of /${edited[0]} is not the original`;
  const current = [...now.resources.values()].flatMap(({ ids }) => ids).join('\n');
  const dead = [...healthy.resources.values()].flatMap(({ ids }) => ids).filter((id) => !current.includes(id));
  for (const [path, { record, isLive }] of now.resources) {
    const text = isLive ? JSON.stringify(record?.properties) : '';
    const stale = dead.find((id) => text.includes(id));
    if (stale) return `${path} still points at ${stale}`;
  }
  return undefined;
}

/** Deploys the unchanged source with one more resource, and says why that failed if it did. */
export async function failureOfNextDeploy(sandbox: Sandbox, name: string, healthy: Snapshot) {
  const source = Object(parseText(healthy.templates.get('') ?? ''));
  const Resources = { ...source.Resources, NextRelease: { Type: 'AWS::CloudFormation::WaitConditionHandle' } };
  const Parameters = Object.keys(source.Parameters ?? {}).map((ParameterKey) => ({
    ParameterKey,
    UsePreviousValue: true,
  }));
  const { status, failures } = await deploy(sandbox, name, { ...source, Resources }, { input: { Parameters } });
  return status === 'UPDATE_COMPLETE' ? undefined : `the next deploy failed: ${failures[0]}`;
}
