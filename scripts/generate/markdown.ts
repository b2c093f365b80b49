export const code = (...words: (string | undefined)[]): string =>
  [...new Set(words)].flatMap((word) => (word ? `\`${word}\`` : [])).join(', ');

const row = (cells: string[]) => `| ${cells.join(' | ')} |`;

export const table = (headings: string[], rows: string[][]): string =>
  [headings, headings.map(() => '---'), ...rows].map(row).join('\n');
