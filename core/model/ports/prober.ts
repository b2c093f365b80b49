export interface ProbeTarget {
  type: string;
  physicalId: string;
  /** What `identifyingProperties` keeps of the resolved properties. A value that did not resolve is `null`. */
  properties: Record<string, unknown>;
  /** Whose it is, and the `uniqueId` of an earlier read. Either lets a renamed database be told from a deleted one. */
  owner?: { stackId: string; logicalId: string };
  uniqueId?: string;
  /** The `revision` of an earlier read. */
  revision?: string;
  /** CloudFormation's last write of it. What was made or changed at another time may be someone else's work. */
  written?: { at: string; stackCreatedAt: string; wasCreation: boolean };
  /** Skip lists and ask about this one alone, as suspects require. */
  singly?: boolean;
  gate?: ReadGate;
}

/** Stands before a target's single read, which draws on the named quota. It may hold the read back, or answer for it. */
export type ReadGate = (quota: string, read: () => Promise<Presence>) => Promise<Presence>;

export type Presence =
  | {
      state: 'present';
      /** When the service says that this resource was made, if that time can be relied on. */
      createdAt?: string;
      /** An id that the service never issues twice, such as a role's `RoleId`. */
      uniqueId?: string;
      /** The revision of its parent that held it. While a list shows that one, it is still there. */
      revision?: string;
      /** The operation that made it again, read from its tag. Single reads only. */
      recreatedBy?: string;
      /** The read of its tags failed, so `recreatedBy` is not known. */
      tagsUnread?: boolean;
      /** When its settings last changed, from a list that cannot tell an edit from a namesake. */
      changedAt?: string;
      /** The evidence that it is gone from some of its hosts, or has lost some of its records. */
      partlyGone?: string;
      /** The resource exists under this other name now. */
      renamedTo?: string;
      /** Set for a Cloud Control read, whose success later vouches for a not-found on the same identifier. */
      genericIdentifier?: string;
    }
  | {
      /** The owning service said so, to a single read. */
      state: 'gone';
      evidence: string;
      recoverableUntil?: string;
      /** The API that cancels the deletion, while it is only pending. */
      reversal?: string;
    }
  | {
      /** Cloud Control's not-found, which a malformed identifier gives too. It proves nothing by itself. */
      state: 'not-found-generically';
      /** CloudFormation's own drift detection found the resource deleted too. */
      isVouched?: boolean;
      /** It found the resource, so the identifier is most likely wrong. */
      isDisputed?: boolean;
      genericIdentifier: string;
      evidence: string;
    }
  | { state: 'unknown'; cause: 'denied' | 'throttled' | 'timed-out' | 'ambiguous'; evidence: string }
  | {
      state: 'not-read';
      cause:
        | 'cannot-be-probed'
        | 'unsupported-type'
        | 'secret-read'
        | 'withheld-right'
        | 'unresolved-identifier'
        | 'read-aborted'
        | 'stack-unfinished';
    };

/** One pass over one place. Its calls share lists and failure counts, so make a new one for every fresh look. */
export interface Survey {
  /** Answers in the order asked, and never rejects. Calls may overlap. */
  check(targets: readonly ProbeTarget[]): Promise<Presence[]>;
}

export interface SurveyScope {
  /** How many stacks the pass covers, and whether they are all that the place has: this decides if lists pay. */
  stackCount: number;
  wholePlace: boolean;
}

export interface Prober {
  /** Without a scope, every target is read singly. */
  survey(scope?: SurveyScope): Survey;
}

/** The scan that confirmed the deletion vouched for the identifier, so Cloud Control's not-found counts unless disputed. */
export const isAbsent = (presence: Presence | undefined): boolean =>
  presence?.state === 'gone' || (presence?.state === 'not-found-generically' && !presence.isDisputed);
