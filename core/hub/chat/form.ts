import * as z from 'zod';
import { dependantNames } from '../../model/phrases.ts';
import { printable } from '../../model/printable.ts';
import { isPropertyTicket, type Ticket, type TicketItem } from '../../model/ticket.ts';
import type { Verb } from '../../model/verbs.ts';
import { VERB_RULES, VERBS } from '../../model/verbs.ts';
import { qualifiedName } from '../../plans/consent/review.ts';
import { labelled, latestOf, whereIs } from './stack-card.ts';
import type { WaitingConsent } from './story.ts';
import { MAX_VALUES_LENGTH, valueLines } from './values.ts';

// A dialog holds 100 blocks. An item takes up to four, and its values more.
const ITEMS_PER_PAGE = 20;
const CHANGED_ITEMS_PER_PAGE = 15;
const MAX_TYPED_LENGTH = 300;

/** What a dialog carries from page to page: the code of each verb chosen so far, since 500 must fit. */
export const draftSchema = z.object({ digest: z.string(), chosen: z.string().regex(/^\w*$/) });
export type Draft = z.infer<typeof draftSchema>;

export interface Question {
  /** The item's position in the whole dialog. */
  index: number;
  heading: string;
  lines: string[];
  /** Declared and live values, none of which may be cut. */
  values: string[];
  verbs: { verb: Verb; steps: string }[];
  /** What must be typed, and for which of the verbs. */
  confirmation?: { name: string; verbs: Verb[] };
}

export interface Form {
  draft: Draft;
  intro: string[];
  questions: Question[];
  isLastPage: boolean;
  offersRemoval: boolean;
  asksReason: boolean;
}

export interface Answers {
  verbAt(index: number): string | undefined;
  nameAt(index: number): string | undefined;
  removeNow: boolean;
  reason: string | undefined;
}

export interface Mistake {
  index: number;
  /** A dialog has one reason, at index 0. */
  field: 'verb' | 'name' | 'reason';
  message: string;
}

/** An order that the digest fixes, which that of the stored items is not. */
export const inOrder = ({ items }: Ticket): TicketItem[] =>
  items.toSorted(
    (a, b) => Number(b.facts.recoverable) - Number(a.facts.recoverable) || (a.logicalId < b.logicalId ? -1 : 1),
  );

/** The physical name, unless nobody could type it. */
function nameToType({ consentName, logicalId }: TicketItem, { stackName }: Ticket): string {
  const isTypable = consentName.length <= MAX_TYPED_LENGTH && printable(consentName).trim() === consentName;
  return isTypable ? consentName : qualifiedName(stackName, logicalId);
}

export function factLines(item: TicketItem, waiting: WaitingConsent[]): string[] {
  const earlier = waiting.flatMap(({ verbs }) => verbs.find(({ logicalId }) => logicalId === item.logicalId) ?? []);
  return labelled({
    Name: item.physicalId,
    'Another approver chose': [...new Set(earlier.map(({ verb }) => verb))].join(', '),
    'Recoverable until': item.recoverableUntil,
    Lost: item.whatIsLost,
    Evidence: item.evidence,
    'Used by': dependantNames(item.dependants),
  });
}

export const introOf = (ticket: Ticket, from: number, end: number, waiting: WaitingConsent[]): string[] => [
  `${whereIs(ticket)} (${ticket.stackStatus})`,
  `Digest: ${ticket.digest}`,
  ...(ticket.items.length > end - from ? [`Resources ${from + 1} to ${end} of ${ticket.items.length}.`] : []),
  ...(waiting.some(({ converge }) => converge === 'now') ? ['Another approver chose removal now.'] : []),
  ...latestOf(waiting).flatMap(({ reason }) => labelled({ "Another approver's reason": reason })),
];

function questionOf(item: TicketItem, index: number, ticket: Ticket, waiting: WaitingConsent[]): Question {
  const destructive = item.verbs.filter((verb) => VERB_RULES[verb].givesSomethingUp);
  return {
    index,
    heading: `${item.logicalId} (${item.resourceType})`,
    lines: [...factLines(item, waiting), ...item.withheld.map(({ verb, explanation }) => `No ${verb}: ${explanation}`)],
    values: valueLines(item, ticket),
    verbs: item.verbs.map((verb) => ({ verb, steps: item.steps[verb]?.join(' ') ?? '' })),
    confirmation: destructive.length > 0 ? { name: nameToType(item, ticket), verbs: destructive } : undefined,
  };
}

function pageFrom(ticket: Ticket, from: number): TicketItem[] {
  const items = inOrder(ticket).slice(
    from,
    from + (isPropertyTicket(ticket) ? CHANGED_ITEMS_PER_PAGE : ITEMS_PER_PAGE),
  );
  let length = 0;
  return items.filter((item, index) => {
    length += valueLines(item, ticket).join('\n').length;
    return index === 0 || length <= MAX_VALUES_LENGTH;
  });
}

/** The page that follows the verbs chosen so far. */
export function formFor(ticket: Ticket, chosen: string, waiting: WaitingConsent[]): Form {
  const { digest, items } = ticket;
  const page = pageFrom(ticket, chosen.length);
  const end = chosen.length + page.length;
  const isLastPage = end >= items.length;
  return {
    draft: { digest, chosen },
    intro: introOf(ticket, chosen.length, end, waiting),
    questions: page.map((item, offset) => questionOf(item, chosen.length + offset, ticket, waiting)),
    isLastPage,
    offersRemoval: isLastPage && items.some(({ verbs }) => verbs.includes('forget')),
    asksReason: isLastPage && items.some(({ verbs }) => verbs.includes('accept')),
  };
}

/** Adds a page's answers to the draft. A page with an `abort` needs no names, since it can only decline. */
export function readPage(
  { draft, questions, asksReason }: Form,
  answers: Answers,
): { chosen: string } | { mistakes: Mistake[] } {
  const declines = questions.some(({ index }) => answers.verbAt(index) === 'abort');
  const mistakes: Mistake[] = [];
  let { chosen } = draft;
  for (const { index, verbs, confirmation } of questions) {
    const verb = verbs.find((offered) => offered.verb === answers.verbAt(index))?.verb;
    if (!verb) {
      mistakes.push({ index, field: 'verb', message: 'Choose one of the verbs on offer.' });
      continue;
    }
    if (!declines && confirmation?.verbs.includes(verb) && answers.nameAt(index)?.trim() !== confirmation.name) {
      mistakes.push({ index, field: 'name', message: `To ${verb} it, type the name exactly as it is shown.` });
    }
    chosen += VERB_RULES[verb].code;
  }
  if (asksReason && !declines && chosen.includes(VERB_RULES.accept.code) && !answers.reason?.trim()) {
    mistakes.push({ index: 0, field: 'reason', message: 'Say why the live values may stay.' });
  }
  return mistakes.length > 0 ? { mistakes } : { chosen };
}

export const verbsIn = (ticket: Ticket, chosen: string): { item: TicketItem; verb: Verb }[] =>
  inOrder(ticket).flatMap((item, index) => {
    const verb = VERBS.find((one) => VERB_RULES[one].code === chosen[index]);
    return verb ? [{ item, verb }] : [];
  });
