import * as z from 'zod';
import type { Place } from './place.ts';
import { shellCommand } from './shell.ts';

const commandSchema = z.object({ argv: z.array(z.string()) });
export type Command = z.infer<typeof commandSchema>;

/** Text with commands in it. */
export type Prose = (string | Command)[];
export type CureStep = string | Command | Prose;

const partSchema = z.union([z.string(), commandSchema]);
/** Stands beside a cure's text wherever that holds a command. What version 0.1.0 stored has the text alone. */
export const cureStepsSchema = z.array(z.union([partSchema, z.array(partSchema)])).optional();

export const commandIn = (region: string, ...words: string[]): Command => ({ argv: [...words, '--region', region] });

/** With the account, so that under other credentials it stops, and reaches no stack of the same name. */
export const unwedgeIn = ({ account, region }: Pick<Place, 'account' | 'region'>, ...words: string[]): Command => ({
  argv: ['unwedge', ...words, '--region', region, '--account', account],
});

/** A template literal that keeps its commands whole. */
export const prose = (texts: TemplateStringsArray, ...values: CureStep[]): Prose =>
  texts.flatMap((text, index) => [text, values[index] ?? ''].flat()).filter(Boolean);

export const inlineCommand = (region: string, ...words: string[]): Prose => ['`', commandIn(region, ...words), '`'];

export const paragraph = (...sentences: (CureStep | false | undefined)[]): Prose =>
  sentences.flatMap((sentence) => (sentence ? [' ', sentence].flat() : [])).slice(1);

/** Commands are quoted for a shell, and one that is a step of its own starts with `$ `. */
export function stepText(step: CureStep): string {
  if (typeof step === 'string') return step;
  const parts = Array.isArray(step) ? step : ['$ ', step];
  return parts.map((part) => (typeof part === 'string' ? part : shellCommand(...part.argv))).join('');
}

export const holdsCommand = (...steps: CureStep[]): boolean => steps.flat().some((part) => typeof part !== 'string');

/** The fields of a deferral or a pre-flight note, whose `cure` has a line for each step. */
export const listedCure = (steps: CureStep[]) => ({
  cure: steps.map(stepText),
  cureSteps: holdsCommand(...steps) ? steps : undefined,
});

/** The fields of a finding or a failure, whose `cure` is one text. */
export const proseCure = (step: CureStep) => ({ ...listedCure([step]), cure: stepText(step) });

export const cureStepsOf = (record?: { cure?: string | string[]; cureSteps?: CureStep[] }): CureStep[] | undefined =>
  record?.cureSteps ?? (record?.cure ? [record.cure].flat() : undefined);
