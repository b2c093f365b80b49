import { safeTextOf } from '../model/errors.ts';
import type { ChangeRow, ChangeSet } from '../model/ports/stack-writer.ts';
import type { Step } from './step.ts';

// AWS's reason for refusing something can quote a secret. It goes to forensics, and a cure says only where it is.

const whereToRead = ({ forensics, operation }: Step, file: string): string =>
  `Read AWS's reason in ${file} under ${forensics.locate(operation.id)}.`;

/** Gives the step of a cure that leads to the file. Each try has its own, since a later one can fail differently. */
export async function keepRefusal(step: Step, refusal: { explanation: string; reason: string }): Promise<string> {
  const { phase, history, failures } = step.operation;
  const file = `${phase}-${history.length}-${failures + 1}.refusal.json`;
  await step.save(file, refusal);
  return whereToRead(step, file);
}

/** Keeps a change set's rows, and why it or a nested one failed. Gives the step of a cure that leads to the file. */
export async function keepChangeSet(step: Step, changeSet: ChangeSet): Promise<string> {
  const file = `${changeSet.name}.json`;
  await step.save(file, await recordOf(step, changeSet));
  return whereToRead(step, file);
}

/** Leaves out what SSM parameters resolved to, which not even forensics needs. */
async function recordOf(step: Step, { id, status, statusReason, isEmpty, rows }: ChangeSet): Promise<object> {
  const rowOf = async ({ nested: _, nestedSet, ...row }: ChangeRow) => ({
    ...row,
    nestedSet: nestedSet && (await recordOf(step, nestedSet)),
  });
  // The details are a help and no condition, so a role without the right to read them still gets the reason.
  const validationErrors =
    status === 'FAILED' && !isEmpty ? await step.cloud.writer.validationErrors(id).catch(safeTextOf) : undefined;
  return { status, statusReason, validationErrors, rows: await Promise.all(rows.map(rowOf)) };
}
