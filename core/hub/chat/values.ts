import { stepText } from '../../model/cure.ts';
import { repairCommand } from '../../model/deferrals.ts';
import { counted, differenceWords } from '../../model/phrases.ts';
import { printable } from '../../model/printable.ts';
import type { Ticket, TicketItem } from '../../model/ticket.ts';

/** Of one resource, and of one page. A dialog holds 250 KB, and a character can take three bytes. */
export const MAX_VALUES_LENGTH = 20_000;

/** Each difference as the CLI shows it. Those that do not fit are left out whole, and counted. */
export function valueLines({ differences = [] }: TicketItem, ticket: Ticket): string[] {
  let length = 0;
  const lines = differences
    .map((difference) => printable(`~ ${differenceWords(difference)}`))
    .filter((line) => {
      length += line.length + 1;
      return length <= MAX_VALUES_LENGTH;
    });
  const rest = differences.length - lines.length;
  if (rest === 0) return lines;
  const command = stepText([repairCommand(ticket, '--properties', '--account', ticket.account)]);
  return [...lines, `Your verb also covers ${counted(rest, 'more difference')}. To read them all, run: ${command}`];
}
