import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { ECR } from '@aws-sdk/client-ecr';
import { EFS } from '@aws-sdk/client-efs';
import { Kinesis } from '@aws-sdk/client-kinesis';
import { KMS } from '@aws-sdk/client-kms';
import { RDS } from '@aws-sdk/client-rds';
import { S3 } from '@aws-sdk/client-s3';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SSM } from '@aws-sdk/client-ssm';
import { made, POLICY } from './fixtures.ts';

async function table({ open, name: TableName }) {
  await open(DynamoDB).createTable({
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
  });
  return made(TableName, () => open(DynamoDB).deleteTable({ TableName }));
}

const key =
  (MultiRegion) =>
  async ({ open }) => {
    const { KeyId } = (await open(KMS).createKey({ MultiRegion })).KeyMetadata;
    return made(KeyId, () => open(KMS).scheduleKeyDeletion({ KeyId, PendingWindowInDays: 7 }));
  };

const login = { MasterUsername: 'admin', MasterUserPassword: 'not-a-secret' };
const Description = 'probed';

export const DATA_CASES = {
  'DynamoDB::Table': table,
  'DynamoDB::GlobalTable': table,
  'KMS::Key': key(false),
  'KMS::ReplicaKey': key(true),
  async 'KMS::Alias'({ open, name, make }) {
    const AliasName = `alias/${name}`;
    await open(KMS).createAlias({ AliasName, TargetKeyId: await make('KMS::Key') });
    return made(AliasName, () => open(KMS).deleteAlias({ AliasName }));
  },
  async 'S3::Bucket'({ open, name: Bucket }) {
    await open(S3).createBucket({ Bucket });
    return made(Bucket, () => open(S3).deleteBucket({ Bucket }));
  },
  async 'S3::BucketPolicy'({ open, make }) {
    const Bucket = await make('S3::Bucket');
    await open(S3).putBucketPolicy({ Bucket, Policy: POLICY });
    return made('opaque', () => open(S3).deleteBucketPolicy({ Bucket }), { Bucket });
  },
  async 'S3::Object'({ open, make }) {
    const object = { Bucket: await make('S3::Bucket'), Key: 'code.zip' };
    for (const Key of ['code.zip', 'code.zip.old']) await open(S3).putObject({ ...object, Key, Body: 'code' });
    return made('opaque', () => open(S3).deleteObject(object), object);
  },
  async 'SecretsManager::SecretTargetAttachment'({ open, make }) {
    const SecretId = await make('SecretsManager::Secret');
    return made(SecretId, () => open(SecretsManager).deleteSecret({ SecretId, ForceDeleteWithoutRecovery: true }));
  },
  async 'SecretsManager::Secret'({ open, name }) {
    const { ARN } = await open(SecretsManager).createSecret({ Name: name, SecretString: 'x' });
    return made(ARN, () => open(SecretsManager).deleteSecret({ SecretId: ARN }));
  },
  async 'SSM::Parameter'({ open, name }) {
    const Name = `/app/${name}`;
    await open(SSM).putParameter({ Name, Type: 'String', Value: 'x' });
    return made(Name, () => open(SSM).deleteParameter({ Name }));
  },
  async 'ECR::Repository'({ open, name: repositoryName }) {
    await open(ECR).createRepository({ repositoryName });
    return made(repositoryName, () => open(ECR).deleteRepository({ repositoryName }));
  },
  async 'Kinesis::Stream'({ open, name: StreamName }) {
    await open(Kinesis).createStream({ StreamName, ShardCount: 1 });
    return made(StreamName, () => open(Kinesis).deleteStream({ StreamName }));
  },
  async 'EFS::FileSystem'({ open }) {
    const { FileSystemId } = await open(EFS).createFileSystem({});
    return made(FileSystemId, () => open(EFS).deleteFileSystem({ FileSystemId }));
  },
  async 'EFS::MountTarget'({ open, make }) {
    const input = { FileSystemId: await make('EFS::FileSystem'), SubnetId: await make('EC2::Subnet') };
    const { MountTargetId } = await open(EFS).createMountTarget(input);
    return made(MountTargetId, () => open(EFS).deleteMountTarget({ MountTargetId }));
  },
  async 'EFS::AccessPoint'({ open, make }) {
    const { AccessPointId } = await open(EFS).createAccessPoint({ FileSystemId: await make('EFS::FileSystem') });
    return made(AccessPointId, () => open(EFS).deleteAccessPoint({ AccessPointId }));
  },
  async 'RDS::DBInstance'({ open, name }) {
    const id = { DBInstanceIdentifier: name };
    await open(RDS).createDBInstance({ ...id, ...login, Engine: 'mysql', DBInstanceClass: 'db.t3.micro' });
    return made(name, () => open(RDS).deleteDBInstance({ ...id, SkipFinalSnapshot: true }));
  },
  async 'RDS::DBCluster'({ open, name }) {
    const id = { DBClusterIdentifier: name };
    await open(RDS).createDBCluster({ ...id, ...login, Engine: 'aurora-mysql' });
    return made(name, () => open(RDS).deleteDBCluster({ ...id, SkipFinalSnapshot: true }));
  },
  async 'RDS::DBSubnetGroup'({ open, name, make }) {
    const id = { DBSubnetGroupName: name };
    await open(RDS).createDBSubnetGroup({
      ...id,
      DBSubnetGroupDescription: name,
      SubnetIds: [await make('EC2::Subnet')],
    });
    return made(name, () => open(RDS).deleteDBSubnetGroup(id));
  },
  async 'RDS::DBParameterGroup'({ open, name }) {
    const id = { DBParameterGroupName: name };
    await open(RDS).createDBParameterGroup({ ...id, Description, DBParameterGroupFamily: 'mysql8.0' });
    return made(name, () => open(RDS).deleteDBParameterGroup(id));
  },
  async 'RDS::DBClusterParameterGroup'({ open, name }) {
    const id = { DBClusterParameterGroupName: name };
    await open(RDS).createDBClusterParameterGroup({ ...id, Description, DBParameterGroupFamily: 'aurora-mysql8.0' });
    return made(name, () => open(RDS).deleteDBClusterParameterGroup(id));
  },
};
