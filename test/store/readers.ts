import { announcedRecords } from '../../core/hub/announce.ts';
import { choices, episodes, members, postings, servedRequests } from '../../core/hub/chat/records.ts';
import { departedPlaces } from '../../core/hub/enrolment/departed-places.ts';
import { enrolmentRecords } from '../../core/hub/enrolment/enrolments.ts';
import { readKillSwitch } from '../../core/hub/kill-switch.ts';
import { quotaLeaseRecords } from '../../core/hub/quota-leases.ts';
import { coverageRecords } from '../../core/hub/scans/coverage.ts';
import { claimLease } from '../../core/hub/scans/leases.ts';
import { progressRecords, reportRecords, scanRecords } from '../../core/hub/scans/scans.ts';
import { exceptionRecords } from '../../core/properties/ignore/exceptions.ts';
import { returnedPathRecords } from '../../core/properties/returned-paths.ts';
import { rewriteRecords } from '../../core/properties/rewrites.ts';
import { sealedFingerprintRecords } from '../../core/properties/sealed-fingerprints.ts';
import { findingsRecords } from '../../core/records/findings.ts';
import { incidentRecords } from '../../core/records/incidents.ts';
import { inventoryRecords } from '../../core/records/inventory.ts';
import { lockRecords } from '../../core/records/locks.ts';
import { operationRecords } from '../../core/records/operations.ts';
import { recreationRecords } from '../../core/records/recreations.ts';
import { schemaCache } from '../../core/records/schemas.ts';
import { currentTickets, ticketRecords } from '../../core/records/tickets.ts';

/** Before anything has expired. */
const clock = { now: () => 0 };

/** `open` gets the store and the parts of the partition after its first. */
const through =
  (open) =>
  async (store, { partition, id }) =>
    (await open(store, ...partition.split('/').slice(1)).get(id))?.value;

/** How the product reads a record of each collection. */
export const READERS = {
  announced: through(announcedRecords),
  'chat-choices': through(choices),
  'chat-members': through((store, ...key) => members(store, key.join('/'))),
  'chat-messages': through(postings),
  'chat-requests': through(servedRequests),
  'chat-stacks': through(episodes),
  coverage: through(coverageRecords),
  'current-tickets': through(currentTickets),
  'departed-places': through(departedPlaces),
  enrolments: through(enrolmentRecords),
  exceptions: through(exceptionRecords),
  findings: through(findingsRecords),
  incidents: through(incidentRecords),
  inventory: through((store, account, region) => inventoryRecords(store, { account, region })),
  'kill-switch': readKillSwitch,
  locks: through(lockRecords),
  operations: through(operationRecords),
  'quota-leases': through(quotaLeaseRecords),
  recreations: through(recreationRecords),
  'returned-paths': through(returnedPathRecords),
  rewrites: through(rewriteRecords),
  'scan-leases': async (store, { id, value }) => ({
    ...value,
    holder: await claimLease(id, 'rival', { store, clock }),
  }),
  'scan-progress': through((store, id) => progressRecords(store, { id })),
  'scan-reports': through((store, id) => reportRecords(store, { id })),
  scans: through(scanRecords),
  'sealed-fingerprints': through(sealedFingerprintRecords),
  tickets: through(ticketRecords),
  async 'type-schemas'(store, { id, value }) {
    const [region, account, type] = id.split(' ');
    const cloud = { place: { account, region }, properties: { schemaOf: async () => undefined } };
    return { ...value, schema: await schemaCache({ cloud, store, clock })(type) };
  },
};
