/** Stable names: the CLI prints by them, the API maps them to statuses and the state machines retry on them. */
export type ErrorCode =
  | 'BadInput'
  | 'BadTemplate'
  | 'LimitExceeded'
  | 'NoCredentials'
  | 'NoRegion'
  | 'UnknownStack'
  | 'UnknownOperation'
  | 'AccessDenied'
  | 'Throttled'
  | 'Unreachable'
  | 'UnknownPrincipal'
  | 'AwsFailure'
  | 'DamagedRecord'
  | 'StoreFailure'
  | 'StoreConflict'
  | 'LockLost';

/** An expected failure. Its message and cure are safe to show: they never quote AWS's error text or a template value. */
export class UnwedgeError extends Error {
  override readonly name: ErrorCode;
  readonly cure: string | undefined;

  constructor(name: ErrorCode, message: string, options: { cure?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.name = name;
    this.cure = options.cure;
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is UnwedgeError {
  return error instanceof UnwedgeError && codes.includes(error.name);
}

/** Only an `UnwedgeError`'s message is known to quote nothing. */
export function safeTextOf(error: unknown): string {
  if (error instanceof UnwedgeError) return error.message;
  return `Unwedge failed with an unexpected ${error instanceof Error ? error.name : 'error'}.`;
}
