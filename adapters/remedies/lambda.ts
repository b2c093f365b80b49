import {
  AddPermissionCommand,
  CreateFunctionCommand,
  GetFunctionCommand,
  LambdaClient,
  PutFunctionConcurrencyCommand,
  type Runtime,
} from '@aws-sdk/client-lambda';
import { statementsOf } from '../../core/catalog/policy-effects.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import { own } from '../../core/model/values.ts';
import { toUnwedgeError, unlessError } from '../aws/errors.ts';
import { zipInline } from './inline-code.ts';
import { attached, NotYet, type Recreator, type Setting, type Work } from './recreator.ts';

const getFunction = ({ session, id }: Work<unknown>) =>
  unlessError('lambda:GetFunction', ['ResourceNotFoundException'], () =>
    session.client(LambdaClient).send(new GetFunctionCommand({ FunctionName: id })),
  );

export const lambdaFunction: Recreator<'AWS::Lambda::Function'> = {
  async tags(work) {
    const reply = await getFunction(work);
    // Tags that cannot be read come as an error inside a reply that succeeds.
    if (reply?.TagsError) {
      throw toUnwedgeError('lambda:ListTags', Object.assign(new Error(), { name: reply.TagsError.ErrorCode }));
    }
    return reply && (reply.Tags ?? {});
  },
  create({ session, id, properties, write }, Tags) {
    const { ReservedConcurrentExecutions: _later, KmsKeyArn, Code, ...settings } = properties;
    const command = new CreateFunctionCommand({
      ...settings,
      FunctionName: id,
      Runtime: settings.Runtime as Runtime | undefined,
      KMSKeyArn: KmsKeyArn,
      Code: { ...Code, ZipFile: Code.ZipFile === undefined ? undefined : zipInline(Code.ZipFile, settings.Runtime) },
      Tags,
    });
    return write(
      'lambda:CreateFunction',
      () => session.client(LambdaClient).send(command),
      'ResourceConflictException',
    );
  },
  async settings(work) {
    const reply = await getFunction(work);
    if (!reply || reply.Configuration?.State === 'Pending') throw new NotYet();
    if (reply.Configuration?.State === 'Failed') {
      const reason = reply.Configuration.StateReasonCode ?? 'no reason given';
      throw new UnwedgeError('AwsFailure', `Lambda created ${work.id}, but could not start it (${reason}).`);
    }
    const { ReservedConcurrentExecutions } = work.properties;
    const command = new PutFunctionConcurrencyCommand({ FunctionName: work.id, ReservedConcurrentExecutions });
    const limit: Setting = {
      name: 'ReservedConcurrentExecutions',
      isSet: async () => reply.Concurrency?.ReservedConcurrentExecutions === ReservedConcurrentExecutions,
      set: () => work.write('lambda:PutFunctionConcurrency', () => work.session.client(LambdaClient).send(command)),
    };
    return [...(ReservedConcurrentExecutions === undefined ? [] : [limit]), ...permissions(work)];
  },
};

/** Each statement gets its old id, which is how CloudFormation finds it again. */
function permissions(work: Work<unknown>): Setting[] {
  const { session, id: FunctionName, write } = work;
  const lambda = session.client(LambdaClient);
  return attached(work, 'AWS::Lambda::Permission').map(({ name, physicalId, properties }) => {
    const StatementId = physicalId.split('|').at(-1);
    const command = new AddPermissionCommand({ ...properties, FunctionName, StatementId });
    return {
      name,
      isSet: async () => (statementsOf(await work.livePolicy()) ?? []).some((one) => own(one, 'Sid') === StatementId),
      set: () => write('lambda:AddPermission', () => lambda.send(command), 'ResourceConflictException'),
    };
  });
}
