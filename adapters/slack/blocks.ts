import type { KnownBlock, PlainTextElement, SectionBlock } from '@slack/types';
import { slackUserOf } from '../../core/hub/chat/people.ts';
import type { Card, Part } from '../../core/hub/chat/ports.ts';
import { printable } from '../../core/model/printable.ts';

const OPEN_ACTION = 'open';
const MENU_ACTION = 'menu';

const MAX_HEADER = 150;
const MAX_SECTION = 3000;
const MAX_LINE = 1200;
const MAX_DETAILS = 20;
// Slack documents no total for a message's blocks, and is reported to answer `msg_blocks_too_long` near 13,000.
const MAX_MESSAGE = 10_000;
const LINES_LEFT_OUT = '(More does not fit here.)';

/** Takes out the middle, since names differ most at their ends. Never splits a surrogate pair. */
function shortened(text: string, max: number): string {
  if (text.length <= max) return text;
  const half = Math.floor((max - 1) / 2);
  const start = text.slice(0, half).replace(/[\ud800-\udbff]$/, '');
  return `${start}…${text.slice(-half).replace(/^[\udc00-\udfff]/, '')}`;
}

// Slack finds no mention, link or formatting in `plain_text`.
const asPlain = (text: string): PlainTextElement => ({ type: 'plain_text', text, emoji: false });

export const plain = (text: string, max: number): PlainTextElement => asPlain(shortened(printable(text), max));

function fitLine(line: string): string {
  const text = printable(line);
  // Part of a command is another command.
  if (text.startsWith('$ ') && text.length > MAX_LINE) return '(A command too long to show. The CLI prints it.)';
  return shortened(text, MAX_LINE);
}

export function section(lines: string[]): SectionBlock {
  let text = '';
  for (const line of lines.map(fitLine)) {
    const fits = text.length + line.length + LINES_LEFT_OUT.length < MAX_SECTION;
    text += `${fits ? line : LINES_LEFT_OUT}\n`;
    if (!fits) break;
  }
  return { type: 'section', text: asPlain(text.slice(0, -1)) };
}

/** As many sections as it takes to leave nothing out. */
export function wholeSections(lines: string[]): SectionBlock[] {
  const blocks: SectionBlock[] = [];
  for (let rest = lines.map(printable).join('\n'); rest; ) {
    const text = rest.slice(0, MAX_SECTION).replace(/[\ud800-\udbff]$/, '');
    blocks.push({ type: 'section', text: asPlain(text) });
    rest = rest.slice(text.length);
  }
  return blocks;
}

function blockOf(part: Part): KnownBlock {
  if ('people' in part) {
    const people = part.people.slice(0, 9).map((person) => {
      const user = slackUserOf(person);
      return user ? ({ type: 'mrkdwn', text: `<@${user}>`, verbatim: true } as const) : plain(person, 200);
    });
    return { type: 'context', elements: [...people, plain(part.text, 300)] };
  }
  if ('menuOfGroup' in part) {
    const placeholder = asPlain('Find a stack');
    const menu = { type: 'external_select', action_id: MENU_ACTION, placeholder, min_query_length: 0 } as const;
    return { type: 'actions', block_id: part.menuOfGroup, elements: [menu] };
  }
  if (!part.button) return section(part.lines);
  const { label, target } = part.button;
  const value = JSON.stringify(target);
  return { ...section(part.lines), accessory: { type: 'button', action_id: OPEN_ACTION, text: asPlain(label), value } };
}

/** The title is the first block. */
export function blocksOf({ title, lead, details = [], elsewhere = '' }: Card, mark?: string): KnownBlock[] {
  const blocks: KnownBlock[] = [
    { type: 'header', block_id: mark, text: plain(title, MAX_HEADER) },
    ...lead.map(blockOf),
  ];
  let shown = 0;
  for (const block of details.slice(0, MAX_DETAILS).map(blockOf)) {
    if (JSON.stringify([...blocks, block]).length > MAX_MESSAGE) break;
    blocks.push(block);
    shown++;
  }
  if (shown === details.length) return blocks;
  return [...blocks, section([`And ${details.length - shown} more. ${elsewhere}`])];
}

/** What a notification shows. Slack reads `<…>` here as a mention or a link. */
export const fallbackOf = ({ title }: Card): string =>
  plain(title, MAX_HEADER).text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
