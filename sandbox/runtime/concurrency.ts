import { settingsOf } from '../account-settings.ts';
import { AwsError } from '../aws-error.ts';
import type { Resource } from '../resource-table.ts';
import { defineState, type Region, type World } from '../world.ts';

// Lambda keeps this much for the functions that reserve nothing.
const LEAST_UNRESERVED = 100;

const runningIn = defineState((_: Region) => new Set<{ fn: Resource }>());
const reservedBy = ({ properties }: Resource): number | undefined =>
  properties.ReservedConcurrentExecutions === undefined ? undefined : Number(properties.ReservedConcurrentExecutions);

export function unreservedIn(region: Region): number {
  const functions = region.resources.list('AWS::Lambda::Function');
  return functions.reduce((left, fn) => left - (reservedBy(fn) ?? 0), settingsOf(region).concurrentExecutions);
}

export function checkReservation(region: Region, fn: Resource, wanted = 0): void {
  if (wanted === 0 || unreservedIn(region) + (reservedBy(fn) ?? 0) - wanted >= LEAST_UNRESERVED) return;
  const message = `The reservation leaves fewer than ${LEAST_UNRESERVED} unreserved executions.`;
  throw new AwsError('InvalidParameterValueException', message);
}

/** A function with a reservation draws on that alone, and all others on what is left of the account's quota. */
export function hasRoom(world: World, fn: Resource): boolean {
  const region = world.region(fn.account, fn.region);
  const reserved = reservedBy(fn);
  const rivals = [...runningIn(region)].filter(({ fn: other }) =>
    reserved === undefined ? reservedBy(other) === undefined : other.physicalId === fn.physicalId,
  );
  return rivals.length < (reserved ?? unreservedIn(region));
}

/** Holds one execution until the function that it returns is called. */
export function occupy(world: World, fn: Resource): () => void {
  const running = runningIn(world.region(fn.account, fn.region));
  const execution = { fn };
  running.add(execution);
  return () => running.delete(execution);
}
