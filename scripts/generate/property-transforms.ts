import { readFile, writeFile } from 'node:fs/promises';
import * as z from 'zod';
import { sourceFile } from './source-file.ts';

const TABLE = new URL('../../core/properties/compare/property-transforms.generated.ts', import.meta.url);

const lineSchema = z.object({ type: z.string(), propertyTransform: z.record(z.string(), z.string()).optional() });

/** Rewrites the table from a file that has `{"type", "propertyTransform"}` on each line. */
export async function importPropertyTransforms(file: string): Promise<void> {
  const lines = (await readFile(file, 'utf8')).trim().split(/\r?\n/);
  const rows = lines.flatMap((line) => {
    const { type, propertyTransform = {} } = lineSchema.parse(JSON.parse(line));
    const transforms = Object.entries(propertyTransform).map(([pointer, expression]) => [
      pointer.split('/').slice(2).join('.'),
      expression,
    ]);
    return transforms.length > 0 ? [`  '${type}': ${JSON.stringify(Object.fromEntries(transforms))},`] : [];
  });
  await writeFile(
    TABLE,
    sourceFile("the registry's schemas, given with `--handlers`", [
      '/** By type and dotted path: JSONata expressions, joined by `$OR`, for what a read gives for a declared value. */',
      'export const PROPERTY_TRANSFORMS: Record<string, Record<string, string>> = {',
      ...rows.sort(),
      '};',
    ]),
  );
}
