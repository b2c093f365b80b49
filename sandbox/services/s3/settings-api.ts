import { AwsError } from '../../aws-error.ts';
import type { Properties } from '../../resource-table.ts';
import type { Call } from '../../service.ts';
import { defineApi } from '../model/api.ts';
import { pick } from '../model/values.ts';
import { accessDenied, buckets, DEFAULT_SETTINGS, reachBucket, s3Arn } from './buckets.ts';
import {
  declaredNotifications,
  declaredRule,
  declaredScope,
  liveFilter,
  liveNotifications,
  liveRule,
} from './shapes.ts';

/** Reads one setting, which is kept in CloudFormation's shape. */
function get<Output>(action: string, property: string, view: (setting: Properties) => Output, missing?: string) {
  const handle = (input: Properties, call: Call) => {
    const setting = reachBucket(input, call).properties[property] ?? DEFAULT_SETTINGS[property];
    if (!setting && missing) throw new AwsError(missing, 'The configuration does not exist', { status: 404 });
    return view(setting ?? {});
  };
  return { action, handle };
}

/** Replaces one whole setting. The round trip drops undefined members at every depth. */
function put(action: string, property: string, settingIn: (input: Properties) => unknown = (input) => input[property]) {
  const handle = (input: Properties, call: Call) =>
    buckets.change(call.region, reachBucket(input, call), JSON.parse(JSON.stringify({ [property]: settingIn(input) })));
  return { action, handle };
}

/** One of a list of configurations, which S3 addresses by id. */
function getById<Output>(action: string, property: string, view: (one: Properties) => Output) {
  const handle = (input: Properties, call: Call) => {
    const one = reachBucket(input, call).properties[property]?.find(({ Id }: Properties) => Id === input.Id);
    if (one) return view(one);
    throw new AwsError('NoSuchConfiguration', 'The specified configuration does not exist.', { status: 404 });
  };
  return { action, handle };
}

function putById(action: string, property: string, member: string) {
  const handle = (input: Properties, call: Call) => {
    const others = (reachBucket(input, call).properties[property] ?? []).filter(
      ({ Id }: Properties) => Id !== input.Id,
    );
    const { Filter, ...rest } = input[member];
    return put(action, property, () => [...others, { ...rest, ...declaredScope(Filter) }]).handle(input, call);
  };
  return { action, handle };
}

const SAME_IN_CORS = ['AllowedHeaders', 'AllowedMethods', 'AllowedOrigins'];

const GROUPS = 'http://acs.amazonaws.com/groups';
/** By canned ACL: its name in a template, and the group that it lets in. */
const ACLS: Record<string, [declared: string, group?: string]> = {
  private: ['Private'],
  'public-read': ['PublicRead', `${GROUPS}/global/AllUsers`],
  'public-read-write': ['PublicReadWrite', `${GROUPS}/global/AllUsers`],
  'authenticated-read': ['AuthenticatedRead', `${GROUPS}/global/AuthenticatedUsers`],
  'log-delivery-write': ['LogDeliveryWrite', `${GROUPS}/s3/LogDelivery`],
};

export const s3Settings = defineApi({ name: 's3', sdk: () => import('@aws-sdk/client-s3'), resource: s3Arn })({
  GetBucketVersioning: get('s3:GetBucketVersioning', 'VersioningConfiguration', (setting) => setting),
  PutBucketVersioning: put('s3:PutBucketVersioning', 'VersioningConfiguration'),
  GetPublicAccessBlock: get('s3:GetBucketPublicAccessBlock', 'PublicAccessBlockConfiguration', (setting) => ({
    PublicAccessBlockConfiguration: setting,
  })),
  PutPublicAccessBlock: put('s3:PutBucketPublicAccessBlock', 'PublicAccessBlockConfiguration'),
  GetBucketEncryption: get('s3:GetEncryptionConfiguration', 'BucketEncryption', (setting) => ({
    ServerSideEncryptionConfiguration: {
      Rules: setting.ServerSideEncryptionConfiguration.map((rule: Properties) => ({
        ApplyServerSideEncryptionByDefault: rule.ServerSideEncryptionByDefault,
        BucketKeyEnabled: rule.BucketKeyEnabled ?? false,
      })),
    },
  })),
  PutBucketEncryption: put('s3:PutEncryptionConfiguration', 'BucketEncryption', (input) => ({
    ServerSideEncryptionConfiguration: input.ServerSideEncryptionConfiguration.Rules.map((rule: Properties) => ({
      ServerSideEncryptionByDefault: rule.ApplyServerSideEncryptionByDefault,
      BucketKeyEnabled: rule.BucketKeyEnabled,
    })),
  })),
  GetBucketLifecycleConfiguration: get(
    's3:GetLifecycleConfiguration',
    'LifecycleConfiguration',
    ({ Rules }) => ({ Rules: Rules.map(liveRule) }),
    'NoSuchLifecycleConfiguration',
  ),
  PutBucketLifecycleConfiguration: put('s3:PutLifecycleConfiguration', 'LifecycleConfiguration', (input) => ({
    Rules: input.LifecycleConfiguration.Rules.map(declaredRule),
    TransitionDefaultMinimumObjectSize: input.TransitionDefaultMinimumObjectSize,
  })),
  GetBucketCors: get(
    's3:GetBucketCORS',
    'CorsConfiguration',
    ({ CorsRules }) => ({
      CORSRules: CorsRules.map((rule: Properties) => ({
        ...pick(rule, ...SAME_IN_CORS),
        ID: rule.Id,
        ExposeHeaders: rule.ExposedHeaders,
        MaxAgeSeconds: rule.MaxAge,
      })),
    }),
    'NoSuchCORSConfiguration',
  ),
  PutBucketCors: put('s3:PutBucketCORS', 'CorsConfiguration', (input) => ({
    CorsRules: input.CORSConfiguration.CORSRules.map((rule: Properties) => ({
      ...pick(rule, ...SAME_IN_CORS),
      Id: rule.ID,
      ExposedHeaders: rule.ExposeHeaders,
      MaxAge: rule.MaxAgeSeconds,
    })),
  })),
  GetBucketAcl(input, call) {
    const { AccessControl } = reachBucket(input, call).properties;
    const URI = Object.values(ACLS).find(([declared]) => declared === AccessControl)?.[1];
    const owner = { Grantee: { Type: 'CanonicalUser' as const }, Permission: 'FULL_CONTROL' as const };
    return { Grants: URI ? [owner, { Grantee: { Type: 'Group' as const, URI } }] : [owner] };
  },
  PutBucketAcl(input, call) {
    const bucket = reachBucket(input, call);
    const { OwnershipControls, PublicAccessBlockConfiguration: block } = {
      ...DEFAULT_SETTINGS,
      ...bucket.properties,
    } as Properties;
    const [AccessControl, group] = ACLS[input.ACL ?? ''] ?? [];
    if ((OwnershipControls?.Rules[0].ObjectOwnership ?? 'BucketOwnerEnforced') === 'BucketOwnerEnforced') {
      throw new AwsError('AccessControlListNotSupported', 'The bucket does not allow ACLs');
    }
    if (group?.includes('/global/') && block.BlockPublicAcls) throw accessDenied();
    return buckets.change(call.region, bucket, { AccessControl });
  },
  GetObjectLockConfiguration: {
    action: 's3:GetBucketObjectLockConfiguration',
    handle(input, call) {
      const { ObjectLockEnabled, ObjectLockConfiguration } = reachBucket(input, call).properties;
      if (ObjectLockEnabled || ObjectLockConfiguration) {
        return { ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled', ...ObjectLockConfiguration } };
      }
      throw new AwsError('ObjectLockConfigurationNotFoundError', 'The bucket has no Object Lock.', { status: 404 });
    },
  },
  PutObjectLockConfiguration: put('s3:PutBucketObjectLockConfiguration', 'ObjectLockConfiguration'),
  GetBucketAccelerateConfiguration: get('s3:GetAccelerateConfiguration', 'AccelerateConfiguration', (setting) => ({
    Status: setting.AccelerationStatus,
  })),
  PutBucketAccelerateConfiguration: put('s3:PutAccelerateConfiguration', 'AccelerateConfiguration', (input) => ({
    AccelerationStatus: input.AccelerateConfiguration.Status,
  })),
  GetBucketMetricsConfiguration: getById('s3:GetMetricsConfiguration', 'MetricsConfigurations', (one) => ({
    MetricsConfiguration: { Id: one.Id, Filter: liveFilter(one) },
  })),
  PutBucketMetricsConfiguration: putById('s3:PutMetricsConfiguration', 'MetricsConfigurations', 'MetricsConfiguration'),
  GetBucketIntelligentTieringConfiguration: getById(
    's3:GetIntelligentTieringConfiguration',
    'IntelligentTieringConfigurations',
    (one) => ({
      IntelligentTieringConfiguration: {
        Id: one.Id,
        Status: one.Status,
        Tierings: one.Tierings,
        Filter: liveFilter(one),
      },
    }),
  ),
  PutBucketIntelligentTieringConfiguration: putById(
    's3:PutIntelligentTieringConfiguration',
    'IntelligentTieringConfigurations',
    'IntelligentTieringConfiguration',
  ),
  GetBucketNotificationConfiguration: get('s3:GetBucketNotification', 'NotificationConfiguration', liveNotifications),
  PutBucketNotificationConfiguration: put('s3:PutBucketNotification', 'NotificationConfiguration', (input) =>
    declaredNotifications(input.NotificationConfiguration),
  ),
  GetBucketWebsite: get(
    's3:GetBucketWebsite',
    'WebsiteConfiguration',
    (site) => ({
      IndexDocument: site.IndexDocument && { Suffix: site.IndexDocument },
      ErrorDocument: site.ErrorDocument && { Key: site.ErrorDocument },
      RedirectAllRequestsTo: site.RedirectAllRequestsTo,
      RoutingRules: site.RoutingRules?.map((rule: Properties) => ({
        Redirect: rule.RedirectRule,
        Condition: rule.RoutingRuleCondition,
      })),
    }),
    'NoSuchWebsiteConfiguration',
  ),
  PutBucketWebsite: put('s3:PutBucketWebsite', 'WebsiteConfiguration', ({ WebsiteConfiguration: site }) => ({
    IndexDocument: site.IndexDocument?.Suffix,
    ErrorDocument: site.ErrorDocument?.Key,
    RedirectAllRequestsTo: site.RedirectAllRequestsTo,
    RoutingRules: site.RoutingRules?.map((rule: Properties) => ({
      RedirectRule: rule.Redirect,
      RoutingRuleCondition: rule.Condition,
    })),
  })),
  GetBucketLogging: {
    handle(input, call) {
      const { physicalId, properties } = reachBucket(input, call);
      const { DestinationBucketName = physicalId, LogFilePrefix = '' } = properties.LoggingConfiguration ?? {};
      return (
        properties.LoggingConfiguration && {
          LoggingEnabled: { TargetBucket: DestinationBucketName, TargetPrefix: LogFilePrefix },
        }
      );
    },
  },
  PutBucketLogging: put(
    's3:PutBucketLogging',
    'LoggingConfiguration',
    ({ BucketLoggingStatus: { LoggingEnabled } }) => ({
      DestinationBucketName: LoggingEnabled?.TargetBucket,
      LogFilePrefix: LoggingEnabled?.TargetPrefix,
      TargetObjectKeyFormat: LoggingEnabled?.TargetObjectKeyFormat,
    }),
  ),
});
