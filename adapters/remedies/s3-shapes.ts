import type { LifecycleRule, LifecycleRuleFilter, WebsiteConfiguration } from '@aws-sdk/client-s3';
import type { PropertiesOf } from '../../core/catalog/remedies.ts';

// A template and S3's API say the same things in different words.

export type Declared = PropertiesOf<'AWS::S3::Bucket'>;

export interface BucketSetting {
  name: string;
  /** What follows `s3:Get` and `s3:Put` in its IAM actions. */
  action: string;
  isSet(): Promise<boolean>;
  set(): Promise<unknown>;
}

type Rule = NonNullable<Declared['LifecycleConfiguration']>['Rules'][number];
type Scope = Pick<Rule, 'Prefix' | 'TagFilters' | 'ObjectSizeGreaterThan' | 'ObjectSizeLessThan'>;

/** S3 takes one condition by itself, and several only inside `And`. */
export function filterOf(scope: Scope): LifecycleRuleFilter | undefined {
  const { Prefix, TagFilters: Tags = [], ObjectSizeGreaterThan, ObjectSizeLessThan } = scope;
  const others = { Prefix: Prefix || undefined, ObjectSizeGreaterThan, ObjectSizeLessThan };
  const conditions = Tags.length + Object.values(others).filter((value) => value !== undefined).length;
  if (conditions === 0) return undefined;
  return conditions > 1 ? { And: { ...others, Tags } } : { ...others, Tag: Tags[0] };
}

export function toLifecycleRule(rule: Rule): LifecycleRule {
  const { ExpirationInDays: Days, ExpirationDate, ExpiredObjectDeleteMarker } = rule;
  const NoncurrentDays = rule.NoncurrentVersionExpirationInDays;
  const withoutAge = ExpiredObjectDeleteMarker ? { ExpiredObjectDeleteMarker } : undefined;
  return {
    ID: rule.Id,
    Status: rule.Status,
    Filter: filterOf(rule) ?? { Prefix: '' },
    Expiration: (Days ?? ExpirationDate) === undefined ? withoutAge : { Days, Date: ExpirationDate },
    NoncurrentVersionExpiration: NoncurrentDays === undefined ? rule.NoncurrentVersionExpiration : { NoncurrentDays },
    AbortIncompleteMultipartUpload: rule.AbortIncompleteMultipartUpload,
    Transitions: rule.Transitions?.map(({ StorageClass, TransitionInDays, TransitionDate }) => ({
      StorageClass,
      Days: TransitionInDays,
      Date: TransitionDate,
    })),
    NoncurrentVersionTransitions: rule.NoncurrentVersionTransitions?.map(({ TransitionInDays, ...same }) => ({
      ...same,
      NoncurrentDays: TransitionInDays,
    })),
  };
}

export function toWebsite(declared: NonNullable<Declared['WebsiteConfiguration']>): WebsiteConfiguration {
  const { IndexDocument: Suffix, ErrorDocument: Key, RedirectAllRequestsTo, RoutingRules } = declared;
  return {
    IndexDocument: Suffix ? { Suffix } : undefined,
    ErrorDocument: Key ? { Key } : undefined,
    RedirectAllRequestsTo,
    RoutingRules: RoutingRules?.map((rule) => ({ Redirect: rule.RedirectRule, Condition: rule.RoutingRuleCondition })),
  };
}
