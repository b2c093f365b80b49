import {
  CloudControlClient,
  GetResourceRequestStatusCommand,
  type ProgressEvent,
  UpdateResourceCommand,
} from '@aws-sdk/client-cloudcontrol';
import type { ResourceUpdater, UpdateProgress } from '../../core/model/ports/resource-updater.ts';
import { classifyAwsError, isAwsError, toUnwedgeError, unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

/** Cloud Control turned the request down, and would again. */
const REFUSALS = [
  'InvalidRequestException',
  'NotUpdatableException',
  'ResourceNotFoundException',
  'TypeNotFoundException',
  'UnsupportedActionException',
  'ValidationException',
];

export function cloudControlUpdater(session: AwsSession): ResourceUpdater {
  const client = session.client(CloudControlClient);
  return {
    async update({ type, identifier, patch, token }) {
      const input = {
        TypeName: type,
        Identifier: identifier,
        PatchDocument: JSON.stringify(patch),
        ClientToken: token,
      };
      try {
        return toProgress((await client.send(new UpdateResourceCommand(input))).ProgressEvent);
      } catch (error) {
        // The token was sent before, with a patch made from a read that listed the same entries in another order.
        if (isAwsError(error, 'ClientTokenConflictException')) return { state: 'running' };
        // Another request is changing the resource. The caller compares again, and sends this one after it.
        if (isAwsError(error, 'ConcurrentOperationException')) return { state: 'running' };
        if (isAwsError(error, ...REFUSALS)) return { state: 'failed', code: error.name, reason: error.message };
        if (classifyAwsError(error).kind === 'denied')
          return { state: 'failed', code: 'AccessDenied', reason: String(error) };
        throw toUnwedgeError('cloudformation:UpdateResource', error);
      }
    },

    async progressOf(_type, RequestToken) {
      const reply = await unlessError(
        'cloudformation:GetResourceRequestStatus',
        ['RequestTokenNotFoundException'],
        () => client.send(new GetResourceRequestStatusCommand({ RequestToken })),
      );
      return reply && toProgress(reply.ProgressEvent);
    },
  };
}

function toProgress({ OperationStatus, RequestToken, ErrorCode, StatusMessage }: ProgressEvent = {}): UpdateProgress {
  if (OperationStatus === 'FAILED' || OperationStatus === 'CANCEL_COMPLETE') {
    return { state: 'failed', code: ErrorCode ?? OperationStatus, reason: StatusMessage };
  }
  return { state: OperationStatus === 'SUCCESS' ? 'succeeded' : 'running', requestId: RequestToken };
}
