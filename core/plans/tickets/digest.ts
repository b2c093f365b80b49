import { digestOf, slowDigestOf } from '../../model/digest.ts';
import { idsOf } from '../../model/operation.ts';
import { lastChangedAt, type Stack } from '../../model/stack.ts';
import type { Ticket } from '../../model/ticket.ts';

const SCRYPT_COST = 2 ** 12;

/**
 * Tickets travel further than templates do, and a plain hash would let their reader test guesses at a secret.
 * So parameter values are left out (none changes without moving the last-updated time), and the template is stretched.
 */
export function stackFingerprint(stack: Stack, templateText: string): Promise<string> {
  const keys = stack.parameters.map(({ key }) => key).sort();
  return slowDigestOf([stack.status, lastChangedAt(stack), keys, templateText], stack.id, SCRYPT_COST);
}

const inAnyOrder = (values: readonly unknown[]): string[] => values.map(digestOf).sort();

/** Facts alone: no evidence text, no wording and no time of observation. */
export function ticketDigest({ stackId, facts, items }: Pick<Ticket, 'stackId' | 'facts' | 'items'>): string {
  const itemFacts = items.map((item) => ({
    resource: [item.logicalId, item.resourceType, item.physicalId],
    verdict: item.verdict,
    verbs: [item.verbs, item.recommended],
    dependants: inAnyOrder(item.dependants),
    differences: inAnyOrder((item.differences ?? []).map(({ path, fingerprint }) => [path, fingerprint])),
    ...item.facts,
    usedBy: inAnyOrder(item.facts.usedBy),
    importers: inAnyOrder(item.facts.importers),
    attachments: inAnyOrder(item.facts.attachments),
    lacksRights: item.facts.lacksRights?.map(({ route, takesUpdate }) => [route, takesUpdate]),
  }));
  const failedRollback = facts.failedRollback && inAnyOrder(facts.failedRollback);
  const left = inAnyOrder(idsOf(facts.beyondRepair ?? []));
  return digestOf([stackId, facts.fingerprint, facts.lastIncident, failedRollback, inAnyOrder(itemFacts), left]);
}
