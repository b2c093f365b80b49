import {
  GetFunctionConfigurationCommand,
  LambdaClient,
  type Runtime,
  UpdateFunctionConfigurationCommand,
} from '@aws-sdk/client-lambda';
import jsonPatch from 'fast-json-patch';
import { FUNCTION_SETTINGS } from '../../core/catalog/function-settings.ts';
import { lambdaFunction } from '../../core/catalog/services/lambda.ts';
import type { PatchOperation, UpdateProgress, UpdateRequest } from '../../core/model/ports/resource-updater.ts';
import { own } from '../../core/model/values.ts';
import { isEmpty } from '../../core/properties/compare/absence.ts';
import { callAws, classifyAwsError, isAwsError, toUnwedgeError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

const settingsSchema = lambdaFunction().pick(FUNCTION_SETTINGS);

const readFunction = (session: AwsSession, FunctionName: string) =>
  callAws('lambda:GetFunctionConfiguration', () =>
    session.client(LambdaClient).send(new GetFunctionConfigurationCommand({ FunctionName })),
  );

// Lambda fills in a default for the other settings, so a value there is no sign of an edit.
const HAS_NO_DEFAULT = /^\/(DeadLetterConfig|Description|Environment)(\/|$)/;

/** Undefined if the function no longer has the values that the patch tests, or has gained one that it adds. */
function patched(current: object, patch: PatchOperation[]): unknown {
  const additions = patch.filter(({ op, path }) => op === 'add' && HAS_NO_DEFAULT.test(path));
  try {
    if (additions.some(({ path }) => !isEmpty(jsonPatch.getValueByPointer(current, path)))) return undefined;
    return jsonPatch.applyPatch(current, patch, true, false).newDocument;
  } catch {
    return undefined;
  }
}

/** Lambda takes no token. The revision id makes it refuse the write if anyone has changed the function since the read. */
export async function updateFunction(
  session: AwsSession,
  { identifier, patch }: UpdateRequest,
): Promise<UpdateProgress> {
  const current = await readFunction(session, identifier);
  const names = patch.map(({ path }) => path.split('/')[1] ?? '');
  // An environment is written whole, and one that could not be decrypted comes without its variables.
  if (names.includes('Environment') && current.Environment?.Error)
    return { state: 'failed', code: 'EnvironmentUnreadable' };
  const wanted = patched(current, patch);
  // `running` has the caller compare again: the change is an earlier attempt's, or someone else's.
  if (!wanted) return { state: 'running' };
  const { data: settings } = settingsSchema.safeParse(
    Object.fromEntries(names.map((name) => [name, own(wanted, name)])),
  );
  if (!settings) return { state: 'failed', code: 'UnsupportedSetting' };

  const command = new UpdateFunctionConfigurationCommand({
    ...settings,
    Runtime: settings.Runtime as Runtime | undefined,
    FunctionName: identifier,
    RevisionId: current.RevisionId,
  });
  try {
    await session.client(LambdaClient).send(command);
    return { state: 'running', requestId: identifier };
  } catch (error) {
    if (isAwsError(error, 'PreconditionFailedException', 'ResourceConflictException')) return { state: 'running' };
    if (isAwsError(error, 'InvalidParameterValueException'))
      return { state: 'failed', code: error.name, reason: error.message };
    if (classifyAwsError(error).kind === 'denied')
      return { state: 'failed', code: 'AccessDenied', reason: String(error) };
    throw toUnwedgeError('lambda:UpdateFunctionConfiguration', error);
  }
}

export async function progressOfFunction(session: AwsSession, name: string): Promise<UpdateProgress> {
  const {
    LastUpdateStatus,
    LastUpdateStatusReason,
    LastUpdateStatusReasonCode = 'Failed',
  } = await readFunction(session, name);
  if (LastUpdateStatus === 'Failed')
    return { state: 'failed', code: LastUpdateStatusReasonCode, reason: LastUpdateStatusReason };
  return { state: LastUpdateStatus === 'InProgress' ? 'running' : 'succeeded' };
}
