import { AwsError } from '../aws-error.ts';
import type { Properties, Resource } from '../resource-table.ts';
import type { Call } from '../service.ts';
import { defineState, type Region } from '../world.ts';
import { pager } from './model/api.ts';
import { after, DAY } from './model/values.ts';

type Noun = 'DBInstance' | 'DBCluster';

interface Kept {
  list: `${Noun}Snapshots` | `${Noun}AutomatedBackups`;
  source: string;
  until?: number;
  view: Properties;
}

const keptIn = defineState((_: Region): Kept[] => []);

const nounOf = ({ type }: Resource) => after('::', type) as Noun;

const describe = (database: Resource) => ({
  [`${nounOf(database)}Identifier`]: database.physicalId,
  Engine: database.properties.Engine,
  DbiResourceId: database.attributes.DbiResourceId,
  DbClusterResourceId: database.attributes.DBClusterResourceId,
});

/** A manual or final snapshot, which outlives its database and never expires. */
export function takeSnapshot(region: Region, database: Resource, name = ''): Properties {
  const noun = nounOf(database);
  const view = {
    ...describe(database),
    [noun === 'DBInstance' ? 'DBSnapshotIdentifier' : 'DBClusterSnapshotIdentifier']: name.toLowerCase(),
    SnapshotType: 'manual',
    Status: 'available',
    SnapshotCreateTime: region.world.clock.now(),
  };
  keptIn(region).push({ list: `${noun}Snapshots`, source: database.physicalId, view });
  return view;
}

/** What a delete call leaves behind. Automated backups go with the database unless the caller keeps them. */
export function keepOnDeletion(region: Region, database: Resource, input: Properties): void {
  if (input.FinalDBSnapshotIdentifier) takeSnapshot(region, database, input.FinalDBSnapshotIdentifier);
  const days = Number(database.properties.BackupRetentionPeriod ?? 1);
  if (input.DeleteAutomatedBackups !== false || days === 0) return;
  const now = region.world.clock.now();
  keptIn(region).push({
    list: `${nounOf(database)}AutomatedBackups`,
    source: database.physicalId,
    until: now.getTime() + days * DAY,
    view: {
      ...describe(database),
      Status: 'retained',
      BackupRetentionPeriod: days,
      RestoreWindow: { EarliestTime: database.createdAt, LatestTime: now },
    },
  });
}

/** The operation that lists what is kept, in the reply's `member`. */
export function listKept(noun: Noun, what: 'Snapshots' | 'AutomatedBackups', member = noun + what) {
  const filter = noun === 'DBInstance' ? 'db-instance-id' : 'db-cluster-id';
  return (input: Properties, call: Call) => {
    const filters: Properties[] = input.Filters ?? [];
    if (filters.some(({ Name }) => Name !== filter)) {
      throw new AwsError('NotImplemented', `Only the ${filter} filter is simulated.`);
    }
    const wanted: string[] = [input[`${noun}Identifier`] ?? filters.flatMap(({ Values }) => Values)].flat();
    const sources = wanted.map((name) => after(':', name).toLowerCase());
    const now = call.world.clock.now().getTime();
    const found = keptIn(call.region).filter(
      ({ list, source, until = now }) =>
        list === noun + what && until >= now && (sources.length === 0 || sources.includes(source)),
    );
    const [page, Marker] = pager(100)(call, found, [input.Marker, input.MaxRecords], ({ view }) => view);
    return { [member]: page, Marker };
  };
}

/** What a restore takes from the snapshot. The network settings are not among that. */
export function fromSnapshot(region: Region, noun: Noun, name = ''): Properties {
  const member = noun === 'DBInstance' ? 'DBSnapshotIdentifier' : 'DBClusterSnapshotIdentifier';
  const snapshot = keptIn(region).find(({ view }) => view[member] === name.toLowerCase());
  if (!snapshot) throw new AwsError(member.replace('Identifier', 'NotFoundFault'), `Snapshot not found: ${name}`);
  return { Engine: snapshot.view.Engine };
}
