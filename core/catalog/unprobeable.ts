import { isCustomResource } from '../model/stack.ts';
import { anyOf } from '../model/word-list.ts';
import { identifierPartsOf } from './identifier-parts.ts';
import { HANDLER_ASKS_FOR_VALUES, WITHOUT_USABLE_READ } from './read-handlers.generated.ts';

export type Unprobeable = 'custom' | 'no-resource' | 'unexpanded' | 'unknown-type' | 'no-read-handler' | 'secret-read';

export const UNPROBEABLE_REASONS: Record<Unprobeable, string> = {
  custom: 'A custom resource: only its provider knows what it made',
  'no-resource': 'It exists only inside CloudFormation',
  unexpanded: 'A transform or module replaces it before the stack is made',
  'unknown-type': 'It is not in the published resource specification',
  'no-read-handler': 'No read handler is known for it, or its handler lists no read',
  'secret-read': 'Its read handler can ask for, or return, a secret or stored data',
};

const NO_RESOURCE = /^AWS::(CDK::Metadata|CloudFormation::WaitCondition(Handle)?)$/;

/**
 * The properties or attributes of these hold a secret or stored data, which a handler's list of actions need not show.
 * Those of an instance hold its user data, and those of a GraphQL API its environment variables.
 */
export const READ_RETURNS_SECRET = anyOf(`
  AWS::ApiGateway::(ApiKey|UsagePlanKey) AWS::AppConfig::HostedConfigurationVersion AWS::AppSync::(ApiKey|GraphQLApi)
  AWS::Bedrock::Session AWS::Cases::Case AWS::Cognito::UserPool(Client|IdentityProvider|User)
  AWS::EC2::(Instance|VPNConnection) AWS::Events::Connection AWS::Glue::Connection AWS::IAM::AccessKey
  AWS::IVS::(StreamKey|Channel|IngestConfiguration) AWS::Route53GlobalResolver::AccessToken
  AWS::SecretsManager::Secret AWS::SSM::Parameter AWS::Wisdom::Content
`);

/** Why Cloud Control cannot stand in for a type that has no probe of its own. */
export function whyUnprobeable(type: string): Unprobeable | undefined {
  if (isCustomResource(type)) return 'custom';
  if (NO_RESOURCE.test(type)) return 'no-resource';
  if (type.startsWith('AWS::Serverless::') || type.endsWith('::MODULE')) return 'unexpanded';
  if (!identifierPartsOf(type)) return 'unknown-type';
  if (READ_RETURNS_SECRET.test(type) || HANDLER_ASKS_FOR_VALUES.has(type)) return 'secret-read';
  return WITHOUT_USABLE_READ.has(type) ? 'no-read-handler' : undefined;
}
