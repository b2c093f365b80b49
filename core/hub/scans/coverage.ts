import * as z from 'zod';
import { type ErrorCode, UnwedgeError } from '../../model/errors.ts';
import { type Place, placeKey } from '../../model/place.ts';
import type { Store } from '../../model/ports/store.ts';
import { collection, readWhole } from '../../records/collection.ts';
import { type Tally, tallySchema } from './tally.ts';

/** Why a whole place, or part of it, was not checked. */
export const PLACE_GAP_CAUSES = {
  'not-enrolled': {
    meaning: 'The account has no member stack in this region.',
    cure: 'Deploy the member template to this account and region.',
  },
  'account-suspended': {
    meaning: 'The account is suspended or closed.',
    cure: 'Reopen the account, or add it to organization.exclude.',
  },
  'role-unavailable': {
    meaning: 'The hub could not assume the scan role.',
    cure: 'Check that the account is open, the region is enabled and the member stack still has its scan role.',
  },
  'access-denied': {
    meaning: 'The scan role was refused a call that every scan needs.',
    cure: 'Allow the scan role in this region (see the service control policies), or stop scanning the region.',
  },
  throttled: {
    meaning: 'AWS throttled the scan.',
    cure: 'Wait for the next scan. If this lasts, lower quotaShare.',
  },
  unreachable: {
    meaning: 'AWS did not answer in this region.',
    cure: 'Wait for the next scan. If this lasts, check the health of the region.',
  },
  'unknown-stack': {
    meaning: 'A stack that the scan was asked for does not exist there.',
    cure: 'Check the name, the account and the region.',
  },
  'partly-checked': {
    meaning: 'Every stack was reached, but some resources were not checked.',
    cure: 'Scan this account and region from the command line, which names each resource and its cure.',
  },
  'scan-failed': {
    meaning: 'The scan ended with an unexpected error.',
    cure: "Read the scan worker's log.",
  },
} as const;
export type PlaceGapCause = keyof typeof PLACE_GAP_CAUSES;

export const PLACE_GAP_MEANINGS: Record<PlaceGapCause, string> = {
  'not-enrolled': 'It has no member stack.',
  'account-suspended': 'The account is suspended.',
  'role-unavailable': 'The scan role cannot be assumed.',
  'access-denied': 'Access was denied.',
  throttled: 'AWS throttled the scan.',
  unreachable: 'AWS did not answer.',
  'unknown-stack': 'It has no such stack.',
  'partly-checked': 'Some of its resources were not checked.',
  'scan-failed': 'The scan failed.',
};

export const placeGapSchema = z.object({
  cause: z.enum(Object.keys(PLACE_GAP_CAUSES) as [PlaceGapCause, ...PlaceGapCause[]]),
  /** Written by Unwedge from call and error names, never from AWS's error text. */
  detail: z.string().optional(),
  cure: z.string(),
});
export type PlaceGap = z.infer<typeof placeGapSchema>;

export const placeGap = (cause: PlaceGapCause, detail?: string): PlaceGap => ({
  cause,
  detail,
  cure: PLACE_GAP_CAUSES[cause].cure,
});

const CAUSES: Partial<Record<ErrorCode, PlaceGapCause>> = {
  AccessDenied: 'access-denied',
  NoCredentials: 'access-denied',
  Throttled: 'throttled',
  Unreachable: 'unreachable',
  UnknownStack: 'unknown-stack',
};

export function gapOfError(error: unknown): PlaceGap {
  if (!(error instanceof UnwedgeError)) throw error;
  return placeGap(CAUSES[error.name] ?? 'scan-failed', error.message);
}

/** The gap of a place whose stacks were all reached, if it has one. */
export const gapOfTally = ({ curable, obstacles }: Tally): PlaceGap | undefined =>
  curable > 0 ? placeGap('partly-checked', obstacles.join(' | ')) : undefined;

export const coverageSchema = z.object({
  account: z.string(),
  region: z.string(),
  /** The last scan that tried this place. */
  scanId: z.string(),
  attemptedAt: z.iso.datetime(),
  /** What that scan could not check. */
  gap: placeGapSchema.optional(),
  /** When a scan last got through all of the place's stacks, and what it counted. */
  scannedAt: z.iso.datetime().optional(),
  counts: tallySchema.optional(),
  /** When the last scan began that got through them and compared properties too. */
  comparedAt: z.iso.datetime().optional(),
  /** When a scan of named stacks got in after all, although the last scan of the whole place did not. */
  reachedAt: z.iso.datetime().optional(),
});
export type Coverage = z.infer<typeof coverageSchema>;

/** By `account/region`: one for each place of the fleet that a scan has tried. */
export const coverageRecords = (store: Store) =>
  collection(store, 'coverage', coverageSchema.extend({ isUnpublished: z.literal(true).optional() }));

export const coverageOf = (place: Omit<Place, 'partition'>, store: Store) =>
  readWhole(coverageRecords(store), placeKey(place));

export const wasUnreached = ({ gap }: Pick<Coverage, 'gap'>): boolean =>
  gap !== undefined && gap.cause !== 'partly-checked';

/** Unlike a throttle or an outage, these last until someone acts. */
export const shutsOut = (gap: PlaceGap | undefined): gap is PlaceGap =>
  ['not-enrolled', 'account-suspended', 'role-unavailable', 'access-denied'].includes(gap?.cause ?? '');
