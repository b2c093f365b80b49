import { arnIn, type Place, urlSuffixOf } from '../model/place.ts';
import { arnOf } from './types.ts';

/** PutMetricAlarm and its like overwrite a namesake. Whether CloudFormation looks for one first is not documented. */
const CREATED_BY_PUT =
  /^AWS::(CloudWatch::\w+|Config::ConfigRule|ECS::Cluster|Events::Rule|IAM::(Group|Role|User)?Policy|Logs::\w+Filter|Route53::RecordSet)$/;

export const isCreatedByPut = (type: string): boolean => CREATED_BY_PUT.test(type);

/** The property that names a resource, by AWS's habit: `AlarmName` for a CompositeAlarm, or plain `Name`. */
export function namePropertyOf(type: string, declared: readonly string[]): string | undefined {
  // An EC2 name is unique only within a VPC, and is no id.
  if (type.startsWith('AWS::EC2::')) return undefined;
  const noun = type.split('::').at(-1) ?? '';
  const isItsName = (key: string) => {
    const stem = /^(\w*)(?:Name|Identifier)$/.exec(key)?.[1];
    return key === `${noun}Id` || (stem !== undefined && (key === noun || noun.endsWith(stem)));
  };
  return declared.filter(isItsName).sort((a, b) => b.length - a.length)[0];
}

/** Gives a declared property as text, or `fallback` where it is left out. Undefined where it is not known. */
type Property = (key: string, fallback?: string) => string | undefined;
type IdOf = (name: string, place: Place, property: Property) => string | undefined;

/** Where the physical id is neither the name nor the catalog's ARN. */
const IRREGULAR: Record<string, IdOf> = {
  'AWS::ECS::Service': (name, place, property) => {
    const cluster = property('Cluster', 'default')?.replace(/.*\//, '');
    return cluster && arnIn(place, 'ecs', `service/${cluster}/${name}`);
  },
  'AWS::IAM::ManagedPolicy': (name, place, property) => {
    const path = property('Path', '/');
    return path && arnIn({ ...place, region: '' }, 'iam', `policy${path}${name}`);
  },
  'AWS::Lambda::Alias': (name, place, property) => {
    const host = property('FunctionName')?.replace(/.*function:/, '');
    return host && arnIn(place, 'lambda', `function:${host}:${name}`);
  },
  'AWS::SQS::Queue': (name, { partition, region, account }) =>
    `https://sqs.${region}.${urlSuffixOf(partition) ?? 'amazonaws.com'}/${account}/${name}`,
  'AWS::StepFunctions::StateMachine': (name, place) => arnIn(place, 'states', `stateMachine:${name}`),
};

/** What the physical id of a resource with this name can be, the likeliest first. A probe refuses a wrong form. */
export function idsForName(type: string, name: string, place: Place, property: Property): string[] {
  const plain = type.startsWith('AWS::RDS::') ? name.toLowerCase() : name;
  const ids = IRREGULAR[type] ? [IRREGULAR[type](name, place, property)] : [plain, arnOf(type, name, place)];
  return ids.flatMap((id) => id || []);
}

/** A deploy imports only what the template can identify, and these are identified by an ARN or a URL. */
export const isImportedByName = (type: string): boolean =>
  !(type in IRREGULAR || /^AWS::(SNS|SecretsManager)::/.test(type));
