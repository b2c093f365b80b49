import { defer, repairCommand } from '../../model/deferrals.ts';
import { safeTextOf } from '../../model/errors.ts';
import type { Difference, Finding } from '../../model/finding.ts';
import { isStable } from '../../model/stack.ts';
import type { Deferral, TicketItem } from '../../model/ticket.ts';
import type { Fields } from '../../model/values.ts';
import type { Reversal } from '../../properties/data-safety.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { valuesAt } from '../../template/paths.ts';
import { BY_HAND, revertObstacle } from '../revert-obstacles.ts';
import { itemFor, NO_FACTS } from '../tickets/items.ts';
import type { SchemaOf } from '../tickets/replacement.ts';

/** A ticket item for each modified resource. It rests on the findings alone, and reads no resource again. */
export function modifiedItems(deployed: DeployedStack, findings: readonly Finding[], schemaOf: SchemaOf) {
  async function itemOf(finding: Finding): Promise<TicketItem> {
    const isForeign = findings.some((one) => one.logicalId === finding.logicalId && one.verdict === 'replaced');
    const obstacle = await whyNoRevert(finding, isForeign, deployed, schemaOf);
    return {
      ...itemFor(finding, obstacle ? ['accept'] : ['accept', 'revert'], NO_FACTS),
      whatIsLost: 'Nothing by accept. By revert, the live values: whoever set them may rely on them.',
      withheld: obstacle ? [obstacle] : [],
    };
  }
  return Promise.all(findings.filter(({ verdict }) => verdict === 'modified').map(itemOf));
}

async function whyNoRevert(
  finding: Finding,
  isForeign: boolean,
  { stack, resolver }: DeployedStack,
  schemaOf: SchemaOf,
): Promise<Deferral | undefined> {
  const { logicalId, resourceType, differences = [] } = finding;
  const subject = { ...finding, verb: 'revert' as const };
  const again = repairCommand(subject, '--properties');
  if (isForeign) return defer(subject, 'name-taken', `${logicalId} was made again outside the stack.`, [BY_HAND]);
  if (!isStable(stack.status)) {
    const explanation = `The stack is in ${stack.status}, so its template may not be what the resource should have.`;
    return defer(subject, 'stack-status', explanation, ['Once the stack is stable:', again]);
  }
  if (differences.some(({ source }) => source === 'native')) {
    const explanation = `Only CloudFormation's own detection has compared ${logicalId}, and a patch needs a read.`;
    return defer(subject, 'not-compared', explanation, [again]);
  }
  const schema = await schemaOf(resourceType).catch(safeTextOf);
  if (typeof schema !== 'object') {
    return defer(subject, 'not-compared', schema ?? `The registry has no schema for ${resourceType}.`, [again]);
  }
  const declared = resolver.propertiesOf(logicalId);
  const reversals = differences.map((difference) => reversalOf(difference, declared));
  return revertObstacle({ subject, reversals, declared, schema });
}

/** A finding shows values as text, and not all of them. A number is all that the rules need of a live one. */
function reversalOf({ path, kind, declared: shown, live }: Difference, properties: Fields): Reversal {
  const [declared] = valuesAt(properties, path.split('.'));
  const isLiveKnown = kind === 'missing' || shown !== undefined || live !== undefined;
  return declared !== undefined && isLiveKnown
    ? { path, values: { declared, live: live?.replaceAll('"', '') } }
    : { path };
}
