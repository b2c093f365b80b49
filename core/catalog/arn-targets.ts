import type { Place } from '../model/place.ts';
import type { ProbeTarget } from '../model/ports/prober.ts';

/** By service: the type, and the part of the ARN's resource that is the physical id. Without a group, the ARN is. */
const ARN_FORMS: [service: string, resource: RegExp, type: string][] = [
  ['acm', /^certificate\/[\w-]+$/, 'AWS::CertificateManager::Certificate'],
  ['dynamodb', /^table\/([\w.-]+)/, 'AWS::DynamoDB::Table'],
  ['iam', /^role\/(?:.*\/)?([^/]+)$/, 'AWS::IAM::Role'],
  ['iam', /^policy\/.+$/, 'AWS::IAM::ManagedPolicy'],
  ['kinesis', /^stream\/([\w.-]+)$/, 'AWS::Kinesis::Stream'],
  ['kms', /^key\/([\w-]+)$/, 'AWS::KMS::Key'],
  ['lambda', /^function:([\w-]+)/, 'AWS::Lambda::Function'],
  ['lambda', /^layer:[\w-]+:\d+$/, 'AWS::Lambda::LayerVersion'],
  ['secretsmanager', /^secret:.+$/, 'AWS::SecretsManager::Secret'],
  ['sns', /^[\w.-]+$/, 'AWS::SNS::Topic'],
];

const EC2_TYPES = new Map([
  ['sg', 'AWS::EC2::SecurityGroup'],
  ['subnet', 'AWS::EC2::Subnet'],
  ['vpc', 'AWS::EC2::VPC'],
]);

const IDS_IN_TEXT =
  /\b(?:sg|subnet|vpc)-(?:[0-9a-f]{17}|[0-9a-f]{8})\b|\barn:aws[a-z-]*:[a-z0-9-]+:[a-z0-9-]*:\d{12}:[\w+=.@/:-]*\w/g;

/** The wrong account or region answers a true not-found, so an ARN from elsewhere is never probed. */
export function targetOfArn(arn: string, place: Place): ProbeTarget | 'other-place' | undefined {
  const [, , service, region, account, ...rest] = arn.split(':');
  if (account !== place.account || (region !== '' && region !== place.region)) return 'other-place';
  for (const [formService, form, type] of ARN_FORMS) {
    const match = formService === service ? form.exec(rest.join(':')) : null;
    if (match) return { type, physicalId: match[1] ?? arn, properties: {} };
  }
  return undefined;
}

/** The resources of this place that a text names by ARN or EC2 id. */
export function targetsNamedIn(text: string, place: Place): ProbeTarget[] {
  return [...new Set(text.match(IDS_IN_TEXT))].flatMap((id) => {
    const ec2Type = EC2_TYPES.get(id.split('-')[0] ?? '');
    const target = ec2Type ? { type: ec2Type, physicalId: id, properties: {} } : targetOfArn(id, place);
    return typeof target === 'object' ? [target] : [];
  });
}
