import type { TypeSchema } from '../../catalog/schema.ts';
import { isUnnamedEntry } from '../../model/finding.ts';
import type { OperationItem } from '../../model/operation.ts';
import { shownPath } from '../../model/shown-values.ts';
import type { Fields } from '../../model/values.ts';
import { type Halt, halt } from '../../plans/halt.ts';
import type { ValueDifference } from '../../properties/compare/comparison.ts';
import { resourceComparer } from '../../properties/compare-resource.ts';
import { publishable, quickFingerprint } from '../../properties/fingerprint.ts';
import { otherStacks } from '../../properties/other-stacks.ts';
import { schemaCache } from '../../records/schemas.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { Step } from '../step.ts';

/** A modified resource as it is now. All of it can hold secrets. */
export interface LiveState {
  identifier: string;
  declared: Fields;
  model: Fields;
  schema: TypeSchema;
  differencesOf(model: Fields): ValueDifference[];
  /** The consented differences that are still exactly as the ticket has them. */
  consented: ValueDifference[];
  isAsTicketed: boolean;
  /** None of the consented paths differs any more. */
  isReverted: boolean;
}

function movedOn({ operation }: Step, explanation: string): Halt {
  return halt(operation, operation.hasWritten ? 'supersede' : 'end', 'stale-ticket', explanation, 'Get a new ticket:');
}

export const wasDeleted = (step: Step, { logicalId, physicalId, verb }: OperationItem): Halt =>
  movedOn(step, `${logicalId} [${physicalId}] is deleted, so there is nothing to ${verb}.`);

export const hasChanged = (step: Step, { logicalId, physicalId }: OperationItem): Halt =>
  movedOn(step, `${logicalId} [${physicalId}] changed again after the ticket was issued, and was left alone.`);

const notCompared = ({ operation }: Step, { logicalId, physicalId }: OperationItem, why: string): Halt =>
  halt(
    operation,
    'retry',
    'not-compared',
    `${logicalId} [${physicalId}] cannot be compared: ${why}`,
    'Once it can be read:',
  );

/** Reads and compares resources afresh. It halts, by name, on one that is gone or cannot be compared. */
export function liveStateReader(step: Step, deployed: DeployedStack): (item: OperationItem) => Promise<LiveState> {
  const read = step.cloud.properties.survey();
  const schemaOf = schemaCache(step);
  const compareResource = resourceComparer(deployed, otherStacks(step));

  return async (item) => {
    const { logicalId, resourceType: type, physicalId, differences: ticketed = [] } = item;
    const declared = deployed.resolver.propertiesOf(logicalId);
    // The schema first, so that the read is the last thing before the write.
    const schema = await schemaOf(type);
    const { presence, model } = await read({ type, physicalId, properties: declared });
    if (presence.state === 'not-found-generically') throw wasDeleted(step, item);
    if (presence.state !== 'present' || !presence.genericIdentifier || !model || !schema) {
      throw notCompared(step, item, 'evidence' in presence ? `${presence.evidence}.` : 'it was not read.');
    }

    const subject = { logicalId, type, physicalId };
    const returned = ticketed.map(({ path }) => path);
    const { differencesOf, doubted } = await compareResource(subject, {
      declared,
      live: model,
      schema,
      returned,
      watchesLists: true,
    });
    // Another stack may have come to declare what a revert would remove.
    if (doubted && item.verb === 'revert') throw notCompared(step, item, doubted.problem);
    const paths = new Set(ticketed.map(({ path }) => shownPath(path)));
    const onTicket = differencesOf(model).filter(({ path }) => paths.has(shownPath(path)));
    const published = await publishable(
      onTicket.map((found) => ({ found, logicalId })),
      deployed,
    );
    const fingerprints = onTicket.map((found) => [
      published.get(found)?.fingerprint,
      quickFingerprint(found, deployed, logicalId),
    ]);
    const consented = onTicket.filter((_, index) =>
      ticketed.some((one) => fingerprints[index]?.includes(one.fingerprint)),
    );
    return {
      identifier: presence.genericIdentifier,
      declared,
      model,
      schema,
      differencesOf,
      consented,
      isAsTicketed: ticketed.every(({ fingerprint }) => fingerprints.flat().includes(fingerprint)),
      isReverted: consented.length === 0 && onTicket.every(isUnnamedEntry),
    };
  };
}
