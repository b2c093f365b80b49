import jsonPatch from 'fast-json-patch';
import { parsedJson } from '../../model/parsed-json.ts';
import type { PatchOperation } from '../../model/ports/resource-updater.ts';
import { type Fields, textOf } from '../../model/values.ts';
import type { ValueDifference } from '../../properties/compare/comparison.ts';

/** A template may spell a number or a document as text. Cloud Control takes only the type that it returns. */
function inTypeOf(live: unknown, declared: unknown): unknown {
  const text = textOf(declared);
  if (typeof live === 'string') return text ?? JSON.stringify(declared);
  if (typeof live === 'number' && text?.trim() && Number.isFinite(Number(text))) return Number(text);
  if (typeof live === 'boolean' && /^(true|false)$/i.test(text ?? '')) return text?.toLowerCase() === 'true';
  return typeof live === 'object' ? parsedJson(declared) : declared;
}

/** Removals come last, and from the end of a list, so that no index moves under another operation. */
function editsOf(differences: readonly ValueDifference[]): PatchOperation[] {
  const removals = differences.filter(({ kind }) => kind === 'added').map(({ pointer }) => pointer);
  return [
    ...differences
      .filter(({ kind }) => kind !== 'added')
      .map(({ kind, pointer: path, live, declared }): PatchOperation => {
        return { op: kind === 'missing' ? 'add' : 'replace', path, value: structuredClone(inTypeOf(live, declared)) };
      }),
    ...removals
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((path): PatchOperation => ({ op: 'remove', path })),
  ];
}

/**
 * The patch that undoes these differences and no others, and the model that it leaves. Undefined if none does.
 * Cloud Control reads the resource again and may get a list in another order, so a list is sent whole, never by index.
 */
export function patchFor(differences: readonly ValueDifference[], live: Fields) {
  let patched: Fields;
  try {
    patched = jsonPatch.applyPatch(live, editsOf(differences), true, false).newDocument;
  } catch {
    return undefined;
  }
  const paths = differences.map(({ pointer, property }) => pointer.split('/', property.length + 1).join('/'));
  const patch = [...new Set(paths)].sort().flatMap((path): PatchOperation[] => {
    const [before, value] = [live, patched].map((model): unknown => jsonPatch.getValueByPointer(model, path));
    if (before === undefined) return [{ op: 'add', path, value }];
    const unchanged: PatchOperation[] = textOf(before) === undefined ? [] : [{ op: 'test', path, value: before }];
    return [...unchanged, value === undefined ? { op: 'remove', path } : { op: 'replace', path, value }];
  });
  return { patch, patched };
}
