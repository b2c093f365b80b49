import type { FilterRule, NotificationConfiguration, S3 } from '@aws-sdk/client-s3';
import { attached, type Work } from './recreator.ts';
import type { BucketSetting, Declared } from './s3-shapes.ts';

const KINDS = ['LambdaFunctionConfigurations', 'QueueConfigurations', 'TopicConfigurations'] as const;

const inApiWords = ({ Event, Filter }: { Event: string; Filter?: { S3Key: { Rules: FilterRule[] } } }) => ({
  Events: [Event],
  Filter: Filter && { Key: { FilterRules: Filter.S3Key.Rules } },
});

function ownNotifications({ NotificationConfiguration: own = {} }: Declared) {
  return {
    EventBridgeConfiguration: own.EventBridgeConfiguration?.EventBridgeEnabled ? {} : undefined,
    LambdaFunctionConfigurations: own.LambdaConfigurations?.map((one) => ({
      ...inApiWords(one),
      LambdaFunctionArn: one.Function,
    })),
    QueueConfigurations: own.QueueConfigurations?.map((one) => ({ ...inApiWords(one), QueueArn: one.Queue })),
    TopicConfigurations: own.TopicConfigurations?.map((one) => ({ ...inApiWords(one), TopicArn: one.Topic })),
  };
}

/** A bucket has one configuration for all that it declares and all that the CDK's custom resources had added. */
export function* notificationsOf(s3: S3, bucket: { Bucket: string }, work: Work<Declared>): Iterable<BucketSetting> {
  const custom = attached(work, 'Custom::S3BucketNotifications');
  const own = ownNotifications(work.properties);
  // A handler that manages the whole configuration overwrote what the bucket itself declares.
  const parts = [
    ...(custom.some(({ properties }) => properties.Managed) ? [] : [{ declared: own, prefix: undefined }]),
    // Any other finds its entries by its stack's id, when it is deleted.
    ...custom.map(({ properties, stackId }) => ({
      declared: properties.NotificationConfiguration,
      prefix: properties.Managed ? undefined : stackId,
    })),
  ];
  const entriesOf = (kind: (typeof KINDS)[number]) =>
    parts.flatMap(({ declared, prefix }, part) =>
      (declared[kind] ?? []).map((entry, index) =>
        prefix ? { ...entry, Id: `${prefix}-${kind[0]}${part}.${index}` } : entry,
      ),
    );
  const wanted: NotificationConfiguration = {
    ...Object.fromEntries(KINDS.map((kind) => [kind, entriesOf(kind)])),
    EventBridgeConfiguration: parts.some(({ declared }) => declared.EventBridgeConfiguration) ? {} : undefined,
  };
  // Destinations are not compared: a later step of the repair can rebuild one, and the handler then names the new one.
  const isIn = (live: NotificationConfiguration) =>
    KINDS.every((kind) => (live[kind]?.length ?? 0) >= entriesOf(kind).length) &&
    (!wanted.EventBridgeConfiguration || live.EventBridgeConfiguration !== undefined);
  if (isIn({})) return;
  yield {
    name: custom.map(({ name }) => name).join(', ') || 'NotificationConfiguration',
    action: 'BucketNotification',
    isSet: async () => isIn(await s3.getBucketNotificationConfiguration(bucket)),
    // S3 accepted these destinations before, and one that was deleted too may not be back yet.
    set: () =>
      s3.putBucketNotificationConfiguration({
        ...bucket,
        NotificationConfiguration: wanted,
        SkipDestinationValidation: true,
      }),
  };
}
