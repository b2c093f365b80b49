import { whyUnprobeable } from '../catalog/unprobeable.ts';
import type { GapCause } from '../model/gap.ts';
import type { ProbeTarget } from '../model/ports/prober.ts';
import type { LiveRead } from '../model/ports/property-reader.ts';
import type { Fields } from '../model/values.ts';
import type { NativeResult } from './native/detect-stack.ts';
import { disputedProperties } from './native/models.ts';

export type Unread = { cause: GapCause; detail?: string };
export type Observed = { source: 'read' | 'native'; declared: Fields; live: Fields };

/** The target carries all of the resource's declared properties. */
export async function observeByReading(
  target: ProbeTarget,
  read: (target: ProbeTarget) => Promise<LiveRead>,
): Promise<Observed | Unread> {
  const refusal = whyUnprobeable(target.type);
  if (refusal) return { cause: refusal === 'secret-read' ? refusal : 'properties-unsupported' };
  if (target.type === 'AWS::EC2::SecurityGroup' && !target.physicalId.startsWith('sg-')) {
    const detail = 'Without a VpcId, CloudFormation knows the group by its name, and Cloud Control reads by id.';
    return { cause: 'properties-unsupported', detail };
  }
  const { presence, model } = await read(target);
  if (model) return { source: 'read', declared: target.properties, live: model };
  if (presence.state === 'not-read') {
    return { cause: presence.cause === 'unsupported-type' ? 'properties-unsupported' : presence.cause };
  }
  return { cause: 'read-failed', detail: 'evidence' in presence ? presence.evidence : 'The reply had no properties.' };
}

/** Only a row of this detection, about this very resource, says anything. */
export function observeNatively(
  { owner, physicalId, properties }: ProbeTarget,
  result: NativeResult,
): Observed | Unread {
  const row = result.rows.get(owner?.logicalId ?? '');
  if (row?.status === 'IN_SYNC' || row?.status === 'MODIFIED') {
    const isReadable = row.status === 'IN_SYNC' || (row.differences.length > 0 && Object.keys(row.actual).length > 0);
    if (isReadable && (row.physicalId ?? physicalId) === physicalId) {
      return { source: 'native', declared: disputedProperties(properties, row), live: row.actual };
    }
  }
  const isWhole = result.detectionStatus === 'DETECTION_COMPLETE' && result.problem === undefined;
  if (isWhole && (!row || ['NOT_CHECKED', 'UNSUPPORTED'].includes(row.status))) return { cause: 'native-omitted' };
  return {
    cause: 'native-failed',
    detail: result.problem ?? `${result.detectionStatus}, resource ${row?.status ?? 'OMITTED'}`,
  };
}
