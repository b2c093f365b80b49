import type { Reader } from '../../core/hub/quota-leases.ts';
import { remoteClerk } from '../../core/records/clerk.ts';
import { environment } from './hub.ts';
import { openReader } from './reader.ts';

// Few scans meet an operation, so Lambda's client loads when one does.
const clerk = remoteClerk(async (request) =>
  (await import('../../adapters/fleet/clerk.ts')).invokeClerk(environment('CLERK_FUNCTION'), request),
);

/** The hub, for a function that scans stacks and keeps what it finds. */
export function openScanner(reader: Reader) {
  return { ...openReader(reader), clerk };
}
