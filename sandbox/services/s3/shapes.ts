import { AwsError } from '../../aws-error.ts';
import type { Properties } from '../../resource-table.ts';
import { defined, pick } from '../model/values.ts';

// A bucket's settings are kept in CloudFormation's shape. These turn them into the API's and back.

const SIZES = ['ObjectSizeGreaterThan', 'ObjectSizeLessThan'];
const SAME_IN_RULES = ['Status', 'NoncurrentVersionExpiration', 'AbortIncompleteMultipartUpload'];

/** A filter has exactly one member, and several conditions go inside `And`. */
export function declaredScope(filter: Properties = {}): Properties {
  if (Object.keys(defined(filter)).length > 1)
    throw new AwsError('MalformedXML', 'The XML you provided was not well-formed.');
  const {
    Prefix,
    Tag,
    Tags = Tag && [Tag],
    ObjectSizeGreaterThan: above,
    ObjectSizeLessThan: below,
  } = filter.And ?? filter;
  const TagFilters = Tags?.length ? Tags : undefined;
  return {
    Prefix: Prefix || undefined,
    TagFilters,
    ObjectSizeGreaterThan: above?.toString(),
    ObjectSizeLessThan: below?.toString(),
  };
}

// biome-ignore lint/suspicious/noExplicitAny: each API has a type of its own for the same filter.
export function liveFilter({ Prefix, TagFilters: Tags = [], ...rest }: Properties): any {
  const sizes = SIZES.filter((name) => name in rest).map((name) => [name, Number(rest[name])]);
  const scalars = defined({ Prefix, ...Object.fromEntries(sizes) });
  const count = Object.keys(scalars).length + Tags.length;
  if (count > 1) return { And: { ...scalars, Tags } };
  return count === 0 ? undefined : defined({ ...scalars, Tag: Tags[0] });
}

const asDate = (iso: string | undefined) => (iso ? new Date(iso) : undefined);

export const declaredRule = (rule: Properties) => ({
  ...pick(rule, ...SAME_IN_RULES),
  ...declaredScope(rule.Filter),
  Id: rule.ID,
  ExpirationInDays: rule.Expiration?.Days,
  ExpirationDate: rule.Expiration?.Date,
  ExpiredObjectDeleteMarker: rule.Expiration?.ExpiredObjectDeleteMarker,
  Transitions: rule.Transitions?.map((one: Properties) => ({
    StorageClass: one.StorageClass,
    TransitionInDays: one.Days,
    TransitionDate: one.Date,
  })),
  NoncurrentVersionTransitions: rule.NoncurrentVersionTransitions?.map(({ NoncurrentDays, ...one }: Properties) => ({
    ...one,
    TransitionInDays: NoncurrentDays,
  })),
});

export function liveRule(rule: Properties) {
  const { ExpirationInDays: Days, ExpirationDate, ExpiredObjectDeleteMarker } = rule;
  const expires = Days || ExpirationDate || ExpiredObjectDeleteMarker;
  return {
    ...pick(rule, ...SAME_IN_RULES),
    ID: rule.Id,
    Filter: liveFilter(rule) ?? { Prefix: '' },
    Expiration: expires ? { Days, Date: asDate(ExpirationDate), ExpiredObjectDeleteMarker } : undefined,
    Transitions: rule.Transitions?.map((one: Properties) => ({
      StorageClass: one.StorageClass,
      Days: one.TransitionInDays,
      Date: asDate(one.TransitionDate),
    })),
    NoncurrentVersionTransitions: rule.NoncurrentVersionTransitions?.map(
      ({ TransitionInDays, ...one }: Properties) => ({ ...one, NoncurrentDays: TransitionInDays }),
    ),
  };
}

/** The list and its destination in a template, and in the API. */
const DESTINATIONS = [
  ['LambdaConfigurations', 'Function', 'LambdaFunctionConfigurations', 'LambdaFunctionArn'],
  ['QueueConfigurations', 'Queue', 'QueueConfigurations', 'QueueArn'],
  ['TopicConfigurations', 'Topic', 'TopicConfigurations', 'TopicArn'],
] as const;

export function declaredNotifications(live: Properties): Properties {
  const lists = DESTINATIONS.map(([list, to, liveList, arn]) => {
    const entries = live[liveList]?.flatMap(({ Events, Filter, [arn]: destination }: Properties) =>
      Events.map((Event: string) => ({
        Event,
        [to]: destination,
        Filter: Filter && { S3Key: { Rules: Filter.Key.FilterRules } },
      })),
    );
    return [list, entries?.length ? entries : undefined];
  });
  return {
    ...Object.fromEntries(lists),
    EventBridgeConfiguration: live.EventBridgeConfiguration && { EventBridgeEnabled: true },
  };
}

export function liveNotifications(declared: Properties): Properties {
  const lists = DESTINATIONS.map(([list, to, liveList, arn]) => [
    liveList,
    declared[list]?.map(({ Event, Filter, [to]: destination }: Properties) => ({
      Events: [Event],
      [arn]: destination,
      Filter: Filter && { Key: { FilterRules: Filter.S3Key.Rules } },
    })),
  ]);
  return { ...Object.fromEntries(lists), EventBridgeConfiguration: declared.EventBridgeConfiguration && {} };
}
