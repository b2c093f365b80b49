import { factsOf } from '../catalog/facts.ts';
import { textOf } from '../model/values.ts';
import { isTagsProperty } from './compare/tags.ts';

/** A path to set back. `values` is left out where a ticket does not show them; the operation then asks again. */
export interface Reversal {
  path: string;
  values?: { declared?: unknown; live?: unknown };
}

type Test = (declared: string | undefined, live: string | undefined) => boolean;

const always: Test = () => true;
/** No live value is a default or no limit at all, as for a log group that keeps its events for ever. */
const upwards: Test = (declared, live) => Number(declared) >= Number(live);
const onlyTo =
  (value: string): Test =>
  (declared) =>
    declared === value;
const each = (test: Test, paths: string) => paths.split(/\s+/).map((path) => [path, test] as const);

const DATABASE = [
  ...each(always, 'CopyTagsToSnapshot PreferredBackupWindow PreferredMaintenanceWindow PubliclyAccessible'),
  ...each(always, 'VPCSecurityGroups VpcSecurityGroupIds'),
  ...each(upwards, 'BackupRetentionPeriod'),
  ...each(onlyTo('true'), 'DeletionProtection'),
];

/** On a type that holds data, what is not listed here is taken to be able to lose some. */
const HARMLESS = new Map([
  ['AWS::AutoScaling::AutoScalingGroup', each(upwards, 'MinSize MaxSize DesiredCapacity')],
  [
    'AWS::DynamoDB::Table',
    [
      ...each(always, 'BillingMode ProvisionedThroughput OnDemandThroughput TableClass'),
      ...each(onlyTo('true'), 'DeletionProtectionEnabled PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled'),
    ],
  ],
  [
    'AWS::ECR::Repository',
    [
      ...each(always, 'ImageScanningConfiguration RepositoryPolicyText'),
      ...each(onlyTo('IMMUTABLE'), 'ImageTagMutability'),
    ],
  ],
  ['AWS::Kinesis::Stream', each(upwards, 'RetentionPeriodHours')],
  ['AWS::KMS::Key', [...each(always, 'EnableKeyRotation'), ...each(onlyTo('true'), 'Enabled')]],
  ['AWS::Logs::LogGroup', each(upwards, 'RetentionInDays')],
  ['AWS::RDS::DBCluster', DATABASE],
  ['AWS::RDS::DBInstance', DATABASE],
  [
    'AWS::S3::Bucket',
    [
      ...each(always, 'PublicAccessBlockConfiguration OwnershipControls CorsConfiguration WebsiteConfiguration'),
      ...each(always, 'LoggingConfiguration MetricsConfigurations AccelerateConfiguration BucketEncryption'),
      ...each(onlyTo('Enabled'), 'VersioningConfiguration.Status'),
    ],
  ],
  [
    'AWS::SQS::Queue',
    [
      ...each(always, 'VisibilityTimeout DelaySeconds ReceiveMessageWaitTimeSeconds MaximumMessageSize'),
      ...each(always, 'KmsDataKeyReusePeriodSeconds RedriveAllowPolicy'),
      ...each(upwards, 'MessageRetentionPeriod'),
    ],
  ],
]);

/** On a type that holds none, these still decide how long data elsewhere lives, or which messages are thrown away. */
const GOVERNS_DATA = /Retention|Lifecycle|Archive|Filter(Criteria|Policy)|Maximum(Record|Event)Age|Volume|BlockDevice/;

/** Whether setting the path back could destroy stored data, or take away what protects it. */
export function mayLoseData(type: string, { path, values }: Reversal): boolean {
  const [top = ''] = path.split('.');
  if (isTagsProperty(top) || top === 'Description') return false;
  if (!factsOf(type).holdsData) return GOVERNS_DATA.test(path);
  const [, test] = HARMLESS.get(type)?.find(([listed]) => `${path}.`.startsWith(`${listed}.`)) ?? [];
  if (!test) return true;
  return values !== undefined && !test(textOf(values.declared), textOf(values.live));
}
