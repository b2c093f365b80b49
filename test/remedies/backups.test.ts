import { EC2 } from '@aws-sdk/client-ec2';
import { RDS } from '@aws-sdk/client-rds';
import { S3 } from '@aws-sdk/client-s3';
import { describe, expect, it } from 'vitest';
import { BACKUP_ACTIONS } from '../../core/catalog/remedies.ts';
import { restoreSteps } from '../../core/catalog/restore-commands.ts';
import { backupDeferral } from '../../core/plans/tickets/backups.ts';
import { NO_ECHO } from '../../core/template/unresolved.ts';
import { recoveryPointsOf } from '../../sandbox/services/backup.ts';
import { recycleBinOf } from '../../sandbox/services/ebs-backups.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { STACK, writesOf } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand } from '../support/stacks.ts';

const bench = useRepairBench();

const of = (type, Properties = {}) => ({ Type: `AWS::${type}`, Properties });
const network = { DBSubnetGroupName: 'private', BackupRetentionPeriod: 7, DeletionProtection: false };
const instance = of('RDS::DBInstance', {
  ...network,
  DBInstanceIdentifier: 'Orders',
  Engine: 'postgres',
  DBInstanceClass: 'db.t4g.micro',
  VPCSecurityGroups: ['sg-1', 'sg-2'],
  PubliclyAccessible: 'false',
  MultiAZ: true,
  MasterUserPassword: 'hunter2',
});
const cluster = of('RDS::DBCluster', {
  ...network,
  DBClusterIdentifier: 'orders',
  Engine: 'aurora-mysql',
  VpcSecurityGroupIds: ['sg-1'],
});
const volume = of('EC2::Volume', { AvailabilityZone: 'us-east-1a', Size: 8, Encrypted: true });
const INSTANCE_OPTIONS =
  '--db-instance-class db.t4g.micro --db-subnet-group-name private --no-deletion-protection --vpc-security-group-ids sg-1 sg-2 --no-publicly-accessible --multi-az';
const CLUSTER_OPTIONS = '--db-subnet-group-name private --no-deletion-protection --vpc-security-group-ids sg-1';
const [TAKEN, EXPIRES] = [new Date('2020-01-01'), new Date('2090-01-01')];

const rds = () => new RDS(bench.sandbox.connection());
const plainly = () => deleteOutOfBand(bench.sandbox, STACK, 'Gone');

/** Deploys a resource, has `remove` delete it, and gives what a scan then says of recreating it. */
async function afterDeleting(Gone, remove = plainly) {
  const { sandbox, ids, driver } = await bench.wedge({ template: t.templateOf({ Gone }) });
  await remove(ids.Gone, sandbox.world.region());
  sandbox.world.clock.advance(120_000);
  const [item] = (await driver.scan(STACK)).tickets[0].items;
  const deferral = item.withheld.find(({ verb }) => verb === 'recreate');
  expect(item.verbs.includes('recreate')).toBe(!deferral);
  return { ...deferral, driver, id: ids.Gone, text: deferral && [deferral.explanation, ...deferral.cure].join('\n') };
}

function daysKept({ explanation }) {
  const [from, until] = explanation.match(/\d{4}-[\d-]+T[\d:.]+Z/g).map(Date.parse);
  return (until - from) / 86_400_000;
}

describe.each([
  ['an instance', instance],
  ['a cluster', cluster],
  ['a volume', volume],
  ['a file system', of('EFS::FileSystem')],
  ['a bucket', t.bucket()],
  ['a table', t.table()],
])('%s with no backup', (_name, Gone) => {
  it('can be recreated, unless any one list of backups cannot be read', async () => {
    expect((await afterDeleting(Gone)).reason).toBeUndefined();
    const isListing = ({ operation }) => /Snapshots|Backups$|RecoveryPoints|RecycleBin/.test(operation);
    const listings = bench.sandbox.calls.filter(isListing);
    expect(listings).not.toEqual([]);
    for (const { service, operation } of listings) {
      expect(BACKUP_ACTIONS).toContain(`${service}:${operation}`);
      bench.sandbox.reset();
      bench.sandbox.faults.deny({ operation });
      expect((await afterDeleting(Gone)).reason).toBe('backup-unknown');
    }
  });
});

it("restores an instance from its newest snapshot, into the template's network", async () => {
  const { reason, text } = await afterDeleting(instance, async (DBInstanceIdentifier) => {
    await rds().createDBSnapshot({ DBInstanceIdentifier, DBSnapshotIdentifier: 'old' });
    bench.sandbox.world.clock.advance(1000);
    await rds().deleteDBInstance({ DBInstanceIdentifier, FinalDBSnapshotIdentifier: 'final' });
  });
  expect(reason).toBe('backup-exists');
  expect(text).toContain(
    `$ aws rds restore-db-instance-from-db-snapshot --db-instance-identifier orders --db-snapshot-identifier final ${INSTANCE_OPTIONS} --region`,
  );
  expect(text).not.toMatch(/kept until|hunter2/);
});

it("restores a cluster from its snapshot, with the snapshot's engine", async () => {
  const { text } = await afterDeleting(cluster, (DBClusterIdentifier) =>
    rds().deleteDBCluster({ DBClusterIdentifier, FinalDBSnapshotIdentifier: 'final' }),
  );
  expect(text).toContain(`--snapshot-identifier final --engine aurora-mysql ${CLUSTER_OPTIONS} --region`);
});

it.each([
  [instance, 'deleteDBInstance', 'DBInstanceIdentifier', `--source-dbi-resource-id db-\\w+ ${INSTANCE_OPTIONS}`],
  [
    cluster,
    'deleteDBCluster',
    'DBClusterIdentifier',
    `--source-db-cluster-resource-id cluster-\\w+ ${CLUSTER_OPTIONS}`,
  ],
])('finds retained automated backups, and their deadline (%#)', async (Gone, call, member, options) => {
  const found = await afterDeleting(Gone, (id) =>
    rds()[call]({ [member]: id, SkipFinalSnapshot: true, DeleteAutomatedBackups: false }),
  );
  expect(found.text).toMatch(new RegExp(`to-point-in-time .* ${options} --use-latest-restorable-time`));
  expect(daysKept(found)).toBe(7);
});

it("gives the deadline of a table's last backup", async () => {
  const table = t.table({ PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true } });
  expect(daysKept(await afterDeleting(table))).toBe(35);
});

describe('a volume', () => {
  it('is restored from its snapshot, in its zone', async () => {
    const { text } = await afterDeleting(volume, async (VolumeId) => {
      await new EC2(bench.sandbox.connection()).createSnapshot({ VolumeId });
      await plainly();
    });
    expect(text).toMatch(/create-volume --snapshot-id snap-\w+ --availability-zone us-east-1a --size 8 --encrypted/);
  });

  it.each([
    ['volumes', 'restore-volume-from-recycle-bin --volume-id vol-'],
    ['snapshots', 'restore-snapshot-from-recycle-bin --snapshot-id snap-1'],
  ])("is found among the Recycle Bin's %s", async (shelf, command) => {
    const { text } = await afterDeleting(volume, (VolumeId, region) => {
      const times = { RecycleBinEnterTime: TAKEN, RecycleBinExitTime: EXPIRES };
      recycleBinOf(region)[shelf].push(
        { VolumeId: 'vol-other', SnapshotId: 'snap-0', RecycleBinEnterTime: EXPIRES },
        { VolumeId, SnapshotId: 'snap-1', ...times },
      );
      return plainly();
    });
    expect(text).toContain(command);
    expect(text).toContain(`kept until ${EXPIRES.toISOString()}`);
  });
});

const point = {
  RecoveryPointArn: 'arn:aws:backup:us-east-1:111111111111:recovery-point:1',
  BackupVaultName: 'vault',
  CreationDate: TAKEN,
  CalculatedLifecycle: { DeleteAt: EXPIRES },
  IamRoleArn: 'arn:aws:iam::111111111111:role/backups',
};

it.each([
  [t.bucket(), (id) => `arn:aws:s3:::${id}`, 'DestinationBucketName='],
  [
    of('EFS::FileSystem', { Encrypted: true }),
    (id, region) => region.arn('elasticfilesystem', `file-system/${id}`),
    'newFileSystem=true,CreationToken=1,Encrypted=true',
  ],
  [instance, (id, region) => region.arn('rds', `db:${id}`), '"DBSubnetGroupName":"private"'],
])('finds what AWS Backup holds, with its time, deadline and role (%#)', async (Gone, arnOf, metadata) => {
  const { text } = await afterDeleting(Gone, (id, region) => {
    recoveryPointsOf(region).set(arnOf(id, region), [point]);
    return plainly();
  });
  for (const part of [TAKEN.toISOString(), EXPIRES.toISOString(), point.IamRoleArn, metadata]) {
    expect(text).toContain(part);
  }
});

describe('following the printed commands', () => {
  const offered = async (driver) => (await driver.scan(STACK)).tickets[0].items.map(({ recommended }) => recommended);
  const option = (text, name) => new RegExp(` --${name} (\\S+)`).exec(text)[1];

  it('leads to the adoption of an instance', async () => {
    const { text, driver } = await afterDeleting(instance, (DBInstanceIdentifier) =>
      rds().deleteDBInstance({ DBInstanceIdentifier, FinalDBSnapshotIdentifier: 'final' }),
    );
    expect(text).toMatch(/Then adopt it:\n\$ unwedge repair/);
    await rds().restoreDBInstanceFromDBSnapshot({
      DBInstanceIdentifier: option(text, 'db-instance-identifier'),
      DBSnapshotIdentifier: option(text, 'db-snapshot-identifier'),
    });
    expect(await offered(driver)).toEqual(['adopt']);
  });

  it('leads to the adoption of a cluster', async () => {
    const { text, driver } = await afterDeleting(cluster, (DBClusterIdentifier) =>
      rds().deleteDBCluster({ DBClusterIdentifier, FinalDBSnapshotIdentifier: 'final' }),
    );
    await rds().restoreDBClusterFromSnapshot({
      DBClusterIdentifier: option(text, 'db-cluster-identifier'),
      SnapshotIdentifier: option(text, 'snapshot-identifier'),
      Engine: option(text, 'engine'),
    });
    expect(await offered(driver)).toEqual(['adopt']);
  });

  it('leads to the adoption of a bucket', async () => {
    const { text, driver } = await afterDeleting(t.bucket(), (id, region) => {
      recoveryPointsOf(region).set(`arn:aws:s3:::${id}`, [point]);
      return plainly();
    });
    expect(text).toMatch(/create-bucket .*BucketOwnerPreferred.*\n.*put-bucket-versioning .*Status=Enabled/);
    await new S3(bench.sandbox.connection()).createBucket({ Bucket: option(text, 'bucket') });
    expect(await offered(driver)).toEqual(['adopt']);
  });

  it('leads to the adoption of a volume from the Recycle Bin', async () => {
    const { text, driver } = await afterDeleting(volume, (VolumeId, region) => {
      recycleBinOf(region).volumes.push({ VolumeId, RecycleBinEnterTime: TAKEN });
      return plainly();
    });
    await new EC2(bench.sandbox.connection()).restoreVolumeFromRecycleBin({ VolumeId: option(text, 'volume-id') });
    expect(await offered(driver)).toEqual(['adopt']);
  });

  it('gives the import of a file system, whose id is new', async () => {
    const { text } = await afterDeleting(of('EFS::FileSystem'), (id, region) => {
      recoveryPointsOf(region).set(region.arn('elasticfilesystem', `file-system/${id}`), [point]);
      return plainly();
    });
    expect(text).toContain('"LogicalResourceId":"Gone","ResourceIdentifier":{"FileSystemId":"NEW_ID"}');
    expect(text).toMatch(/--change-set-type IMPORT[\s\S]*execute-change-set/);
  });
});

it('looks again before it creates anything, since a ticket can be days old', async () => {
  const scenario = { template: t.templateOf({ Gone: t.table() }), deleted: ['Gone'], verbs: { Gone: 'recreate' } };
  const { sandbox, ids, driver, consent } = await bench.wedge(scenario);
  const given = await consent();
  const region = sandbox.world.region();
  sandbox.faults.after({ service: 'backup', times: 1 }, () => {
    recoveryPointsOf(region).set(region.arn('dynamodb', `table/${ids.Gone}`), [point]);
  });
  expect(await driver.consent(STACK, given)).toMatchObject({ phase: 'refused', deferral: { reason: 'backup-exists' } });
  expect(writesOf(sandbox)).toEqual({});
});

it.each([
  ['Redshift::Cluster', {}, 'backup-unknown'],
  ['ElastiCache::CacheCluster', { Engine: 'redis' }, 'backup-unknown'],
  ['ElastiCache::CacheCluster', { Engine: 'memcached' }, undefined],
  ['RDS::DBInstance', { DBClusterIdentifier: 'orders' }, undefined],
])('answers for a %s with %j without asking AWS: %s', async (type, properties, reason) => {
  const stackId = 'arn:aws:cloudformation:us-east-1:111111111111:stack/App/1';
  const subject = { stackId, logicalId: 'Gone', resourceType: `AWS::${type}`, physicalId: 'it' };
  expect((await backupDeferral(subject, { resolver: { propertiesOf: () => properties } }, {}))?.reason).toBe(reason);
});

it("restores Neptune by its own command, and leaves a blank for what the template's secrets hide", () => {
  const properties = { DBPort: 8182, IamAuthEnabled: true, DBSubnetGroupName: NO_ECHO };
  const resource = { type: 'AWS::Neptune::DBCluster', physicalId: 'graph', properties };
  const [words] = restoreSteps(resource, { kind: 'cluster-snapshot', id: 'last', engine: 'neptune' }, {});
  expect(words.join(' ')).toBe(
    'neptune restore-db-cluster-from-snapshot --db-cluster-identifier graph --snapshot-identifier last --engine neptune --db-subnet-group-name VALUE --port 8182 --enable-iam-database-authentication',
  );
});
