import { AwsError } from '../aws-error.ts';
import type { Resource } from '../resource-table.ts';
import { defineSwitch } from '../switches.ts';
import type { Region } from '../world.ts';
import { authorizeTags, defineApi, pager, present, withPrefix } from './model/api.ts';
import { defineKind } from './model/kind.ts';
import { retag, tagList, tagMap, tagsWithStack } from './model/tags.ts';
import { arnOf, byId } from './model/values.ts';

const firstPageIsEmpty = defineSwitch({
  name: 'describeParametersStartsEmpty',
  about: 'The first page of DescribeParameters is empty, with a token.',
  default: false,
});

const parameterArn = (region: Region, name = '') => region.arn('ssm', `parameter/${name.replace(/^\//, '')}`);

const parameters = defineKind('AWS::SSM::Parameter', {
  missing: 'ParameterNotFound',
  physicalId(properties, naming) {
    properties.Name ??= `CFN-${naming.generatedName()}`;
    return properties.Name;
  },
  attributes: ({ physicalId }, region) => ({ Arn: parameterArn(region, physicalId) }),
  update: (parameter, _, region) => markWritten(parameter, region),
  deletedBy: ['ssm:DeleteParameter', byId('Name')],
});

const metadata = (parameter: Resource) => ({
  Name: parameter.physicalId,
  ARN: arnOf(parameter),
  Type: parameter.properties.Type,
  Version: parameter.data.version ?? 1,
  LastModifiedDate: parameter.data.modifiedAt ?? parameter.createdAt,
});

function markWritten(parameter: Resource, { world }: Region): void {
  const version = metadata(parameter).Version + 1;
  Object.assign(parameter.data, { value: undefined, version, modifiedAt: world.clock.now() });
}

const withValue = (one: Resource) => ({ ...metadata(one), Value: one.data.value ?? one.properties.Value });

function taggedParameter(region: Region, name: string | undefined): Resource {
  const parameter = parameters.find(region, name);
  if (!parameter) throw new AwsError('InvalidResourceId', `${name} is not valid.`);
  return parameter;
}

export const ssm = defineApi({
  name: 'ssm',
  sdk: () => import('@aws-sdk/client-ssm'),
  resource: ({ Name, ResourceId, Names }, region) =>
    (Names ?? [Name ?? ResourceId]).map((name?: string) =>
      name ? parameterArn(region, name) : region.arn('ssm', '*'),
    ),
})({
  PutParameter({ Overwrite, Tags, ...settings }, call) {
    const { region } = call;
    authorizeTags(call, Tags, 'ssm:AddTagsToResource', parameterArn(region, settings.Name));
    const holder = parameters.find(region, settings.Name);
    if (!holder)
      return { Version: metadata(parameters.create(region, { ...settings, Tags: Tags && tagMap(Tags) })).Version };
    if (!Overwrite) throw new AwsError('ParameterAlreadyExists', 'The parameter already exists.');
    parameters.change(region, holder, settings);
    markWritten(holder, region);
    return { Version: holder.data.version };
  },
  GetParameter: ({ Name }, { region }) => ({ Parameter: withValue(parameters.need(region, Name)) }),
  GetParameters({ Names = [] }, { region }) {
    if (Names.length > 10) throw new AwsError('ValidationException', 'At most 10 names can be asked for.');
    const InvalidParameters = Names.filter((name) => !parameters.find(region, name));
    return { Parameters: present(parameters, region, Names).map(withValue), InvalidParameters };
  },
  DescribeParameters({ ParameterFilters, NextToken: token, MaxResults }, call) {
    const { region, world } = call;
    const { Option = 'Equals', Values } = ParameterFilters?.find(({ Key }) => Key === 'Name') ?? {};
    if ((Values?.length ?? 0) > 50) throw new AwsError('ValidationException', 'A filter takes at most 50 values.');
    if (!token && world.switches.isOn(firstPageIsEmpty)) return { Parameters: [], NextToken: 'page-0' };
    const matches = (value: string) =>
      Option === 'Equals' ? present(parameters, region, [value]) : withPrefix(parameters.all(region), value);
    const found = Values?.flatMap(matches) ?? parameters.all(region);
    const [Parameters, NextToken] = pager(10, 50)(call, found, [token, MaxResults], metadata);
    return { Parameters, NextToken };
  },
  DeleteParameter: ({ Name }, { region }) => parameters.delete(region, parameters.need(region, Name)),
  // A parameter that a stack made also lists CloudFormation's own tags.
  ListTagsForResource: ({ ResourceId }, { region }) => ({
    TagList: tagList(tagsWithStack(taggedParameter(region, ResourceId))),
  }),
  AddTagsToResource: ({ ResourceId, Tags }, { region }) => retag(taggedParameter(region, ResourceId), Tags),
});
