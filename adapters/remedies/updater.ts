import { FUNCTION_TYPE } from '../../core/catalog/function-settings.ts';
import type { ResourceUpdater } from '../../core/model/ports/resource-updater.ts';
import type { AwsSession } from '../aws/session.ts';
import { cloudControlUpdater } from '../cloudcontrol/updater.ts';

export function awsResourceUpdater(session: AwsSession): ResourceUpdater {
  const cloudControl = cloudControlUpdater(session);
  const lambda = () => import('./function-settings.ts');
  return {
    update: async (request) =>
      request.type === FUNCTION_TYPE ? (await lambda()).updateFunction(session, request) : cloudControl.update(request),
    progressOf: async (type, requestId) =>
      type === FUNCTION_TYPE
        ? (await lambda()).progressOfFunction(session, requestId)
        : cloudControl.progressOf(type, requestId),
  };
}
