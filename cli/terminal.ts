import { styleText } from 'node:util';
import { printable } from '../core/model/printable.ts';

export type Tone = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';

/** Renderers return these and never print, so that all text passes `printable` in one place. */
export type Line = string | { text: string; tone: Tone };

export const toned = (tone: Tone, text: string): Line => ({ text, tone });

export interface Terminal {
  print(lines: Line[]): void;
  printJson(value: unknown): void;
  /** To standard error, so that standard output stays one result. */
  note(line: Line): void;
  /** A note that only `--verbose` shows. */
  debug(text: string): void;
  /** Replaces the progress line on a terminal, and prints nothing elsewhere. */
  progress(text: string): void;
}

const CLEAR_LINE = '\r\u001b[2K';

export function openTerminal(options: { plain: boolean; verbose: boolean }): Terminal {
  const { stdout, stderr } = process;
  const showsProgress = !options.plain && stderr.isTTY && process.env.TERM !== 'dumb';
  let isProgressShown = false;

  function write(stream: NodeJS.WriteStream, lines: Line[]): void {
    if (isProgressShown) stderr.write(CLEAR_LINE);
    isProgressShown = false;
    const hasColour = !options.plain && stream.isTTY && stream.hasColors();
    const texts = lines.map((line) => {
      if (typeof line === 'string') return printable(line);
      return hasColour ? styleText(line.tone, printable(line.text)) : printable(line.text);
    });
    stream.write(`${texts.join('\n')}\n`);
  }

  return {
    print: (lines) => write(stdout, lines),
    printJson: (value) => write(stdout, JSON.stringify(value, null, 2).split('\n')),
    note: (line) => write(stderr, [line]),
    debug(text) {
      if (options.verbose) write(stderr, [toned('dim', text)]);
    },
    progress(text) {
      if (!showsProgress) return;
      isProgressShown = true;
      stderr.write(CLEAR_LINE + printable(text).slice(0, (stderr.columns || 80) - 1));
    },
  };
}
