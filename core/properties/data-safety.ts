import { factsOf } from '../catalog/facts.ts';
import { descriptionOf } from '../catalog/types.ts';
import { textOf } from '../model/values.ts';
import { isTagsProperty } from './compare/tags.ts';

/** A path to set back. `values` is left out where a ticket does not show them; the operation then asks again. */
export interface Reversal {
  path: string;
  values?: { declared?: unknown; live?: unknown };
}

/** On a type that holds none, these still decide how long data elsewhere lives, or which messages are thrown away. */
const GOVERNS_DATA = /Retention|Lifecycle|Archive|Filter(Criteria|Policy)|Maximum(Record|Event)Age|Volume|BlockDevice/;

/** Whether setting the path back could destroy stored data, or take away what protects it. */
export function mayLoseData(type: string, { path, values }: Reversal): boolean {
  const [top = ''] = path.split('.');
  if (isTagsProperty(top) || top === 'Description') return false;
  if (!factsOf(type).holdsData) return GOVERNS_DATA.test(path);
  // On a type that holds data, what the catalog does not list is taken to be able to lose some.
  const { always = '', upwards = '', onlyTo = {} } = descriptionOf(type).safeReverts ?? {};
  const isAmong = (paths: string) => paths.match(/\S+/g)?.some((listed) => `${path}.`.startsWith(`${listed}.`));
  if (isAmong(always)) return false;
  const [declared, live] = [textOf(values?.declared), textOf(values?.live)];
  // No live value is a default or no limit at all, as for a log group that keeps its events for ever.
  if (isAmong(upwards)) return values !== undefined && !(Number(declared) >= Number(live));
  const [, safeValue] = Object.entries(onlyTo).find(([listed]) => isAmong(listed)) ?? [];
  return safeValue === undefined || (values !== undefined && declared !== safeValue);
}
