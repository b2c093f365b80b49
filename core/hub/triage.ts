import * as z from 'zod';
import { storesData } from '../catalog/stored-data.ts';
import { stepText } from '../model/cure.ts';
import { repairCommand } from '../model/deferrals.ts';
import type { Finding } from '../model/finding.ts';
import type { Operation } from '../model/operation.ts';
import type { Phase } from '../model/phases.ts';
import { isPropertyTicket, type Ticket } from '../model/ticket.ts';
import { shownItemSchema } from '../plans/consent/preview-schema.ts';
import { recommendsRepair, SHORT_DIGEST_LENGTH } from '../plans/consent/request.ts';

/** Worst first. */
const SEVERITIES = ['critical', 'error', 'warning', 'info'] as const;
type Severity = (typeof SEVERITIES)[number];

/** What lets a subscriber route an event, and its reader act on it. */
export const triageSchema = z.object({
  severity: z
    .enum(SEVERITIES)
    .describe('`critical`: data is gone or going. `error`: a deploy can fail. `warning`: look when you can.'),
  cure: z.string().optional().describe('What to do next. Left out if nothing is needed.'),
});
type Triage = z.infer<typeof triageSchema>;

export const recommendedPlanSchema = z.object({
  total: z.number().describe("The ticket's items. Where `items` has fewer, read the ticket before you approve it."),
  items: z.array(shownItemSchema),
});

// EventBridge and SNS take 256 KB, and a stack's tags and the findings' names can take most of that.
const MAX_CURE_BYTES = 8000;
const MAX_LIST_BYTES = 48_000;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

function leadingThatFit<Item>(items: readonly Item[]): Item[] {
  let bytes = 0;
  return items.filter((item) => {
    bytes += bytesOf(item);
    return bytes <= MAX_LIST_BYTES;
  });
}

/** A cure is never cut, since part of a command is another command. */
const wholeCure = (cure: string | undefined, route: string): string | undefined =>
  cure && bytesOf(cure) > MAX_CURE_BYTES ? `The cure is too long for an event. Read it from ${route}.` : cure;

function severityOf({ verdict, resourceType }: Pick<Finding, 'verdict' | 'resourceType'>): Severity {
  if (verdict === 'modified' || verdict === 'replaced') return 'warning';
  return verdict === 'confirmed' && storesData(resourceType) === 'yes' ? 'critical' : 'error';
}

const worstOf = (severities: Severity[]): Severity => SEVERITIES.find((one) => severities.includes(one)) ?? 'info';

/** The event's own cure is that of the first of its worst findings, whether or not that one is listed. */
export function triageFindings(open: readonly Finding[], listed: number): Triage & { findings: (Finding & Triage)[] } {
  const triaged = open.map((finding) => ({
    ...finding,
    severity: severityOf(finding),
    cure: wholeCure(finding.cure, 'GET /findings'),
  }));
  const severity = worstOf(triaged.map((finding) => finding.severity));
  const cures = leadingThatFit(triaged.slice(0, listed).map(({ cure = '' }) => cure));
  return {
    severity,
    cure: triaged.find((finding) => finding.severity === severity)?.cure,
    findings: triaged.slice(0, listed).map((finding, index) => ({ ...finding, cure: cures[index] || undefined })),
  };
}

/** For a ticket that waits for a decision. */
export function triageTicket(ticket: Ticket): Triage & { plan: z.infer<typeof recommendedPlanSchema> } {
  const { items, account, digest } = ticket;
  const repair = (...words: string[]) =>
    stepText([
      repairCommand(ticket, '--account', account, ...(isPropertyTicket(ticket) ? ['--properties'] : []), ...words),
    ]);
  const shown = items.map(({ logicalId, resourceType, physicalId, whatIsLost, recommended: verb, steps }) => ({
    logicalId,
    resourceType,
    physicalId,
    whatIsLost,
    verb,
    steps: steps[verb] ?? [],
  }));
  return {
    severity: worstOf(items.map(severityOf)),
    cure: recommendsRepair(ticket)
      ? `To approve the recommended plan, run: ${repair('--approve', digest.slice(0, SHORT_DIGEST_LENGTH))}`
      : `No plan is recommended. To see the choices, run: ${repair()}`,
    plan: { total: items.length, items: leadingThatFit(shown) },
  };
}

const PHASE_SEVERITIES: Partial<Record<Phase, Severity>> = {
  stopped: 'error',
  failed: 'error',
  refused: 'warning',
  superseded: 'warning',
  abandoned: 'warning',
};

export const triageOperation = ({ id, phase, deferral }: Operation): Triage => ({
  severity: PHASE_SEVERITIES[phase] ?? 'info',
  cure: wholeCure(deferral?.cure.join('\n') || undefined, `GET /operations/${id}`),
});
