import { defer, removeInSource } from '../model/deferrals.ts';
import type { Operation, OperationItem } from '../model/operation.ts';
import { endsOnOriginal, idsOf, isLeaving, itemsToRemove } from '../model/operation.ts';
import { own } from '../model/values.ts';
import { readDocument } from '../template/document.ts';
import type { RemovalResult } from '../template/edit.ts';
import {
  addPlaceholder,
  removeResources,
  retain,
  withMarker,
  withResourceMarkers,
  writeValues,
} from '../template/edit.ts';
import { MARKER_KEY, markerOf } from '../template/marker.ts';
import { parseTemplate } from '../template/parse.ts';
import { Halt } from './halt.ts';
import { outputsUsing, readersOf } from './protection.ts';
import type { Pin } from './tickets/pins.ts';

// The templates of an operation's updates, each a pure function of the one before. A ticket tries them on paper.

type Edited = Exclude<RemovalResult, { refused: unknown }>;
export type Edits = Pick<Operation, 'id' | 'stackId' | 'items' | 'converge'>;

function accepted(operation: Edits, result: RemovalResult): Edited {
  if ('text' in result) return result;
  const explanation = `The template cannot be edited safely (${result.refused}).`;
  const cure = removeInSource(operation, idsOf(operation.items.filter(isLeaving)));
  throw new Halt('end', defer({ stackId: operation.stackId }, 'template-not-editable', explanation, cure));
}

/** Without these resources, and those of these Outputs that it still has. */
function without(operation: Edits, text: string, logicalIds: string[], outputs: string[]): Edited {
  const declared = Object.keys(readDocument(text).value.Outputs ?? {});
  const keys = outputs.filter((key) => declared.includes(key));
  if (logicalIds.length + keys.length === 0) return { text };
  return accepted(operation, removeResources(text, logicalIds, keys));
}

/** What an earlier operation left unfinished stays marked, so that it stays a finding. */
function marked(operation: Edits, text: string, rebuilding: readonly OperationItem[]): string {
  const template = parseTemplate(text);
  const flipped = operation.items.filter(({ protection }) => protection === 'flip' || protection === 'flipped');
  const Retained = idsOf(flipped.filter((item) => isLeaving(item) && item.logicalId in template.Resources));
  const Rebuilding = {
    ...markerOf(template)?.Rebuilding,
    ...Object.fromEntries(rebuilding.map(({ logicalId, resourceType }) => [logicalId, resourceType])),
  };
  const parts = Object.entries({ Retained, Rebuilding }).filter(([, part]) => Object.keys(part).length > 0);
  const marker = parts.length > 0 ? { Id: operation.id, ...Object.fromEntries(parts) } : undefined;
  return accepted(operation, withMarker(text, marker)).text;
}

const retained = (operation: Edits, text: string, items: OperationItem[]): string =>
  items.length > 0 ? accepted(operation, retain(text, idsOf(items))).text : text;

const pinned = (operation: Edits, text: string, pins: readonly Pin[]): string =>
  pins.length > 0 ? accepted(operation, writeValues(text, pins)).text : text;

export const itemsToFlip = ({ items }: Pick<Edits, 'items'>) =>
  items.filter(({ protection, progress }) => protection === 'flip' && progress === 'pending');

export const withStaleReaders = ({ items }: Pick<Edits, 'items'>) => items.filter(({ readers }) => readers === 'stale');

export const needsRemoval = (operation: Pick<Edits, 'items' | 'converge'>): boolean =>
  itemsToRemove(operation).length + withStaleReaders(operation).length > 0;

export function flipText(operation: Edits, text: string, pins: readonly Pin[]): string {
  const items = itemsToFlip(operation);
  if (items.length === 0) return text;
  const flipped = retained(operation, pinned(operation, text, pins), items);
  return marked(operation, without(operation, flipped, [], outputsUsing(itemsToRemove(operation))).text, []);
}

export function removalText(operation: Edits, text: string, pins: readonly Pin[]): Edited {
  const items = itemsToRemove(operation);
  const unread = pinned(operation, text, pins);
  const removed = without(operation, unread, idsOf(items), outputsUsing(items));
  const stale = idsOf(withStaleReaders(operation));
  const attributes = pins.flatMap((pin) => pin.attributes ?? []).filter(([id = '']) => stale.includes(id));
  // Pins alone change no resolved value, and CloudFormation refuses an update that changes nothing. It may also go by
  // the attributes that it remembers, until a resource that it creates or updates reads them.
  const edited = stale.length > 0 ? accepted(operation, addPlaceholder(removed.text, attributes)) : removed;
  return { ...edited, text: marked(operation, edited.text, operation.items.filter(endsOnOriginal)) };
}

/** The original template, with what was forgotten staying as the forget left it. */
export function redeployText(operation: Edits, original: string): string {
  const forgotten = operation.items.filter(({ route }) => route === 'forget');
  if (operation.converge === 'now') return without(operation, original, idsOf(forgotten), outputsUsing(forgotten)).text;
  const flipped = forgotten.filter(({ protection }) => protection === 'flip' || protection === 'flipped');
  return flipped.length > 0
    ? marked({ ...operation, items: flipped }, retained(operation, original, flipped), [])
    : original;
}

/**
 * Version 0.1 let a forget share an operation with a redeploy although the template still read the forgotten resource.
 * Those references stay pinned, or the original text would fail on them.
 */
export function pinsThatStay({ items, converge }: Edits, pins: readonly Pin[]): Pin[] {
  const forgotten = items.filter((item) => item.route === 'forget' && readersOf(item).length > 0);
  const ids = converge === 'now' ? [] : idsOf(forgotten);
  return pins.filter(({ reads }) => reads.every((logicalId) => ids.includes(logicalId)));
}

/** The text with those pins, and with the markers that version 0.1 has put on the forgotten resources. */
export function keepingForget(operation: Edits, text: string, deployedText: string, pins: readonly Pin[]): string {
  const { Resources } = parseTemplate(deployedText);
  const isMarked = (logicalId: string) => own(Resources[logicalId]?.Metadata, MARKER_KEY) === operation.id;
  const markers = new Map(
    idsOf(operation.items.filter(isLeaving))
      .filter(isMarked)
      .map((id) => [id, operation.id]),
  );
  const unread = pinned(operation, text, pins);
  return markers.size > 0 ? accepted(operation, withResourceMarkers(unread, markers)).text : unread;
}

/** A transform hides references and resources in the original text, so pins and removals go into what it made. */
export const editsProcessed = ({ items }: Pick<Edits, 'items'>, pins: readonly Pin[]): boolean =>
  pins.length > 0 || items.some(endsOnOriginal);

/** Every template that the operation will deploy, in order. */
export function allTexts(
  operation: Edits,
  { original, processed }: Record<'original' | 'processed', string>,
  pins: Pin[],
) {
  const start = editsProcessed(operation, pins) ? processed : original;
  const flipped = flipText(operation, start, pins);
  return [
    ...(flipped === start ? [] : [flipped]),
    ...(needsRemoval(operation) ? [removalText(operation, flipped, pins).text] : []),
    ...(operation.items.some(endsOnOriginal) ? [redeployText(operation, original)] : []),
  ];
}
