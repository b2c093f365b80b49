import { type Clerk, throughClerk } from '../../core/hub/repairs/clerk.ts';
import { environment } from './hub.ts';
import { openReader } from './reader.ts';

// Few scans meet an operation, so Lambda's client loads when one does.
const clerk: Clerk = async (request) =>
  (await import('../../adapters/fleet/clerk.ts')).lambdaClerk(environment('CLERK_FUNCTION'))(request);

/** The hub, for a function that scans stacks and keeps what it finds. */
export function openScanner() {
  const reader = openReader();
  return { ...reader, store: throughClerk(reader.store, clerk) };
}
