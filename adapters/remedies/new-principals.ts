import { UnwedgeError } from '../../core/model/errors.ts';
import { isAwsError } from '../aws/errors.ts';

/** A role made seconds ago has not reached the other services, and only the message tells that from a bad setting. */
const REFUSALS: Record<string, RegExp> = {
  // SQS
  InvalidAttributeValue: /parameter Policy/,
  // SNS and ECR
  InvalidParameterException: /Principal ?not ?found|Invalid repository policy/i,
  // Lambda
  InvalidParameterValueException:
    /cannot be assumed|execution role does not have permissions|invalid for CreateGrant|principal was invalid/,
  // S3, IAM and DynamoDB
  MalformedPolicy: /Invalid principal/,
  MalformedPolicyDocumentException: /Invalid principal/,
  ValidationException: /Invalid principal/,
};

/** Undefined for any other error. A role that is gone for good is refused in the same words. */
export function asUnknownPrincipal(action: string, cause: unknown): UnwedgeError | undefined {
  if (!isAwsError(cause, ...Object.keys(REFUSALS)) || !REFUSALS[cause.name]?.test(cause.message)) return undefined;
  return new UnwedgeError('UnknownPrincipal', `${action} did not accept a role or a policy (${cause.name}).`, {
    cure: 'Check that each role that the resource or its policy names exists, and has the rights it needs.',
    cause,
  });
}
