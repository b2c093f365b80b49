import { factsOf } from '../../catalog/facts.ts';
import type { TypeSchema } from '../../catalog/schema.ts';
import { schemaCache } from '../../records/schemas.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';
import { valuesAt } from '../../template/paths.ts';
import { isResolved } from '../../template/unresolved.ts';
import type { Edit } from './edits.ts';
import type { Change } from './report.ts';
import { likeness } from './sameness.ts';

/** The registry has no schema for a custom resource, so it is not asked. */
export function schemasOf(ports: ScanPorts): (type: string) => Promise<TypeSchema | undefined> {
  const cached = schemaCache(ports);
  return async (type) => (factsOf(type).unprobeable === 'custom' ? undefined : cached(type));
}

const withoutLists = (steps: string[]): string[] => steps.filter((step) => step !== '*');

function effectOn(schemaPath: string, { shape, deployed, next, isCertain, causedBy }: Edit): Change['replaces'] {
  const [fixed, edited] = [withoutLists(schemaPath.split('.')), withoutLists(shape)];
  if (!fixed.every((step, index) => (edited[index] ?? step) === step)) return undefined;
  const below = fixed.slice(edited.length);
  if (below.length === 0) return isCertain ? 'always' : 'maybe';
  // The edit is of a whole block, of which only a part is fixed.
  const [ours, theirs] = [valuesAt(deployed, below), valuesAt(next, below)];
  if (!isResolved([ours, theirs])) return 'maybe';
  if (likeness(ours, theirs) === 'different') return 'always';
  return causedBy.length > 0 && theirs.length > 0 ? 'maybe' : undefined;
}

/** Whether the edit takes a new resource. Without a schema, as for a custom resource, any edit may. */
export function replacementBy(edit: Edit, schema: TypeSchema | undefined): Change['replaces'] {
  if (!schema) return 'maybe';
  const effects = schema.createOnly.map((path) => effectOn(path, edit));
  if (effects.includes('always')) return 'always';
  const isConditional = schema.conditionalCreateOnly.some((path) => effectOn(path, edit));
  return isConditional || effects.includes('maybe') ? 'maybe' : undefined;
}
