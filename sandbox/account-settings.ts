import { defineState, type Region } from './world.ts';

/** How one region of one account differs from the usual. Change the fields to make it so. */
export const settingsOf = defineState((_: Region) => ({
  /** Lambda's quota. A new account's is lower. */
  concurrentExecutions: 1000,
  /** An administrator can deactivate a region's STS endpoint for the account. */
  isStsActive: true,
  /** Resource types that the region's registry lacks. */
  absentTypes: new Set<string>(),
}));
