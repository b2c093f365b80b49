import { Logger } from '@aws-lambda-powertools/logger';
import { UnwedgeError } from '../../core/model/errors.ts';

export const logger = new Logger({ serviceName: 'unwedge' });

/** Logs an error and gives a copy to throw. Causes and unexpected messages can quote a secret, so both stay behind. */
export function logSafely(error: unknown): Error {
  const isExpected = error instanceof UnwedgeError;
  const safe = new Error(isExpected ? error.message : 'The function failed unexpectedly. Its log says where.');
  safe.name = isExpected ? error.name : 'InternalError';
  safe.stack = '';
  const { name, message = '', stack = '' } = error instanceof Error ? error : new Error();
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/^ +at .*$/gm);
  logger.error(safe.message, { code: name, frames });
  return safe;
}
