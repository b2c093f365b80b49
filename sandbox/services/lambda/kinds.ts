import { randomUUID } from 'node:crypto';
import { decisionOn } from '../../iam/authorize.ts';
import type { Caller } from '../../iam/caller.ts';
import type { Properties, Resource } from '../../resource-table.ts';
import { defineSwitch } from '../../switches.ts';
import type { Region } from '../../world.ts';
import { defineKind, type KindDefinition } from '../model/kind.ts';
import { after, byId, hex, MINUTE, nameIn } from '../model/values.ts';
import { nextVersion } from '../model/versions.ts';

/** A function is named by its name, its ARN or a part of that, with or without a qualifier. */
export function parseFunction(reference: unknown, given?: string): { name: string; qualifier: string | undefined } {
  const [name = '', qualifier] = after('function:', String(reference)).split(':');
  return { name, qualifier: given ?? qualifier };
}

/** `name` or `name:qualifier`. */
export function qualifiedName(reference: unknown, given?: string): string {
  const { name, qualifier } = parseFunction(reference, given);
  return qualifier ? `${name}:${qualifier}` : name;
}

export const functionArn = (region: Region, reference: unknown, qualifier?: string) =>
  region.arn('lambda', `function:${qualifiedName(reference, qualifier)}`);

const leavesEnvironmentOut = defineSwitch({
  name: 'hiddenEnvironmentIsLeftOut',
  about:
    "Cloud Control's read of a function whose variables the caller may not decrypt has no Environment, not an empty one.",
  default: false,
});

/** Lambda's guide: a Deny on kms:Decrypt keeps a function's variables from a caller, also under the default key. */
export function hidesEnvironment({ properties }: Resource, region: Region, caller: Caller): boolean {
  const resource = properties.KmsKeyArn ?? region.arn('kms', 'key/aws-lambda');
  const hasVariables = Object.keys(properties.Environment?.Variables ?? {}).length > 0;
  return hasVariables && decisionOn(region.world, caller, { action: 'kms:Decrypt', resource }) === 'deny';
}

export const functions = defineKind('AWS::Lambda::Function', {
  concealed(fn, region, caller) {
    if (!hidesEnvironment(fn, region, caller)) return {};
    return { Environment: region.world.switches.isOn(leavesEnvironmentOut) ? undefined : {} };
  },
  notFound: (name) => `Function not found: ${name}`,
  lingers: ['Deleting', MINUTE],
  deletedBy: ['lambda:DeleteFunction', byId('FunctionName')],
});

const ofFunction = (member = 'FunctionName'): KindDefinition['parent'] => [
  functions,
  (properties) => parseFunction(properties[member]).name,
];

const statementId = ({ physicalId }: Resource) => after('|', physicalId);

export const permissions = defineKind('AWS::Lambda::Permission', {
  parent: ofFunction(),
  physicalId(properties, naming) {
    const { StatementId = naming.generatedName(100) } = properties;
    delete properties.StatementId;
    return `${qualifiedName(properties.FunctionName)}|${StatementId}`;
  },
  ref: statementId,
  attributes: (permission) => ({ Id: statementId(permission) }),
  identifier: (permission) => `${permission.properties.FunctionName}|${statementId(permission)}`,
  deletedBy: [
    'lambda:RemovePermission',
    (one) => ({ FunctionName: one.properties.FunctionName, StatementId: statementId(one) }),
  ],
});

export const versions = defineKind('AWS::Lambda::Version', {
  parent: ofFunction(),
  physicalId: ({ FunctionName }, { region }) =>
    nextVersion(region, functionArn(region, parseFunction(FunctionName).name)),
  attributes: ({ physicalId }) => ({ Version: after(':', physicalId) }),
  deletedBy: ['lambda:DeleteFunction', byId('FunctionName')],
});

export const aliases = defineKind('AWS::Lambda::Alias', {
  notFound: (arn) => `Cannot find alias arn: ${arn}`,
  parent: ofFunction(),
  physicalId: ({ FunctionName, Name }, { region }) => functionArn(region, FunctionName, Name),
  deletedBy: [
    'lambda:DeleteAlias',
    ({ properties }) => ({ FunctionName: properties.FunctionName, Name: properties.Name }),
  ],
});

export const urls = defineKind('AWS::Lambda::Url', {
  parent: ofFunction('TargetFunctionArn'),
  physicalId: ({ TargetFunctionArn, Qualifier }, { region }) => functionArn(region, TargetFunctionArn, Qualifier),
  attributes: ({ attributes, region }) => ({
    FunctionUrl: attributes.FunctionUrl ?? `https://${hex(32)}.lambda-url.${region}.on.aws/`,
  }),
  deletedBy: ['lambda:DeleteFunctionUrlConfig', byId('FunctionName')],
});

export const invokeConfigId = ({ FunctionName, Qualifier }: Properties): string => {
  const { name, qualifier = '$LATEST' } = parseFunction(FunctionName, Qualifier);
  return `${name}|${qualifier}`;
};

export const invokeConfigs = defineKind('AWS::Lambda::EventInvokeConfig', {
  parent: ofFunction(),
  physicalId: invokeConfigId,
  deletedBy: [
    'lambda:DeleteFunctionEventInvokeConfig',
    ({ properties: { FunctionName, Qualifier } }) => ({ FunctionName, Qualifier }),
  ],
});

/** A mapping outlives its function. */
export const mappings = defineKind('AWS::Lambda::EventSourceMapping', {
  physicalId: () => randomUUID(),
  attributes: ({ physicalId }, region) => ({
    EventSourceMappingArn: region.arn('lambda', `event-source-mapping:${physicalId}`),
  }),
  create: ({ properties }, region) => functions.failIfDeleted(region, parseFunction(properties.FunctionName).name),
  lingers: ['Deleting', MINUTE],
  deletedBy: ['lambda:DeleteEventSourceMapping', byId('UUID')],
});

export const layerArn = (region: Region, name = '') => region.arn('lambda', `layer:${after('layer:', name)}`);

export const layers = defineKind('AWS::Lambda::LayerVersion', {
  physicalId: (properties, naming) =>
    nextVersion(naming.region, layerArn(naming.region, nameIn(properties, 'LayerName', naming))),
  deletedBy: [
    'lambda:DeleteLayerVersion',
    ({ physicalId, properties }) => ({
      LayerName: properties.LayerName,
      VersionNumber: Number(after(':', physicalId)),
    }),
  ],
});
