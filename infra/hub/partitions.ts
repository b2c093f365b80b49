/** The table's partitions, grouped by the work that writes them. */
export const PARTITIONS = {
  detection: ['findings', 'inventory/*', 'tickets', 'current-tickets', 'incidents', 'type-schemas'],
  /** A namesake is compared with its template wherever it gets a ticket or is adopted. */
  comparison: ['returned-paths', 'sealed-fingerprints'],
  tickets: ['tickets', 'current-tickets'],
  journal: ['operations', 'locks', 'recreations'],
  scans: ['scans', 'scan-leases', 'scan-progress/*', 'scan-reports/*', 'coverage'],
  /** Who is reading an account, so that together they keep to the quota share. */
  pacing: ['quota-leases'],
  /** Which places are in the fleet, and what they have enabled. */
  fleet: ['enrolments', 'coverage'],
} as const;

/** What any function that scans stacks and follows up on them writes. For the journal, it asks the clerk. */
export const SCANNER_WRITES = [...PARTITIONS.detection, ...PARTITIONS.comparison, ...PARTITIONS.pacing, 'announced'];
