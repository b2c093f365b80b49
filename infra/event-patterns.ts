import type { EventPattern } from 'aws-cdk-lib/aws-events';
import { DELETION_EVENTS } from '../core/catalog/deletion-events.ts';

// EventBridge's default quota for one rule's pattern.
const MAX_PATTERN_CHARACTERS = 2048;

export const API_CALL = 'AWS API Call via CloudTrail';

/** Every way in which an operation on a stack ends. A success can close an operation, or outdate a ticket. */
export const STACK_STATUS_PATTERN: EventPattern = {
  source: ['aws.cloudformation'],
  detailType: ['CloudFormation Stack Status Change'],
  detail: { 'status-details': { status: [{ suffix: '_FAILED' }, { suffix: '_COMPLETE' }] } },
};

// These add their API's version to the names of some events, and not of others.
const VERSIONED_SOURCES = ['lambda.amazonaws.com', 'cloudfront.amazonaws.com'];

function patternFor(sources: string[]): EventPattern {
  const events = DELETION_EVENTS.filter(({ eventSource }) => sources.includes(eventSource));
  const namesOf = (some: typeof events) => [...new Set(some.map(({ eventName }) => eventName))];
  const versioned = events.filter(({ eventSource }) => VERSIONED_SOURCES.includes(eventSource));
  return {
    detailType: [API_CALL],
    detail: {
      eventSource: sources,
      eventName: [...namesOf(events), ...namesOf(versioned).map((name) => ({ prefix: `${name}20` }))],
      errorCode: [{ exists: false }],
      // What CloudFormation deletes itself is no drift, and every deploy would otherwise set off probes.
      userIdentity: { invokedBy: [{ exists: false }, { 'anything-but': 'cloudformation.amazonaws.com' }] },
    },
  };
}

/** Successful deletions of the types that Unwedge probes, in as few patterns as fit the limit. */
export function deletionPatterns(): EventPattern[] {
  const groups: string[][] = [];
  for (const source of new Set(DELETION_EVENTS.map(({ eventSource }) => eventSource))) {
    const last = groups.at(-1);
    if (last && JSON.stringify(patternFor([...last, source])).length < MAX_PATTERN_CHARACTERS) last.push(source);
    else groups.push([source]);
  }
  return groups.map(patternFor);
}
