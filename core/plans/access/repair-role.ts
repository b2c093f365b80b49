import { isHarmlessRead } from '../../catalog/value-reads.ts';
import { globMatcher } from '../../model/glob.ts';
import { arnIn, type Place } from '../../model/place.ts';
import type { OwnCall } from '../../stacks/own-calls.ts';

/** The one parameter that the hub's repair role may read. Every stack of the CDK names it. */
export const bootstrapVersion = (place: Place): string => arnIn(place, 'ssm', 'parameter/cdk-bootstrap/*/version');

/** Whether CloudFormation can make this call in a session of the repair role, which reads what a scan does. */
export function mayReadAsRepairRole({ does, actions, arn = '' }: OwnCall, place: Place): boolean {
  return does === 'read' && (actions.some(isHarmlessRead) || globMatcher(bootstrapVersion(place))(arn));
}
