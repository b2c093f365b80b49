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
  /** Adds a line above the progress line, unless it is there. Like that line, it gives way to whatever is printed. */
  preview(line: Line): void;
}

const CLEAR_LINE = '\r\u001b[2K';
const CLEAR_LINE_ABOVE = `\u001b[1A${CLEAR_LINE}`;

const textOf = (line: Line): string => (typeof line === 'string' ? line : line.text);

export function openTerminal(options: { plain: boolean; verbose: boolean }): Terminal {
  const { stdout, stderr } = process;
  const showsProgress = !options.plain && stderr.isTTY && process.env.TERM !== 'dumb';
  const previews = new Map<string, Line>();
  let progressText = '';
  /** Undefined while not even the progress line is shown. */
  let previewsShown: number | undefined;

  function styled(stream: NodeJS.WriteStream, line: Line, width?: number): string {
    const text = printable(textOf(line)).slice(0, width);
    const hasColour = !options.plain && stream.isTTY && stream.hasColors();
    return hasColour && typeof line !== 'string' ? styleText(line.tone, text) : text;
  }

  function write(stream: NodeJS.WriteStream, lines: Line[]): void {
    if (previewsShown !== undefined) stderr.write(CLEAR_LINE + CLEAR_LINE_ABOVE.repeat(previewsShown));
    previewsShown = undefined;
    stream.write(`${lines.map((line) => styled(stream, line)).join('\n')}\n`);
  }

  function draw(): void {
    if (!showsProgress) return;
    // A line that wraps, or scrolls off the screen, could not be taken back.
    const [width, room] = [(stderr.columns || 80) - 1, Math.max(0, (stderr.rows || 24) - 2)];
    const added = [...previews.values()].slice(previewsShown ?? 0, room);
    previewsShown = (previewsShown ?? 0) + added.length;
    const more = previews.size > previewsShown ? ` (${previews.size - previewsShown} more found)` : '';
    stderr.write(CLEAR_LINE + [...added, progressText + more].map((line) => styled(stderr, line, width)).join('\n'));
  }

  return {
    print: (lines) => write(stdout, lines),
    printJson: (value) => write(stdout, JSON.stringify(value, null, 2).split('\n')),
    note: (line) => write(stderr, [line]),
    debug(text) {
      if (options.verbose) write(stderr, [toned('dim', text)]);
    },
    progress(text) {
      progressText = text;
      draw();
    },
    preview(line) {
      previews.set(textOf(line), line);
      draw();
    },
  };
}
