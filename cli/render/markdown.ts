import { printable } from '../../core/model/printable.ts';

// GitHub's Markdown. Pass everything that a user or AWS wrote through `text`, `code` or `codeBlock`.

const MARKUP = /[\\`*_[\]<>&~$!#|]/g;
const STARTS_A_BLOCK = /^(\d*)([-+=.)])/;
/** GitHub makes mentions, links and emoji of these even when they are escaped, but never inside a code span. */
const ACTIVE_WORD = /@|#\d|:\/\/|www\.|:[\w+-]+:|GH-\d/i;

const fenceFor = (content: string, shortest: number): string =>
  '`'.repeat((content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), shortest));

/** A bar would end a table's cell even inside a code span, so it stands between two spans. */
export function code(value: string): string {
  const span = (part: string) => {
    const [fence, padding] = [fenceFor(part, 1), /^[` ]|[` ]$/.test(part) ? ' ' : ''];
    return part && fence + padding + part + padding + fence;
  };
  return printable(value).split('|').map(span).join('&#124;');
}

/** One line that reads as it was written, in a paragraph, a heading, a list or a table. */
export function text(value: string): string {
  const escaped = (word: string) => word.replace(MARKUP, (mark) => (mark === '|' ? '&#124;' : `\\${mark}`));
  const words = printable(value).trim().split(' ');
  return words
    .map((word) => (ACTIVE_WORD.test(word) ? code(word) : escaped(word)))
    .join(' ')
    .replace(STARTS_A_BLOCK, '$1\\$2');
}

export function codeBlock(lines: readonly string[], language = 'text'): string[] {
  const fence = fenceFor(lines.join(' '), 3);
  return [fence + language, ...lines.map(printable), fence];
}

/** Takes cells that are Markdown already. A list is a cell of several lines. With no rows there is no table. */
export function table(headings: readonly string[], rows: readonly (string | string[])[][]): string[] {
  const line = (cells: readonly (string | string[])[]) =>
    `| ${cells.map((cell) => [cell].flat().join('<br>')).join(' | ')} |`;
  return rows.length === 0 ? [] : [headings, headings.map(() => '---'), ...rows].map(line);
}

export const bullets = (items: readonly string[]): string[] => items.map((item) => `- ${item}`);

/** Blocks with one empty line between them. Empty ones are left out. */
export const blocks = (...all: string[][]): string[] =>
  all.filter((block) => block.length > 0).flatMap((block, index) => (index ? ['', ...block] : block));

/** Nothing, if there is nothing to put under the heading. */
export function section(heading: string, ...body: string[][]): string[] {
  return body.some((block) => block.length > 0) ? blocks([`### ${heading}`], ...body) : [];
}
