import { denialMessage, isAllowed } from '../../iam/authorize.ts';
import { type Caller, type Permission, SOME_RESOURCE } from '../../iam/caller.ts';
import { actionsNeeded, type Work } from '../../iam/handler-actions.ts';
import type { Resource } from '../../resource-table.ts';
import type { Region } from '../../world.ts';
import { HandlerError } from '../provider.ts';

interface HandlerCall {
  type: string;
  work: Work;
  /** Absent when it does not exist. */
  resource?: Resource | undefined;
  /** The properties that an update changes. */
  changed?: string[];
}

function arnOf({ type, physicalId, attributes }: Resource): string | undefined {
  const names = [attributes.Arn, attributes[`${type.split('::')[2]}Arn`], physicalId];
  return names.find((name) => String(name).startsWith('arn:'));
}

/** What the actor lacks, if it may take none of these actions. */
function lackOf(region: Region, actor: Caller, actions: string[], resource: string): Permission | undefined {
  const session = { ...actor, invokedBy: 'cloudformation.amazonaws.com' };
  const context = { 'aws:RequestedRegion': region.name };
  const permissions = actions.map((action) => ({ action, resource, context }));
  return permissions.some((one) => isAllowed(region.world, session, one)) ? undefined : permissions[0];
}

/** The first call of the handler that would be denied. */
export function deniedCall(region: Region, actor: Caller, call: HandlerCall): Permission | undefined {
  if (actor.kind === 'admin') return undefined;
  const arn = (call.resource && arnOf(call.resource)) ?? SOME_RESOURCE;
  return actionsNeeded(call.type, call.work, call.changed)
    .map((actions) => lackOf(region, actor, actions, arn))
    .find(Boolean);
}

function failOn(actor: Caller, denied: Permission | undefined): void {
  if (denied) throw new HandlerError('AccessDenied', denialMessage(actor, denied));
}

export function requireHandlerRights(region: Region, actor: Caller, call: HandlerCall): void {
  failOn(actor, deniedCall(region, actor, call));
}

/** For a call that no schema lists, such as that to a custom resource's provider. */
export function requireCall(region: Region, actor: Caller, action: string, resource = SOME_RESOURCE): void {
  failOn(actor, lackOf(region, actor, [action], resource));
}
