import type { Place } from '../model/place.ts';
import type { Backup, Blueprint } from '../model/ports/remedies.ts';
import { own } from '../model/values.ts';
import { isResolved } from '../template/unresolved.ts';
import { flag } from './property-values.ts';

/** A sentence, or the words that follow `aws` in a command. */
export type RestoreStep = string | string[];

/** Stands for a declared value that is secret, or that only CloudFormation knows. */
export const UNKNOWN_VALUE = 'VALUE';

/** By the API's name for each parameter. */
type Parameters = Record<string, unknown>;

/** The declared ones of these. `Parameter=Property` is for one that the template calls something else. */
function declared({ properties }: Blueprint, names: string): Parameters {
  const entries = names.split(' ').map((name) => {
    const [parameter = '', property = parameter] = name.split('=');
    const value = properties[property];
    return [parameter, isResolved(value) ? value : UNKNOWN_VALUE] as const;
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const SWITCH = /^(MultiAZ|PubliclyAccessible|DeletionProtection|Encrypted|EnableIAM.*|MultiAttachEnabled)$/;

const asText = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));

/** The parameters as the AWS CLI spells them. */
function options(parameters: Parameters): string[] {
  return Object.entries(parameters).flatMap(([name, value]) => {
    const option = name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '-').toLowerCase();
    const isOn = SWITCH.test(name) ? flag.safeParse(value).data : undefined;
    if (isOn !== undefined) return [isOn ? `--${option}` : `--no-${option}`];
    const values = Array.isArray(value) ? value.map(asText) : [asText(value)];
    return values.length > 0 ? [`--${option}`, ...values] : [];
  });
}

// A restore that is not told these lands in the default VPC, with its default security and parameter groups.
const DATABASE = 'DBSubnetGroupName Port DeletionProtection EnableCloudwatchLogsExports';
const IN_RDS = 'PubliclyAccessible NetworkType StorageType Iops EnableIAMDatabaseAuthentication';

const instanceParameters = (resource: Blueprint): Parameters =>
  declared(
    resource,
    `DBInstanceClass ${DATABASE} VpcSecurityGroupIds=VPCSecurityGroups ${IN_RDS} MultiAZ AvailabilityZone DBParameterGroupName OptionGroupName`,
  );

function clusterParameters(resource: Blueprint): Parameters {
  const shared = `${DATABASE} VpcSecurityGroupIds DBClusterParameterGroupName KmsKeyId`;
  const particular = {
    rds: ` ${IN_RDS} EngineMode DBClusterInstanceClass ServerlessV2ScalingConfiguration`,
    neptune:
      ' Port=DBPort EnableIAMDatabaseAuthentication=IamAuthEnabled ServerlessV2ScalingConfiguration=ServerlessScalingConfiguration',
    docdb: ' ServerlessV2ScalingConfiguration',
  };
  return declared(resource, shared + particular[clusterService(resource)]);
}

function clusterService({ type }: Blueprint) {
  if (type === 'AWS::DocDB::DBCluster') return 'docdb';
  return type === 'AWS::Neptune::DBCluster' ? 'neptune' : 'rds';
}

const THEN_TABLE = 'Then set its streams, time to live, tags, policy and point-in-time recovery again.';
const THEN_CLUSTER = 'Then create its instances again, under their old names.';

/** S3 refuses to be told its first region. */
const location = (region: string) =>
  region === 'us-east-1' ? {} : { CreateBucketConfiguration: `LocationConstraint=${region}` };

/** What AWS Backup must be told for each type, and what is left to do afterwards. */
function jobOf(
  resource: Blueprint,
  { id }: Backup,
  { region }: Place,
): { metadata?: Parameters; before?: RestoreStep[]; after?: string } {
  const { type, physicalId, properties } = resource;
  switch (type) {
    case 'AWS::DynamoDB::GlobalTable':
    case 'AWS::DynamoDB::Table': {
      // AWS Backup would otherwise encrypt it under a key that AWS owns.
      const key = own(properties.SSESpecification, 'KMSMasterKeyId');
      const encryption = key && { encryptionType: 'KMS', kmsMasterKeyArn: isResolved(key) ? key : UNKNOWN_VALUE };
      return { metadata: { targetTableName: physicalId, ...(encryption || {}) }, after: THEN_TABLE };
    }
    case 'AWS::EC2::Instance': {
      const network = declared(resource, 'InstanceType SubnetId SecurityGroupIds KeyName');
      const metadata = { ...network, ...declared(resource, 'IamInstanceProfileName=IamInstanceProfile') };
      return { metadata: 'SubnetId' in network ? metadata : undefined };
    }
    case 'AWS::EFS::FileSystem': {
      const settings = { Encrypted: false, PerformanceMode: 'generalPurpose' };
      return {
        metadata: {
          'file-system-id': physicalId,
          newFileSystem: true,
          CreationToken: id.split(':').at(-1),
          ...settings,
          ...declared(resource, 'Encrypted KmsKeyId PerformanceMode'),
        },
        after:
          'Its files are in a directory named aws-backup-restore_ and the time, and it needs its mount targets again.',
      };
    }
    case 'AWS::RDS::DBInstance':
      return { metadata: { DBInstanceIdentifier: physicalId, ...instanceParameters(resource) } };
    case 'AWS::DocDB::DBCluster':
    case 'AWS::Neptune::DBCluster':
    case 'AWS::RDS::DBCluster':
      return {
        metadata: { DBClusterIdentifier: physicalId, ...declared(resource, 'Engine'), ...clusterParameters(resource) },
        after: THEN_CLUSTER,
      };
    case 'AWS::S3::Bucket':
      return {
        metadata: { DestinationBucketName: physicalId },
        before: [
          'AWS Backup needs the bucket to exist, with versioning and ACLs on:',
          [
            's3api',
            'create-bucket',
            ...options({ Bucket: physicalId, ObjectOwnership: 'BucketOwnerPreferred', ...location(region) }),
          ],
          [
            's3api',
            'put-bucket-versioning',
            ...options({ Bucket: physicalId, VersioningConfiguration: 'Status=Enabled' }),
          ],
          'Give it the encryption and the policy that it had. Then:',
        ],
      };
    default:
      return {};
  }
}

/** Every value is text. The CLI's shorthand is easier to read, but cannot hold a list. */
function metadataWord(metadata: Parameters): string {
  const entries = Object.entries(metadata).map(([key, value]) => [key, asText(value)]);
  const isPlain = entries.flat().every((word) => /^[\w.:/-]+$/.test(word));
  return isPlain ? entries.map((entry) => entry.join('=')).join(',') : JSON.stringify(Object.fromEntries(entries));
}

function restoreJob(resource: Blueprint, backup: Backup, place: Place): RestoreStep[] {
  const { partition, account } = place;
  const { id: RecoveryPointArn, vault: BackupVaultName = UNKNOWN_VALUE, roleArn } = backup;
  const { metadata, before, after } = jobOf(resource, backup, place);
  const IamRoleArn = roleArn ?? `arn:${partition}:iam::${account}:role/service-role/AWSBackupDefaultServiceRole`;
  const Metadata = metadata ? metadataWord(metadata) : 'file://metadata.json';
  const fetch = [
    'Save what this prints as metadata.json:',
    [
      'backup',
      'get-recovery-point-restore-metadata',
      ...options({ BackupVaultName, RecoveryPointArn, Query: 'RestoreMetadata' }),
    ],
  ];
  return [
    ...(before ?? []),
    ...(metadata ? [] : fetch),
    ['backup', 'start-restore-job', ...options({ RecoveryPointArn, Metadata, IamRoleArn })],
    `That is ${roleArn ? 'the role that made the backup' : "AWS Backup's default role"}. Name another if your restores use one.`,
    ...(after ? [after] : []),
  ];
}

function newVolume(resource: Blueprint, SnapshotId: string): RestoreStep[] {
  const settings = declared(
    resource,
    'AvailabilityZone VolumeType Size Iops Throughput Encrypted KmsKeyId MultiAttachEnabled',
  );
  return [['ec2', 'create-volume', ...options({ SnapshotId, ...settings })]];
}

const LATEST = '--use-latest-restorable-time';

const STEPS: Record<Backup['kind'], (resource: Blueprint, backup: Backup, place: Place) => RestoreStep[]> = {
  'recovery-point': restoreJob,
  'table-backup': ({ physicalId }, { id }) => [
    ['dynamodb', 'restore-table-from-backup', ...options({ TargetTableName: physicalId, BackupArn: id })],
    THEN_TABLE,
  ],
  'db-snapshot': (resource, { id }) => {
    const names = { DBInstanceIdentifier: resource.physicalId, DBSnapshotIdentifier: id };
    return [['rds', 'restore-db-instance-from-db-snapshot', ...options({ ...names, ...instanceParameters(resource) })]];
  },
  'db-automated-backup': (resource, { id }) => {
    const names = { TargetDBInstanceIdentifier: resource.physicalId, SourceDbiResourceId: id };
    const words = options({ ...names, ...instanceParameters(resource) });
    return [['rds', 'restore-db-instance-to-point-in-time', ...words, LATEST]];
  },
  'cluster-snapshot': (resource, { id, engine }) => {
    const names = { DBClusterIdentifier: resource.physicalId, SnapshotIdentifier: id, Engine: engine ?? UNKNOWN_VALUE };
    const words = options({ ...names, ...declared(resource, 'EngineVersion'), ...clusterParameters(resource) });
    return [[clusterService(resource), 'restore-db-cluster-from-snapshot', ...words], THEN_CLUSTER];
  },
  'cluster-automated-backup': (resource, { id }) => {
    const names = { DBClusterIdentifier: resource.physicalId, SourceDbClusterResourceId: id };
    const words = options({ ...names, ...clusterParameters(resource) });
    return [['rds', 'restore-db-cluster-to-point-in-time', ...words, LATEST], THEN_CLUSTER];
  },
  'volume-snapshot': (resource, { id }) => newVolume(resource, id),
  'recycled-snapshot': (resource, { id }) => [
    ['ec2', 'restore-snapshot-from-recycle-bin', '--snapshot-id', id],
    ...newVolume(resource, id),
  ],
  'recycled-volume': (_resource, { id }) => [
    ['ec2', 'restore-volume-from-recycle-bin', '--volume-id', id],
    'Then attach it again.',
  ],
};

/** How a person restores the backup, with the settings that the template declares. */
export const restoreSteps = (resource: Blueprint, backup: Backup, place: Place): RestoreStep[] =>
  STEPS[backup.kind](resource, backup, place);

const NEW_IDENTIFIERS: Partial<Record<string, string>> = {
  'AWS::DSQL::Cluster': 'Identifier',
  'AWS::EC2::Instance': 'InstanceId',
  'AWS::EC2::Volume': 'VolumeId',
  'AWS::EFS::FileSystem': 'FileSystemId',
};

/** Where a restore gives a new id, what an import calls that id. */
export const newIdentifierOf = (type: string, { kind }: Backup): string | undefined =>
  kind === 'recycled-volume' ? undefined : NEW_IDENTIFIERS[type];
