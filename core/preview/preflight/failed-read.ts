import { hasCode, type UnwedgeError } from '../../model/errors.ts';

export const isFailedRead = (error: unknown): error is UnwedgeError =>
  hasCode(error, 'AccessDenied', 'Throttled', 'Unreachable', 'AwsFailure');
