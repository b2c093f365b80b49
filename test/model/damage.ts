import { isDeepStrictEqual } from 'node:util';
import { mentions } from './random-stack.ts';

export const BRINGS_BACK = ['restore', 'recreate', 'adopt'];

/** The settings that the model's templates declare, and that a resource made by name can be left without. */
const SETTINGS = [
  'RetentionInDays',
  'VersioningConfiguration',
  'VisibilityTimeout',
  'StreamSpecification',
  'PointInTimeRecoverySpecification',
];
const isOff = (setting) => setting?.PointInTimeRecoveryEnabled === false;

/** What reads these resources in the source, at any remove, the root stack's reader included. */
export function readersOf(logicalIds, account) {
  const { Resources, Outputs = {} } = account.template;
  const direct = Object.keys(Resources).filter((id) => mentions(Resources[id].Properties, logicalIds));
  const above = mentions(Outputs, logicalIds) ? ['Reader', 'Vault'] : [];
  return direct.length > 0 ? [...direct, ...above, ...readersOf(direct, account)] : above;
}

/** Whether an update of Unwedge's called the handler of a deleted resource's reader, and that found something gone. */
export function hasPinFailed(logicalIds, account) {
  const readers = readersOf(logicalIds, account);
  return account.stack.events.some(
    ({ ClientRequestToken = '', LogicalResourceId, ResourceStatusReason = '' }) =>
      /-(flipping|removing)-/.test(ClientRequestToken) &&
      readers.includes(LogicalResourceId) &&
      ResourceStatusReason.startsWith('Resource handler returned'),
  );
}

/** The resources and Outputs that still hold a value which this resource no longer has. */
function staleReaders(logicalId, account) {
  const { stack, stacks, firstValues, recordOf, isLive } = account;
  const now = { ...recordOf(logicalId).attributes, Ref: stack.resources.get(logicalId).instance.physicalId };
  const dead = Object.entries(firstValues.get(logicalId))
    .filter(([name, value]) => /^Ref$|Arn$|^GroupId$/.test(name) && value && value !== now[name])
    .map(([, value]) => value);
  const holders = stacks.flatMap(({ resources, outputs }) => [
    ...[...resources.keys()].filter((id) => isLive(recordOf(id))).map((id) => [id, recordOf(id).properties]),
    ...outputs.map(({ OutputKey, OutputValue }) => [OutputKey, OutputValue]),
  ]);
  return holders
    .filter(([, held]) => dead.some((value) => JSON.stringify(held).includes(`"${value}"`)))
    .map(([name]) => name);
}

/** How a resource falls short of the source, by the sandbox alone. A namesake is its maker's affair until it is adopted. */
export function damageTo(logicalId, verb, account) {
  if (!account.stack.resources.get(logicalId)?.instance) return 'is not in the stack';
  const resource = account.recordOf(logicalId);
  if (!account.isLive(resource)) return 'is gone';
  const isAnothers = account.deeds.some((deed) => deed.kind === 'come back' && deed.resource === resource);
  if (isAnothers && verb !== 'adopt') return undefined;
  const declared = account.template.Resources[logicalId].Properties;
  const lacks = (name) =>
    name in declared && !isOff(declared[name]) && !isDeepStrictEqual(resource.properties[name], declared[name]);
  const lacking = isAnothers ? [] : SETTINGS.filter(lacks);
  if (lacking.length > 0) return `lacks ${lacking}`;
  if (resource.properties.Enabled === false) return 'is disabled';
  const stale = staleReaders(logicalId, account);
  return stale.length > 0 ? `is not what ${stale} points at` : undefined;
}
