import { isThrottlingError } from '@smithy/core/retry';
import type { SdkError } from '@smithy/types';
import { UnwedgeError } from '../../core/model/errors.ts';

export interface AwsFailure {
  kind: 'credentials' | 'denied' | 'throttled' | 'unreachable' | 'other';
  /** The error's name or system code. Its message can quote a secret, so it never leaves the adapters. */
  code: string;
}

const BAD_CREDENTIALS =
  /^(CredentialsProviderError|TokenProviderError|ExpiredToken|InvalidClientTokenId|UnrecognizedClient|InvalidAccessKeyId|SignatureDoesNotMatch|InvalidSignature|AuthFailure)/;
const DENIED = /AccessDenied|Unauthorized|NotAuthorized|AuthorizationError|Forbidden|OptInRequired/;
const UNREACHABLE = /^(TimeoutError|AbortError|RequestTimeout|E[A-Z_]+$)/;

export function classifyAwsError(error: unknown): AwsFailure {
  if (!(error instanceof Error)) return { kind: 'other', code: 'UnknownError' };
  const sdkError = error as SdkError & { code?: unknown };
  const isSystemError = typeof sdkError.code === 'string' && UNREACHABLE.test(sdkError.code);
  const code = (isSystemError ? String(sdkError.code) : error.name).replace(/[^\w.]/g, '').slice(0, 80);
  if (BAD_CREDENTIALS.test(code)) return { kind: 'credentials', code };
  // The SDK does not count the throttling of a service behind the one called, such as `KmsThrottlingException`.
  if (isThrottlingError(sdkError) || code.includes('Throttl')) return { kind: 'throttled', code };
  if (DENIED.test(code) || sdkError.$metadata?.httpStatusCode === 403) return { kind: 'denied', code };
  return { kind: UNREACHABLE.test(code) ? 'unreachable' : 'other', code };
}

export function isAwsError(error: unknown, ...names: string[]): error is Error {
  return error instanceof Error && names.includes(error.name);
}

/** `action` is the IAM action of the failed call, such as `cloudformation:GetTemplate`. */
export function toUnwedgeError(action: string, cause: unknown): UnwedgeError {
  if (cause instanceof UnwedgeError) return cause;
  const { kind, code } = classifyAwsError(cause);
  switch (kind) {
    case 'credentials':
      return new UnwedgeError('NoCredentials', `No usable AWS credentials (${code}).`, {
        cure: 'Sign in, pass --profile, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
        cause,
      });
    case 'denied':
      return new UnwedgeError('AccessDenied', `${action} was denied (${code}).`, { cure: `Grant ${action}.`, cause });
    case 'throttled':
      return new UnwedgeError('Throttled', `${action} was throttled (${code}).`, { cure: 'Try again later.', cause });
    case 'unreachable':
      return new UnwedgeError('Unreachable', `${action} got no answer (${code}).`, {
        cure: 'Check the network and the region, then try again.',
        cause,
      });
    case 'other':
      return new UnwedgeError('AwsFailure', `${action} failed (${code}).`, { cause });
  }
}

/** Runs an SDK call, and turns its failure into an error that is safe to show. */
export async function callAws<T>(action: string, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    throw toUnwedgeError(action, error);
  }
}

/** The reply, or undefined if the call fails with one of these errors. */
export function unlessError<T>(action: string, errors: string[], call: () => Promise<T>): Promise<T | undefined> {
  return callAws(action, () =>
    call().catch((error: unknown) => {
      if (isAwsError(error, ...errors)) return undefined;
      throw error;
    }),
  );
}
