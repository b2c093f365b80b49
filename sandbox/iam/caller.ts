export type ContextKeys = Record<string, string | readonly string[] | undefined>;

/** Who makes a call. */
export interface Caller {
  /** An admin may do anything in its account. A role is held to its policies. */
  kind: 'admin' | 'role';
  account: string;
  /** As `GetCallerIdentity` gives it. */
  arn: string;
  userId: string;
  accessKeyId: string;
  roleArn?: string;
  /** Policy documents of the session. When there are any, a call needs their leave as well as the role's. */
  sessionPolicies?: unknown[];
  /** The service that acts for the caller, such as `cloudformation.amazonaws.com`. */
  invokedBy?: string;
  /** The role of a deployed function, machine or rule, for which a refusal is an error of wiring. */
  isExecutionRole?: boolean;
}

/** For a call whose resource the sandbox cannot name: any Allow of the action covers it, and only a Deny on `*`. */
export const SOME_RESOURCE = 'a resource of its service';

/** One thing that a call needs leave to do. */
export interface Permission {
  action: string;
  resource: string;
  context?: ContextKeys | undefined;
}

export function adminOf(account: string): Caller {
  return {
    kind: 'admin',
    account,
    arn: `arn:aws:iam::${account}:user/admin`,
    userId: `AIDA${account}ADMIN`,
    accessKeyId: `AKIA${account}ADMN`,
  };
}
