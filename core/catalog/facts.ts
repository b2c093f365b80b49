import type { OwnType } from './declared-facts.ts';
import { identifierPartsOf } from './identifier-parts.ts';
import { OWN_TYPES } from './own-types.generated.ts';
import { HOLD_NO_DATA } from './type-lists.generated.ts';
import type { Unprobeable } from './unprobeable.ts';
import { whyUnprobeable } from './unprobeable.ts';

/** Not a CloudFormation type: an object such as a code archive, with the properties `Bucket`, `Key` and `VersionId`. */
export const S3_OBJECT_TYPE = 'AWS::S3::Object';

export interface TypeFacts
  extends Pick<OwnType, 'actions' | 'holdsData' | 'listHidesAge' | 'isListedByRevision' | 'reversal'> {
  probe: 'own' | 'generic' | 'none';
  /** Why the probe is `none`. */
  unprobeable?: Unprobeable;
  /** The top-level template properties that a probe needs beside the physical id. */
  needs: string[];
  idIsNeverReissued: boolean;
}

// What can stand in a template for a part of the Cloud Control identifier, or shows that AWS deletes the resource.
const ALSO_NEEDS = new Map([
  ['AWS::ApplicationAutoScaling::ScalingPolicy', ['ScalingTargetId']],
  ['AWS::AutoScaling::ScheduledAction', ['Recurrence', 'EndTime']],
]);

export function topLevelNeeds({ needs = [] }: { needs?: string[] }): string[] {
  return [...new Set(needs.map((path) => path.replace(/\..*/, '')))];
}

export function factsOf(type: string): TypeFacts {
  const own = OWN_TYPES.get(type);
  if (own) {
    const { actions, holdsData, idIsNeverReissued = false, listHidesAge, isListedByRevision, reversal } = own;
    const needs = topLevelNeeds(own);
    return { probe: 'own', needs, actions, holdsData, idIsNeverReissued, listHidesAge, isListedByRevision, reversal };
  }
  // A type that nobody described is taken to hold data under a name that can be reused.
  const cautious = { needs: [], actions: [], holdsData: !HOLD_NO_DATA.test(type), idIsNeverReissued: false };
  const unprobeable = whyUnprobeable(type);
  if (unprobeable) return { ...cautious, probe: 'none', unprobeable };
  const declaredParts = (identifierPartsOf(type) ?? []).filter((part) => !part.isPhysicalId);
  const needs = [...declaredParts.map((part) => part.name), ...(ALSO_NEEDS.get(type) ?? [])];
  return { ...cautious, probe: 'generic', needs, actions: ['cloudformation:GetResource'] };
}
