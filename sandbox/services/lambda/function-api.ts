import { createHash } from 'node:crypto';
import type { FunctionConfiguration, State } from '@aws-sdk/client-lambda';
import { settingsOf } from '../../account-settings.ts';
import { AwsError } from '../../aws-error.ts';
import { assumeServiceRole } from '../../iam/roles.ts';
import type { Properties, Resource } from '../../resource-table.ts';
import { checkReservation, unreservedIn } from '../../runtime/concurrency.ts';
import type { Call } from '../../service.ts';
import { defineSwitch } from '../../switches.ts';
import type { Region } from '../../world.ts';
import { authorizeTags, defineApi, pager } from '../model/api.ts';
import { kindOf } from '../model/kind.ts';
import { retag, tagList, tagsWithStack } from '../model/tags.ts';
import { after, pick, stateOf } from '../model/values.ts';
import { buckets, objectsOf, s3Arn } from '../s3/buckets.ts';
import {
  aliases,
  functionArn,
  functions,
  hidesEnvironment,
  parseFunction,
  permissions,
  qualifiedName,
  versions,
} from './kinds.ts';

const startsSlowly = defineSwitch({
  name: 'newFunctionStartsSlowly',
  about:
    'The first CreateFunction with a role cannot assume it yet, and the first read of a new function says Pending.',
  default: false,
});

const LAMBDA = 'lambda.amazonaws.com';
const invalid = (message: string) => new AwsError('InvalidParameterValueException', message);

/** The function, or the version or alias that the qualifier names. */
function findTarget(region: Region, { FunctionName, Qualifier }: Properties): Resource | undefined {
  const { name, qualifier = '$LATEST' } = parseFunction(FunctionName, Qualifier);
  const arn = functionArn(region, FunctionName, Qualifier);
  return qualifier === '$LATEST'
    ? functions.find(region, name)
    : (versions.find(region, arn) ?? aliases.find(region, arn));
}

const needTarget = (region: Region, input: Properties): Resource =>
  findTarget(region, input) ?? functions.refuse(functionArn(region, input.FunctionName, input.Qualifier));

export const needFunction = (region: Region, reference: string | undefined) =>
  needTarget(region, { FunctionName: parseFunction(reference).name });

const permissionsOn = (region: Region, FunctionName?: string, Qualifier?: string): Resource[] =>
  permissions
    .under(region, parseFunction(FunctionName).name)
    .filter(({ physicalId }) => physicalId.startsWith(`${qualifiedName(FunctionName, Qualifier)}|`));

/** Recorded in LocalStack's `test_function_revisions_permissions`: a function and its policy have one revision. */
function revisionOf(region: Region, target: Resource): string {
  const statements = permissionsOn(region, target.physicalId).map(({ physicalId }) => physicalId);
  return createHash('sha256')
    .update(JSON.stringify([target.createdAt, target.properties, statements]))
    .digest('hex');
}

function configuration(region: Region, target: Resource): FunctionConfiguration {
  const fn = target.type === functions.type ? target : functions.need(region, parseFunction(target.physicalId).name);
  return {
    Timeout: 3,
    MemorySize: 128,
    ...pick(
      fn.properties,
      'Runtime',
      'Role',
      'Handler',
      'Description',
      'Timeout',
      'MemorySize',
      'Environment',
      'Architectures',
      'DeadLetterConfig',
      'EphemeralStorage',
      'TracingConfig',
    ),
    FunctionName: fn.physicalId,
    FunctionArn: functionArn(region, target.physicalId),
    Version: target.attributes.Version ?? target.properties.FunctionVersion ?? '$LATEST',
    LastModified: fn.createdAt.toISOString().replace('Z', '+0000'),
    State: stateOf<State>(fn, 'Active'),
    RevisionId: revisionOf(region, target),
  };
}

function readConfiguration({ region, caller }: Call, target: Resource): FunctionConfiguration {
  const current = configuration(region, target);
  if (target.data.state === 'Pending') target.data.state = undefined;
  if (!hidesEnvironment(target, region, caller)) return current;
  const Message = 'Lambda was unable to decrypt your environment variables because the KMS access was denied.';
  return { ...current, Environment: { Error: { ErrorCode: 'AccessDeniedException', Message } } };
}

function checkRole(arn = '', { world, authorize }: Call): void {
  authorize({ action: 'iam:PassRole', resource: arn, context: { 'iam:PassedToService': LAMBDA } });
  const role = kindOf('AWS::IAM::Role').find(world.regionOf(arn), after('/', arn));
  const isTooNew = world.switches.isOn(startsSlowly) && !role?.data.hasReachedLambda;
  if (role) role.data.hasReachedLambda = true;
  if (isTooNew || !assumeServiceRole(world, arn, LAMBDA)) {
    throw invalid('The role defined for the function cannot be assumed by Lambda.');
  }
}

function checkArchive({ S3Bucket, S3Key }: Properties, { world, authorize }: Call): void {
  if (!S3Bucket) return;
  authorize({ action: 's3:GetObject', resource: s3Arn({ Bucket: S3Bucket, Key: S3Key }) });
  const bucket = world.findAnywhere(buckets.type, S3Bucket);
  if (bucket && objectsOf(bucket).has(S3Key)) return;
  throw invalid(`Error occurred while GetObject. S3 Error Code: ${bucket ? 'NoSuchKey' : 'NoSuchBucket'}.`);
}

function statementOf(region: Region, { attributes, properties }: Resource) {
  const { Principal, Action, FunctionName, SourceArn } = properties;
  return {
    Sid: attributes.Id,
    Effect: 'Allow',
    Principal: String(Principal).endsWith('.amazonaws.com') ? { Service: Principal } : { AWS: Principal },
    Action,
    Resource: functionArn(region, FunctionName),
    Condition: SourceArn && { ArnLike: { 'AWS:SourceArn': SourceArn } },
  };
}

export const lambdaFunctions = defineApi({
  name: 'lambda',
  sdk: () => import('@aws-sdk/client-lambda'),
  resource: ({ FunctionName, Qualifier, Resource }, region) =>
    FunctionName ? functionArn(region, FunctionName, Qualifier) : Resource,
})({
  CreateFunction({ Code: { ZipFile, ...Code } = {}, KMSKeyArn, Tags, ...settings }, call) {
    const { region, world } = call;
    const FunctionName = parseFunction(settings.FunctionName).name;
    authorizeTags(call, Tags, 'lambda:TagResource', functionArn(region, FunctionName));
    if (functions.find(region, FunctionName)) {
      throw new AwsError('ResourceConflictException', `Function already exist: ${FunctionName}`);
    }
    checkRole(settings.Role, call);
    checkArchive(Code, call);
    const fn = functions.create(region, {
      ...settings,
      FunctionName,
      Code,
      KmsKeyArn: KMSKeyArn,
      Tags: Tags && tagList(Tags),
    });
    fn.data.archive = ZipFile;
    if (world.switches.isOn(startsSlowly)) fn.data.state = 'Pending';
    return configuration(region, fn);
  },
  GetFunction(input, call) {
    const target = needTarget(call.region, input);
    const { ReservedConcurrentExecutions } = target.properties;
    return {
      Configuration: readConfiguration(call, target),
      Tags: target.type === functions.type ? tagsWithStack(target) : undefined,
      Concurrency: ReservedConcurrentExecutions === undefined ? undefined : { ReservedConcurrentExecutions },
    };
  },
  GetFunctionConfiguration: (input, call) => readConfiguration(call, needTarget(call.region, input)),
  UpdateFunctionConfiguration({ FunctionName, RevisionId, ...settings }, { region }) {
    const fn = needFunction(region, FunctionName);
    if (RevisionId !== undefined && RevisionId !== revisionOf(region, fn)) {
      throw new AwsError(
        'PreconditionFailedException',
        'The Revision Id provided does not match the latest Revision Id.',
      );
    }
    functions.change(region, fn, settings);
    return configuration(region, fn);
  },
  DeleteFunction(input, { region }) {
    const target = needTarget(region, input);
    kindOf(target.type).delete(region, target);
  },
  ListFunctions({ Marker, MaxItems, FunctionVersion }, call) {
    const { region } = call;
    const all = FunctionVersion ? functions.all(region).concat(versions.all(region)) : functions.all(region);
    // A list gives no State.
    const view = (target: Resource) => ({ ...configuration(region, target), State: undefined });
    const [Functions, NextMarker] = pager(50)(call, all, [Marker, MaxItems], view);
    return { Functions, NextMarker };
  },
  PublishVersion({ FunctionName }, { region }) {
    return configuration(
      region,
      versions.create(region, { FunctionName: needFunction(region, FunctionName).physicalId }),
    );
  },
  ListVersionsByFunction({ FunctionName, Marker, MaxItems }, call) {
    const fn = needFunction(call.region, FunctionName);
    const all = [fn, ...versions.under(call.region, fn.physicalId)];
    const [Versions, NextMarker] = pager(50)(call, all, [Marker, MaxItems], (one) => configuration(call.region, one));
    return { Versions, NextMarker };
  },
  GetAccountSettings: (_, { region }) => ({
    AccountLimit: {
      ConcurrentExecutions: settingsOf(region).concurrentExecutions,
      UnreservedConcurrentExecutions: unreservedIn(region),
    },
  }),
  PutFunctionConcurrency({ FunctionName, ReservedConcurrentExecutions }, { region }) {
    checkReservation(region, needFunction(region, FunctionName), ReservedConcurrentExecutions);
    functions.change(region, needFunction(region, FunctionName), { ReservedConcurrentExecutions });
    return { ReservedConcurrentExecutions };
  },
  ListTags: ({ Resource }, { region }) => ({ Tags: tagsWithStack(needFunction(region, Resource)) }),
  TagResource: ({ Resource, Tags }, { region }) => retag(needFunction(region, Resource), Tags),
  UntagResource: ({ Resource, TagKeys }, { region }) => retag(needFunction(region, Resource), [], TagKeys),
  AddPermission({ Qualifier, ...statement }, { region }) {
    const FunctionName = qualifiedName(statement.FunctionName, Qualifier);
    needTarget(region, { FunctionName });
    if (permissions.find(region, `${FunctionName}|${statement.StatementId}`)) {
      throw new AwsError('ResourceConflictException', `The statement id (${statement.StatementId}) already exists.`);
    }
    return {
      Statement: JSON.stringify(statementOf(region, permissions.create(region, { ...statement, FunctionName }))),
    };
  },
  RemovePermission: ({ FunctionName, Qualifier, StatementId }, { region }) =>
    permissions.delete(region, permissions.need(region, `${qualifiedName(FunctionName, Qualifier)}|${StatementId}`)),
  GetPolicy({ FunctionName, Qualifier }, { region }) {
    const Statement = permissionsOn(region, FunctionName, Qualifier).map((one) => statementOf(region, one));
    // One error stands for both "no policy" and "no function".
    if (Statement.length === 0)
      throw new AwsError('ResourceNotFoundException', 'The resource you requested does not exist.');
    // A function that a template names, and that never existed here, is taken on trust.
    const target = findTarget(region, { FunctionName, Qualifier });
    return {
      Policy: JSON.stringify({ Version: '2012-10-17', Id: 'default', Statement }),
      RevisionId: target && revisionOf(region, target),
    };
  },
});
