import { groupBy } from '../model/group-by.ts';
import { idsOf } from '../model/operation.ts';
import type { Cloud } from '../model/ports/cloud.ts';
import { own } from '../model/values.ts';
import { isReturnedAs } from '../template/deployed-text.ts';
import { readDocument } from '../template/document.ts';
import { writeValues } from '../template/edit.ts';
import { hasDoubtfulText, isSyntax, questionMarksIn, type Text, textsIn } from '../template/lost-text.ts';
import { referencesIn } from '../template/references.ts';
import { wasUploaded } from './deploy-bucket.ts';
import { type DeployedStack, probeTargetOf } from './deployed.ts';

// Settles each `?` of a deployed template from evidence. The ticket and the worker both go by this.

export interface TrueText {
  /** With the lost characters that could be found put back. */
  text: string;
  /** Where a `?` is left that may be a lost character, as `Section` or `Section.Name`. */
  doubts: string[];
}
export type TrueTexts = Record<'original' | 'processed', TrueText>;

const LOST = false;
/** What a text truly is, or only that it has lost something. Undefined where the evidence does not say. */
type Reading = string | typeof LOST | undefined;

const differs = (reading: Reading, text: string): boolean => reading !== undefined && reading !== text;

const stringsIn = (value: unknown): string[] => textsIn(value).map(({ text }) => text);
const wordsIn = (text: string): string[] => text.match(/[\w?\P{ASCII}]+/gu) ?? [];

/** What the intact texts say of one, if at least `least` of them would be returned as it. */
function readingAmong(intact: string[], text: string, least = 1): Reading {
  const alike = intact.filter((one) => isReturnedAs(one, text));
  if (alike.length >= least && new Set(alike).size === 1) return alike[0];
  return alike.some((one) => one !== text) ? LOST : undefined;
}

/** One property's texts against its live value. Each needs a match of its own, as a part may be write-only. */
function liveReadings(marks: Text[], live: string[]): [Text, Reading][] {
  const byCount = (declared: string[], intact: string[]): ((text: string) => Reading) => {
    const same = groupBy(declared, (text) => text);
    const readings = new Map<string, Reading>(
      [...same].map(([text, { length }]) => [text, readingAmong(intact, text, length)]),
    );
    return (text: string) => readings.get(text);
  };
  const asked = (text: string) => wordsIn(text).filter((word) => word.includes('?'));
  const declared = marks.map(({ text }) => text);
  const ofWhole = byCount(declared, live);
  // A function's argument is only a part of the live value, and a service can lay a document out anew.
  const ofWord = byCount(declared.flatMap(asked), live.flatMap(wordsIn));
  return marks.map((mark): [Text, Reading] => {
    const whole = ofWhole(mark.text);
    if (whole !== undefined) return [mark, whole];
    const words = asked(mark.text);
    if (words.every((word) => ofWord(word) === word)) return [mark, mark.text];
    return [mark, words.some((word) => differs(ofWord(word), word)) ? LOST : undefined];
  });
}

/** Cloud Control is never asked about a type whose read can give a secret. */
async function readLive(deployed: DeployedStack, marks: Text[], cloud: Cloud): Promise<Map<Text, Reading>> {
  const read = cloud.properties.survey();
  const inProperties = marks.filter(({ path }) => path[0] === 'Resources' && path[2] === 'Properties');
  const readings = [...groupBy(inProperties, ({ path }) => String(path[1]))].map(async ([logicalId, ofResource]) => {
    const target = probeTargetOf(deployed, logicalId);
    if (!target) return [];
    const { type, physicalId } = target;
    const { model } = await read({ type, physicalId, properties: deployed.resolver.propertiesOf(logicalId) });
    const byProperty = groupBy(ofResource, ({ path }) => String(path[3]));
    return [...byProperty].flatMap(([name, ofProperty]) => liveReadings(ofProperty, stringsIn(own(model, name))));
  });
  return new Map((await Promise.all(readings)).flat());
}

function settle(text: string, marks: Text[], readingOf: (mark: Text) => Reading): TrueText {
  const readings = marks.map((mark) => ({ ...mark, value: readingOf(mark) ?? (isSyntax(mark) ? mark.text : LOST) }));
  const damaged = readings.filter(({ text, value }) => value !== text);
  const found = damaged.filter(({ value, isPlain, path }) => value !== LOST && isPlain && path[0] === 'Resources');
  const values = found.map(({ path: [, name, ...path], value }) => ({
    section: 'Resources' as const,
    name: String(name),
    path,
    value,
  }));
  const edited = values.length > 0 ? writeValues(text, values) : { text };
  const left = 'text' in edited ? damaged.filter((one) => !found.includes(one)) : damaged;
  const doubts = [...new Set(left.map(({ path }) => path.slice(0, 2).join('.')))];
  return { text: 'text' in edited ? edited.text : text, doubts };
}

/** `knownText` is a file that has been found to match `originalText`. A template without a `?` costs no call. */
export async function trueTextsOf(
  deployed: DeployedStack,
  originalText: string,
  knownText: string | undefined,
  cloud: Cloud,
): Promise<TrueTexts> {
  const { stack, templateText } = deployed;
  const isTransformed = templateText !== originalText;
  const known = knownText === undefined ? undefined : { text: knownText, doubts: [] };
  if (known && !isTransformed) return { original: known, processed: known };

  const marksOf = (text: string) => (text.includes('?') ? questionMarksIn(readDocument(text).value) : []);
  const marks = marksOf(templateText);
  const originalMarks = isTransformed ? marksOf(originalText) : [];
  const live = await readLive(deployed, marks, cloud);
  const isOpen = [...marks, ...originalMarks].some((mark) => live.get(mark) === undefined && !isSyntax(mark));
  // The bucket can also hold an older template, which had a `?` where this one has lost a character.
  const isContradicted = marks.some((mark) => differs(live.get(mark), mark.text));
  const isUploaded = !known && isOpen && !isContradicted && (await wasUploaded(stack, originalText, cloud));
  const whole = isUploaded ? { text: originalText, doubts: [] } : known;

  // A transform copies most texts as they are, so each stage can speak for the other.
  const intactIn = (stage?: TrueText) => (stage?.doubts.length === 0 ? stringsIn(readDocument(stage.text).value) : []);
  const inOriginal = marks.length > 0 ? intactIn(whole) : [];
  const processed = settle(templateText, marks, (mark) => live.get(mark) ?? readingAmong(inOriginal, mark.text));
  if (whole || !isTransformed) return { original: whole ?? processed, processed };
  const inProcessed = originalMarks.length > 0 ? intactIn(processed) : [];
  return { original: settle(originalText, originalMarks, ({ text }) => readingAmong(inProcessed, text)), processed };
}

/** Whether no `?` among the resource's resolved properties can be a lost character, given the true processed text. */
export function isIntact(logicalId: string, { template, stack, resolver }: DeployedStack, { doubts }: TrueText) {
  const declared = template.Resources[logicalId];
  const used = new Set(idsOf(referencesIn(declared)));
  const parameters = stack.parameters.filter(({ key }) => used.has(key));
  const texts = textsIn(declared);
  const imported = texts.some(({ text }) => text === 'Fn::ImportValue') ? resolver.propertiesOf(logicalId) : {};
  // A template cannot vouch for what comes from outside it.
  const outside = [parameters.map(({ value, resolvedValue }) => resolvedValue ?? value), stack.tags, imported];
  const isDoubted = doubts.some((place) => place === `Resources.${logicalId}` || place.startsWith('Mappings.'));
  return !isDoubted && !hasDoubtfulText(outside);
}
