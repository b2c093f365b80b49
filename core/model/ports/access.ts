export interface AccessQuestion {
  actions: string[];
  /** An ARN without wildcards, or `*`. */
  resource: string;
  /** Values of condition keys. */
  context: Record<string, string>;
}

/** `barred` means that no grant helps: an explicit denial, a permissions boundary or a service control policy. */
export type AccessAnswer = 'allowed' | 'not-granted' | 'barred' | 'unknown';

/** Asks IAM what the caller's policies allow, without doing any of it. */
export interface AccessSimulator {
  /** By action. Fails with an `UnwedgeError` when IAM will not say. */
  simulate(question: AccessQuestion): Promise<Map<string, AccessAnswer>>;
}

/** What whoever repairs in a place may do. */
export interface RepairRights {
  /** Whether roles and policies may be created again. Off unless set. */
  allowIam?: boolean;
  /** Whether the service's repair role may patch resources back. Off unless set. */
  allowRevert?: boolean;
  /** Set for the service's repair role. It may run no handler, so a plan that does needs the stack's service role. */
  scopedRole?: boolean;
  /** For templates over 51,200 bytes, in the stack's account and region. */
  templateBucket?: string;
  /** Set where the caller repairs under credentials of their own. */
  simulator?: AccessSimulator;
}
