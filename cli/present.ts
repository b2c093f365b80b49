import { UnwedgeError } from '../core/model/errors.ts';
import { guidanceFor } from './guidance.ts';
import type { CommonOptions } from './options.ts';
import type { Outcome } from './outcome.ts';
import { type Terminal, toned } from './terminal.ts';

export function present({ json, lines, markdown }: Outcome, options: CommonOptions, terminal: Terminal): void {
  if (options.agent) terminal.printJson({ ...json, guidance: guidanceFor('result' in json ? json.result : '') });
  else if (options.json) terminal.printJson(json);
  else terminal.print(options.markdown && markdown ? markdown() : lines());
}

export function presentError(thrown: unknown, options: CommonOptions, terminal: Terminal): void {
  const error = describeError(thrown);
  terminal.note(toned('red', ['unwedge:', error.message, error.cure].filter(Boolean).join(' ')));
  if (error.code === 'Unexpected' && thrown instanceof Error) {
    for (const frame of thrown.stack?.match(/^ {4}at .*/gm) ?? []) terminal.debug(frame);
  }
  if (options.json || options.agent) present({ json: { result: 'error', error }, lines: () => [] }, options, terminal);
}

export function describeError(thrown: unknown): { code: string; message: string; cure?: string } {
  if (thrown instanceof UnwedgeError) return { code: thrown.name, message: thrown.message, cure: thrown.cure };
  if (thrown instanceof Error && 'problem' in thrown) {
    const { code, cure } = thrown.problem as { code: string; cure?: string };
    return { code, message: thrown.message, cure };
  }
  // Its message is not ours, and could quote a secret.
  const name = thrown instanceof Error ? thrown.name : 'error';
  return {
    code: 'Unexpected',
    message: `An unexpected ${name} occurred.`,
    cure: 'Please report it, with the output of --verbose.',
  };
}
