import type { LookupAttributeKey } from '@aws-sdk/client-cloudtrail';
import { isNamedBy, recordedNamesOf } from '../../core/catalog/deletion-events.ts';
import type { Trail } from '../../core/model/ports/trail.ts';
import { readDeletionRecord } from '../../core/scan/trail-record.ts';
import { callAws } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

// Covers a wait behind the scan's other lookups, and one retry after a throttle.
const PATIENCE_MS = 6_000;
const GLOBAL_TYPE = /^AWS::(IAM|Route53|CloudFront)::/;
/** Where each partition records the events of its global services. */
const HOME_REGIONS = new Map([
  ['aws', 'us-east-1'],
  ['aws-us-gov', 'us-gov-west-1'],
  ['aws-cn', 'cn-north-1'],
]);

export function awsTrail(session: AwsSession): Trail {
  const { place } = session;
  return {
    findDeletion: (resource) =>
      callAws('cloudtrail:LookupEvents', async () => {
        // Loaded here, as most scans find nothing to attribute.
        const { CloudTrailClient, LookupEventsCommand } = await import('@aws-sdk/client-cloudtrail');
        const region = (GLOBAL_TYPE.test(resource.type) && HOME_REGIONS.get(place.partition)) || place.region;
        const client = session.client(CloudTrailClient, region);
        async function lookUp(AttributeKey: LookupAttributeKey, AttributeValue: string) {
          const { Events = [], NextToken } = await client.send(
            new LookupEventsCommand({ LookupAttributes: [{ AttributeKey, AttributeValue }] }),
            { abortSignal: AbortSignal.timeout(PATIENCE_MS) },
          );
          const records = Events.filter(({ Resources }) =>
            Resources?.some((it) => it.ResourceName === resource.physicalId),
          ).map(({ CloudTrailEvent = '{}' }) => readDeletionRecord(JSON.parse(CloudTrailEvent)));
          const found = records.find((record) => record?.deletions.some((deletion) => isNamedBy(deletion, resource)));
          return { attribution: found?.attribution, hasMore: Boolean(NextToken) };
        }

        const { attribution, hasMore } = await lookUp('ResourceName', resource.physicalId);
        if (attribution || !hasMore) return attribution;
        // Reads and failed calls are events too, and those of a key that is still in use soon bury its deletion.
        for (const eventName of recordedNamesOf(resource.type)) {
          const byName = await lookUp('EventName', eventName);
          if (byName.attribution) return byName.attribution;
        }
        return undefined;
      }),
  };
}
