import { readFile, writeFile } from 'node:fs/promises';
import * as z from 'zod';
import { asksForValues, isHarmlessRead } from '../../core/catalog/value-reads.ts';
import { groupBy } from '../../core/model/group-by.ts';
import { sourceFile } from './source-file.ts';

/** A line for each type whose registry schema has a read handler: the type, then the IAM actions that the handler lists. */
const TABLE = new URL('read-handlers.txt', import.meta.url);

const handlersSchema = z.object({ type: z.string(), read: z.array(z.string()).optional() });

const linesOf = async (file: string | URL) => (await readFile(file, 'utf8')).trim().split(/\r?\n/);

/** Rewrites the table from a file that has `{"type", "read"}` on each line. */
export async function importReadHandlers(file: string): Promise<void> {
  const handlers = (await linesOf(file)).map((line) => handlersSchema.parse(JSON.parse(line)));
  const lines = handlers.flatMap(({ type, read }) => (read ? [[type, ...new Set(read)].join(' ')] : []));
  await writeFile(TABLE, `${lines.sort().join('\n')}\n`);
}

export async function readHandlers(): Promise<Map<string, string[]>> {
  const rows = (await linesOf(TABLE)).map((line) => line.split(' '));
  return new Map(rows.map(([type = '', ...actions]) => [type, actions]));
}

/** Spelt out, the actions would fill eleven policies. So several of a service with one verb become a wildcard. */
function shortened(actions: string[]): string[] {
  const stemOf = (action: string) => /^[^:]+:(Describe|Get|List)/.exec(action)?.[0] ?? action;
  const spelt = actions.map((action) => action.replace(/^[^:]+/, (prefix) => prefix.toLowerCase()));
  return [...groupBy([...new Set(spelt)], stemOf)].flatMap(([stem, alike]) => (alike.length > 1 ? `${stem}*` : alike));
}

/** Of a type that the table lacks, nobody can say what a read would ask for, so it gets none. */
export async function deriveFromReadHandlers(publishedTypes: string[]): Promise<string> {
  const handlers = await readHandlers();
  const typesWhere = (test: (actions: string[]) => boolean) =>
    publishedTypes.filter((type) => test(handlers.get(type) ?? []));
  const quoted = (texts: string[]) => texts.toSorted().map((text) => `  '${text}',`);
  return sourceFile("scripts/generate/read-handlers.txt, which holds facts of AWS's registry schemas", [
    'export const HANDLER_ASKS_FOR_VALUES: ReadonlySet<string> = new Set([',
    ...quoted(typesWhere((actions) => actions.some(asksForValues))),
    ']);',
    '',
    'export const WITHOUT_USABLE_READ: ReadonlySet<string> = new Set([',
    ...quoted(typesWhere((actions) => !actions.some(isHarmlessRead))),
    ']);',
    '',
    'export const HANDLER_READS: readonly string[] = [',
    ...quoted(shortened([...handlers.values()].flat().filter(isHarmlessRead))),
    '];',
  ]);
}
