import { factsOf } from './facts.ts';
import { HOLD_DATA } from './type-lists.generated.ts';

/** `maybe` is for a custom resource, a nested stack, and a type that nobody has described. */
export function storesData(type: string): 'yes' | 'maybe' | 'no' {
  const { holdsData, unprobeable } = factsOf(type);
  if (!holdsData || unprobeable === 'no-resource') return 'no';
  return HOLD_DATA.test(type) ? 'yes' : 'maybe';
}
