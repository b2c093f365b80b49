import { AwsError } from '../../sandbox/aws-error.ts';
import { seedStack } from '../../sandbox/cloudformation/seed.ts';
import { gatewayOf } from '../../sandbox/gateway.ts';
import { adminOf } from '../../sandbox/iam/caller.ts';
import { deleteResource } from '../../sandbox/services/deletion.ts';
import * as t from '../support/repair/templates.ts';
import { putParameter, stackOf, steer, uploadTemplate } from '../support/stacks.ts';
import { CANARY, MACRO, parentOf, SETTING, textOf } from './random-stack.ts';

export const STACK = 'App';

export const HOLDS_DATA = /::(FileSystem|Table|Bucket|Queue|Secret|Key|Parameter|LogGroup)$/;
const NAMED = /::(Table|Bucket|Queue|Topic|Parameter|LogGroup|Role|Function)$/;
const REQUEST = {
  Capabilities: ['CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'],
  Parameters: ['Plain', 'Password'].map((ParameterKey) => ({
    ParameterKey,
    ParameterValue: `${CANARY}-${ParameterKey}`,
  })),
};

/** Deploys a case's stack, and gives what people other than Unwedge can do to it, with a record of what they did. */
export async function openAccount(sandbox, { template, format, isImported, parent }) {
  const { world } = sandbox;
  const region = world.region();
  let version = 0;
  let releases = 0;
  putParameter(sandbox, SETTING, `${CANARY}-0`);
  steer(sandbox).macros.set(MACRO, (fragment) => {
    const stamped = structuredClone(fragment);
    stamped.Resources.Bystander.Properties.DisplayName = `stamp ${version}`;
    return stamped;
  });
  /** What the user deploys to the root stack, to give the case's stack this template. */
  function sourceOf(next) {
    const text = textOf(next, format);
    return parent ? JSON.stringify(parentOf(next, uploadTemplate(sandbox, text), parent)) : text;
  }
  const root = await seedStack(region, STACK, sourceOf(template), REQUEST);
  const stack = parent ? stackOf(sandbox, root.resources.get('Child').instance.physicalId) : root;
  const stacks = [...new Set([stack, root])];
  if (isImported)
    await seedStack(region, 'Importer', {
      Resources: { Copy: t.parameter({ Value: { 'Fn::ImportValue': 'shared' } }) },
    });

  const recordOf = (logicalId) => {
    const { type, instance } = stack.resources.get(logicalId) ?? root.resources.get(logicalId) ?? {};
    return instance && region.resources.get(type, instance.key);
  };
  const members = stacks.flatMap(({ resources }) => [...resources]).filter(([id]) => recordOf(id));
  const originals = new Map(members.map(([id]) => [id, recordOf(id)]));
  const firstValues = new Map(
    members.map(([id, { instance }]) => [id, { ...instance.attributes, Ref: instance.physicalId }]),
  );
  /** Something that someone did, and how long the call log was then. */
  const note = (deed) => account.deeds.push({ ...deed, at: sandbox.calls.length, phase: account.phase });
  const fill = (resource) => {
    if (!HOLDS_DATA.test(resource?.type)) return;
    resource.data.rows = [{ id: { S: `${CANARY}-row` } }];
    account.precious.set(resource, { data: resource.data, wasPending: false });
  };

  async function callCloudFormation(operation, next, input) {
    world.clock.advance(1000);
    const all = { StackName: STACK, TemplateBody: sourceOf(next), ...REQUEST, ...input };
    const request = { service: 'cloudformation', operation, input: all, caller: adminOf(region.account) };
    return gatewayOf(world)
      .call({ ...request, region: region.name })
      .catch((error) => {
        if (!(error instanceof AwsError)) throw error;
      });
  }

  function nextRelease(from) {
    const next = structuredClone(from);
    next.Resources.Bystander.Properties.Tags = [{ Key: 'release', Value: String(++releases) }];
    return next;
  }

  const account = {
    stack,
    root,
    stacks,
    region,
    template,
    sourceOf,
    originals,
    /** What `Ref` and each attribute gave when the stack was made, by logical id. */
    firstValues,
    /** The phase that the journal last showed. */
    phase: undefined,
    recordOf,
    changeSetNamed: (wanted) => stacks.flatMap(({ changeSets }) => [...changeSets]).find(({ name }) => name === wanted),
    deeds: [],
    /** Resources with data, live or recoverable, that nobody has chosen to lose. */
    precious: new Map(),
    isLive: (resource) => {
      const now = resource && region.resources.get(resource.type, resource.physicalId);
      return Boolean(now && !now.softDeletion);
    },

    delete(logicalId, soft = false) {
      const resource = recordOf(logicalId);
      if (!account.isLive(resource)) return;
      deleteResource(region, resource, { soft });
      if (soft && account.precious.has(resource)) account.precious.get(resource).wasPending = true;
      else account.precious.delete(resource);
      note({ kind: 'delete', logicalId });
    },

    /** Cancels a pending deletion, or makes a resource with new data under the old name. */
    comeBack(logicalId) {
      const old = originals.get(logicalId);
      const current = region.resources.get(old.type, old.physicalId);
      if (current?.softDeletion) {
        current.softDeletion = undefined;
        if (account.precious.has(current)) account.precious.get(current).wasPending = false;
        return note({ kind: 'come back', logicalId, resource: current });
      }
      if (current || !NAMED.test(old.type)) return;
      const {
        RetentionInDays: _days,
        VersioningConfiguration: _versioning,
        ...properties
      } = structuredClone(old.properties);
      const { StreamArn } = old.attributes;
      const resource = region.resources.add({
        type: old.type,
        physicalId: old.physicalId,
        properties,
        attributes: { ...old.attributes, ...(StreamArn && { StreamArn: StreamArn.replace(/[^/]+$/, 'another') }) },
      });
      fill(resource);
      note({ kind: 'come back', logicalId, resource, isStranger: true });
    },

    moveValue() {
      world.clock.advance(1000);
      putParameter(sandbox, SETTING, `${CANARY}-${++version}`);
      note({ kind: 'move value' });
    },

    /** Starts a deploy from the source, which knows nothing of Unwedge's edits. */
    async release(from = template) {
      const next = nextRelease(from);
      if (await callCloudFormation('UpdateStack', next)) note({ kind: 'release', text: textOf(next, format) });
    },

    async leaveChangeSet() {
      const ChangeSetName = `pipeline-${releases}`;
      if (await callCloudFormation('CreateChangeSet', nextRelease(template), { ChangeSetName }))
        note({ kind: 'waiting change set', name: ChangeSetName });
    },
  };
  for (const resource of originals.values()) fill(resource);
  return account;
}
