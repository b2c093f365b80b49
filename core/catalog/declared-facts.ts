/** What a probe's declaration says of its type, apart from how to read it. */
export interface DeclaredFacts {
  /** The IAM actions of its reads. */
  actions: string[];
  /** The template properties that identify it beside its physical id. `A.B` keeps only field B of the objects in A. */
  needs?: string[];
  /** No later resource can get the same physical id. */
  idIsNeverReissued?: boolean;
  /** Its list gives bare names, and only the single read says when it was made. */
  listHidesAge?: boolean;
  /** Its list shows only its parent's revision, and so vouches for what a single read found at that same revision. */
  isListedByRevision?: boolean;
  /** The API that cancels a pending deletion. */
  reversal?: string;
  /**
   * CloudTrail event name to the dotted path, in `requestParameters`, that names the resource or its parent. Several
   * where the caller has a choice.
   */
  deletedBy: Record<string, string | string[]>;
}

export interface OwnType extends DeclaredFacts {
  /** The file in adapters/probes that declares it. */
  service: string;
  eventSource: string;
  holdsData: boolean;
}
