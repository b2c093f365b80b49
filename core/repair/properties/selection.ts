import { defer, operationInFlight, repairCommand } from '../../model/deferrals.ts';
import type { Finding } from '../../model/finding.ts';
import { memoized } from '../../model/once.ts';
import type { Operation } from '../../model/operation.ts';
import { type Deferral, isPropertyTicket, type Ticket } from '../../model/ticket.ts';
import type { NamedVerb } from '../../plans/consent/request.ts';
import { qualifiedName } from '../../plans/consent/review.ts';
import type { ScanReport } from '../../scan/report.ts';

type Named = { stackName: string; logicalId: string; physicalId: string };

const isNamed = ({ stackName, logicalId, physicalId }: Named, names: ReadonlySet<string>): boolean =>
  names.has(physicalId) || names.has(qualifiedName(stackName, logicalId));

const namesIn = (remediate: readonly NamedVerb[]) => new Set(remediate.map(({ name }) => name));

/** The tickets that a consent must cover. One that repairs a deletion need not speak of other stacks' properties. */
export function ticketsToDecide(tickets: readonly Ticket[], remediate: readonly NamedVerb[]): Ticket[] {
  const names = namesIn(remediate);
  const addressed = tickets.filter(({ stackName, items }) =>
    items.some((item) => isNamed({ ...item, stackName }, names)),
  );
  if (addressed.every(isPropertyTicket)) return [...tickets];
  return tickets.filter((ticket) => !isPropertyTicket(ticket) || addressed.includes(ticket));
}

/** Why each changed resource that is on no ticket is not: all of them without a consent, else those that it names. */
export function unticketedChanges(
  { findings, tickets }: ScanReport,
  remediate: readonly NamedVerb[],
  openOperation: (rootStackId: string) => Promise<Operation | undefined>,
): Promise<Deferral[]> {
  const names = namesIn(remediate);
  const ticketed = new Set(tickets.filter(isPropertyTicket).map(({ stackId }) => stackId));
  const withDeletions = new Set(
    findings.filter(({ verdict }) => verdict === 'confirmed').map(({ stackId }) => stackId),
  );
  const holderOf = memoized(openOperation);

  async function deferralOf(finding: Finding): Promise<Deferral> {
    const { logicalId, physicalId, rootStackId } = finding;
    const again = repairCommand(finding, '--properties');
    if (finding.verdict !== 'modified') {
      const explanation = `${logicalId} [${physicalId}] was not compared at this scan, so no verb is offered.`;
      return defer(finding, 'not-compared', explanation, ['Clear the cause under "not checked". Then:', again]);
    }
    if (withDeletions.has(finding.stackId)) {
      const explanation = `The stack has lost a resource, to which the changes to ${logicalId} may be an answer.`;
      return defer(finding, 'deletions-first', explanation, ['Repair that first:', repairCommand(finding), again]);
    }
    const holder = await holderOf(rootStackId);
    if (holder) return operationInFlight(finding, holder);
    return defer(finding, 'stack-busy', 'The root stack is being updated.', ['When that has ended:', again]);
  }

  const changed = findings.filter(({ verdict, differences, stackId }) =>
    verdict === 'modified' ? !ticketed.has(stackId) : verdict === 'unconfirmed' && differences !== undefined,
  );
  return Promise.all(changed.filter((one) => names.size === 0 || isNamed(one, names)).map(deferralOf));
}
