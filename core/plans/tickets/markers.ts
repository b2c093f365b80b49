import { defer, removeInSource, repairCommand, resumeCommand } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import { OPERATION_ID } from '../../model/operation.ts';
import type { Store } from '../../model/ports/store.ts';
import type { Deferral } from '../../model/ticket.ts';
import { readOperation } from '../../records/operations.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { MARKER_KEY, retainedBy } from '../../template/marker.ts';

/**
 * What the markers on a stack's deleted resources say of operations that this store does not know.
 * The marker of an operation that ended here is adopted, and gives no deferral.
 */
export async function markerDeferrals(
  { template, resolver, stack }: DeployedStack,
  confirmed: readonly Finding[],
  store: Store,
): Promise<Deferral[]> {
  const deferrals: Deferral[] = [];
  for (const finding of confirmed) {
    const { logicalId } = finding;
    const id = retainedBy(template, logicalId);
    if (id === undefined || (await readOperation(id, { store }))?.stackId === stack.id) continue;
    if (OPERATION_ID.test(id) && resolver.isRetained(logicalId)) {
      const explanation = `Operation ${id}, whose records are not here, is forgetting ${logicalId}.`;
      deferrals.push(
        defer(finding, 'foreign-operation', explanation, [
          'Finish it where it was started:',
          resumeCommand({ ...finding, id }),
          'A deploy finishes it too, and needs no records.',
          ...removeInSource(finding, [logicalId]),
        ]),
      );
    } else {
      const explanation = `${logicalId} is noted in the template as being forgotten, but that note is malformed or its Retain policy is gone.`;
      deferrals.push(
        defer(finding, 'marker-not-adoptable', explanation, [
          `Finish the operation that set it, or deploy the template without ${MARKER_KEY} in any Metadata. Then:`,
          repairCommand(finding),
        ]),
      );
    }
  }
  return deferrals;
}
