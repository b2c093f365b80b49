import { isDeepStrictEqual } from 'node:util';
import { hasCode } from '../model/errors.ts';
import { type Fields, intrinsicOf, isFields, listOf, own, textOf } from '../model/values.ts';
import { readDocument, withoutBom } from './document.ts';
import type { Expression, Path } from './expressions.ts';
import { type Entry, entryOf, type Layout, layoutOf } from './layout.ts';
import type { Marker } from './marker.ts';
import { MARKER_KEY } from './marker.ts';
import { templateOf } from './parse.ts';
import { mentionsAny } from './references.ts';
import { Splicer } from './splicer.ts';

type RefusalCause =
  | 'unreadable-template'
  | 'resource-not-in-text'
  | 'output-not-in-text'
  | 'metadata-not-a-mapping'
  | 'still-referenced'
  | 'edit-not-verified';

type Refusal = { refused: RefusalCause };
export type EditResult = { text: string } | Refusal;
/** `placeholder` is the logical id of the resource put in because a template cannot be without one. */
export type RemovalResult = { text: string; placeholder?: string } | Refusal;

export const PLACEHOLDER_ID = 'UnwedgePlaceholder';
const PLACEHOLDER_TYPE = 'AWS::CloudFormation::WaitConditionHandle';

interface Draft {
  document: Fields;
  resources: Fields;
  root: Layout;
  splicer: Splicer;
  /** The edited text, provided that it reads as exactly this document. */
  finish(intended: Fields): EditResult;
}

/** Sets `DeletionPolicy: Retain` on each resource, and nothing else: an edit of its Metadata can call its handler. */
export function retain(text: string, logicalIds: readonly string[]): EditResult {
  const Resources = Object.fromEntries(logicalIds.map((logicalId) => [logicalId, { DeletionPolicy: 'Retain' }]));
  return applyPatch(openDraft(text, logicalIds), { Resources });
}

/** Puts markers where version 0.1 had them: in each resource's own Metadata. Operation ids go by logical id. */
export function withResourceMarkers(text: string, markers: ReadonlyMap<string, string>): EditResult {
  const patches = [...markers].map(([logicalId, id]) => [logicalId, { Metadata: { [MARKER_KEY]: id } }]);
  return applyPatch(openDraft(text, [...markers.keys()]), { Resources: Object.fromEntries(patches) });
}

/** Adds a resource that exists only inside CloudFormation, and that makes it read these attributes. */
export function addPlaceholder(text: string, attributes: readonly string[][]): RemovalResult {
  const draft = openDraft(text, []);
  const placeholder = PLACEHOLDER_ID + ('resources' in draft && PLACEHOLDER_ID in draft.resources ? '2' : '');
  const reads = attributes.length > 0 && { Metadata: { Reads: attributes.map((one) => ({ 'Fn::GetAtt': one })) } };
  const result = applyPatch(draft, { Resources: { [placeholder]: { Type: PLACEHOLDER_TYPE, ...reads } } });
  return 'text' in result ? { ...result, placeholder } : result;
}

/** With this marker in place of any that it has, or with none. */
export function withMarker(text: string, marker: Marker | undefined): EditResult {
  const draft = openDraft(text, []);
  if ('refused' in draft) return draft;
  const { Metadata } = draft.document;
  if (own(Metadata, MARKER_KEY) !== undefined) {
    const unmarked = draft.finish(dropEntries(draft, 'Metadata', new Set([MARKER_KEY])));
    return 'text' in unmarked ? withMarker(unmarked.text, marker) : unmarked;
  }
  if (!marker) return { text };
  if (!takesMarker(Metadata)) return { refused: 'metadata-not-a-mapping' };
  return applyPatch(draft, { Metadata: { [MARKER_KEY]: { ...marker } } });
}

/** Writes each value at its place. A list that holds one is written anew as a whole. */
export function writeValues(text: string, values: readonly Expression[]): EditResult {
  const draft = openDraft(text, []);
  if ('refused' in draft) return draft;
  const written = (current: unknown, [step, ...rest]: Path, value: unknown): unknown => {
    if (step === undefined) return value;
    if (typeof step === 'string') return { ...Object(current), [step]: written(own(current, step), rest, value) };
    return listOf(current).map((item, index) => (index === step ? written(item, rest, value) : item));
  };
  const entries: Record<Expression['section'], Fields> = { Resources: {}, Outputs: {} };
  for (const { section, name, path, value } of values) {
    const current = own(entries[section], name) ?? own(draft.document[section], name);
    if (current !== undefined) entries[section][name] = written(current, path, value);
  }
  const sections = Object.entries(entries).filter(([, changed]) => Object.keys(changed).length > 0);
  return applyPatch(draft, Object.fromEntries(sections));
}

function applyPatch(draft: Draft | Refusal, patch: Fields): EditResult {
  if ('refused' in draft) return draft;
  patchMap(draft.splicer, draft.root, draft.document, patch);
  return draft.finish(patched(draft.document, patch));
}

/** A key beside a function would turn it into plain data. Only `Fn::Transform` may have neighbours. */
function takesMarker(metadata: unknown): boolean {
  if (metadata === undefined || metadata === null) return true;
  return isFields(metadata) && (intrinsicOf(metadata)?.name ?? 'Fn::Transform') === 'Fn::Transform';
}

/** Takes out the resources, the named Outputs and each DependsOn entry that names one of the resources. */
export function removeResources(
  text: string,
  logicalIds: readonly string[],
  outputKeys: readonly string[],
): RemovalResult {
  const draft = openDraft(text, logicalIds);
  if ('refused' in draft) return draft;
  const { document, root, splicer } = draft;
  const section = entryOf(root, 'Resources')?.value;
  if (!section) return { refused: 'resource-not-in-text' };
  if (outputKeys.some((key) => own(document.Outputs, key) === undefined)) return { refused: 'output-not-in-text' };

  const doomed = new Set(logicalIds);
  const kept = Object.entries(without(draft.resources, doomed)).map(([logicalId, resource]) => [
    logicalId,
    dropDependsOn(splicer, section, logicalId, resource, doomed),
  ]);
  const placeholder = kept.length === 0 ? PLACEHOLDER_ID + (doomed.has(PLACEHOLDER_ID) ? '2' : '') : undefined;
  const resources = placeholder ? { [placeholder]: { Type: PLACEHOLDER_TYPE } } : Object.fromEntries(kept);
  const entries = entriesNamed(section, doomed);
  const replaced = placeholder && entries.shift();
  if (replaced) splicer.replaceEntry(section, replaced, resources);
  splicer.remove(section, entries);

  const intended = { ...dropEntries(draft, 'Outputs', new Set(outputKeys)), Resources: resources };
  if (mentionsAny([resources, own(intended, 'Outputs'), document.Globals], doomed))
    return { refused: 'still-referenced' };
  const result = draft.finish(intended);
  return placeholder && 'text' in result ? { ...result, placeholder } : result;
}

/** Takes entries out of a section, and the section with its last one. */
function dropEntries({ document, root, splicer }: Draft, name: string, keys: Set<string>): Fields {
  const section = entryOf(root, name)?.value;
  const entries = document[name];
  if (keys.size === 0 || !section || !isFields(entries)) return document;
  const kept = without(entries, keys);
  if (Object.keys(kept).length > 0) {
    splicer.remove(section, entriesNamed(section, keys));
    return { ...document, [name]: kept };
  }
  const emptied = new Set([name]);
  splicer.remove(root, entriesNamed(root, emptied));
  return without(document, emptied);
}

function dropDependsOn(splicer: Splicer, section: Layout, id: string, resource: unknown, doomed: Set<string>): unknown {
  const names = listOf(own(resource, 'DependsOn'));
  const isDoomed = (name: unknown) => doomed.has(textOf(name) ?? '');
  if (!isFields(resource) || !names.some(isDoomed)) return resource;
  const DependsOn = names.filter((name) => !isDoomed(name));
  const map = entryOf(section, id)?.value;
  const list = entryOf(map, 'DependsOn')?.value;
  const isItsOwn = map && list && !map.shared && !list.shared && !entryOf(map, '<<');
  if (isItsOwn && DependsOn.length === 0) {
    const key = new Set(['DependsOn']);
    splicer.remove(map, entriesNamed(map, key));
    return without(resource, key);
  }
  if (isItsOwn && list.kind === 'list' && list.entries.every(({ value }) => !value.prefixed)) {
    splicer.remove(
      list,
      list.entries.filter((_, index) => isDoomed(names[index])),
    );
  } else {
    patchMap(splicer, section, { [id]: resource }, { [id]: { DependsOn } });
  }
  return { ...resource, DependsOn };
}

const entriesNamed = (map: Layout, keys: Set<string>): Entry[] =>
  map.entries.filter(({ key }) => key !== undefined && keys.has(key));

const without = (fields: Fields, keys: Set<string>): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.has(key)));

/** A function call is replaced as a whole, and any other mapping key by key. */
function isMerged(before: unknown, change: unknown): boolean {
  const call = intrinsicOf(before);
  // A mapping under the one key can be a resource named `Ref`, or an `Fn::Transform`, which may have neighbours.
  return (
    isFields(before) &&
    isFields(change) &&
    (!call || (isFields(call.argument) && ['Ref', 'Fn::Transform'].includes(call.name)))
  );
}

/** The patch's own keys, each with its whole new value. */
function changedFields(current: unknown, patch: Fields): Fields {
  return Object.fromEntries(
    Object.entries(patch).map(([key, value]) => [
      key,
      isMerged(own(current, key), value) ? patched(own(current, key), value as Fields) : value,
    ]),
  );
}

const patched = (current: unknown, patch: Fields): Fields => ({
  ...(isFields(current) && current),
  ...changedFields(current, patch),
});

/** Writes a patch into a mapping's text. What other places share through an alias is overlaid, never changed. */
function patchMap(splicer: Splicer, map: Layout, current: unknown, patch: Fields): void {
  const added: [string, unknown][] = [];
  for (const [key, wanted] of Object.entries(changedFields(current, patch))) {
    const [before, change, entry] = [own(current, key), patch[key], entryOf(map, key)];
    if (isDeepStrictEqual(before, wanted)) continue;
    if (!entry) added.push([key, wanted]);
    else if (!isMerged(before, change)) splicer.replaceValue(map, entry, wanted);
    else if (entry.value.kind === 'alias' || entry.value.shared)
      splicer.overlay(map, entry, changedFields(before, change as Fields));
    else patchMap(splicer, entry.value, before, change as Fields);
  }
  splicer.insert(map, Object.fromEntries(added));
}

function openDraft(text: string, logicalIds: readonly string[]): Draft | Refusal {
  const read = unlessUnreadable(() => {
    const { format, value } = readDocument(text);
    return { format, document: value, declared: templateOf(value).Resources };
  });
  if (!read || !isFields(read.document.Resources)) return { refused: 'unreadable-template' };
  if (!logicalIds.every((logicalId) => logicalId in read.declared)) return { refused: 'resource-not-in-text' };
  const body = withoutBom(text);
  const { root, aliases } = layoutOf(body, read.format);
  const splicer = new Splicer(body, read.format);
  const finish = (intended: Fields): EditResult => {
    const edited = text.slice(0, text.length - body.length) + splicer.result(aliases);
    const reread = unlessUnreadable(() => readDocument(edited));
    // Broken JSON can still read as YAML. The other way round is harmless, as JSON is YAML too.
    const keepsFormat = read.format === 'yaml' || reread?.format === 'json';
    const isIntended = keepsFormat && isDeepStrictEqual(reread?.value, intended);
    return isIntended ? { text: edited } : { refused: 'edit-not-verified' };
  };
  return { document: read.document, resources: read.document.Resources, root, splicer, finish };
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'BadTemplate', 'LimitExceeded')) return undefined;
    throw error;
  }
}
