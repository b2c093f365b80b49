import { loadAwsServiceSpec } from '@aws-cdk/aws-service-spec';
import type { Resource } from '@aws-cdk/service-spec-types';
import { deriveFromReadHandlers } from './read-handlers.ts';
import { sourceFile } from './source-file.ts';

const SOURCE = '@aws-cdk/aws-service-spec (Apache-2.0, Amazon.com, Inc.)';

// The specification leaves the API out of these identifiers, and the registry's own schemas do not.
const UNDER_REST_API = ['AWS::ApiGateway::Model', 'AWS::ApiGateway::RequestValidator'];

export async function generateRegistryTypes(): Promise<Record<string, string>> {
  const resources = (await loadAwsServiceSpec())
    .all('resource')
    .filter((resource) => resource.cloudFormationType.startsWith('AWS::'))
    .toSorted((a, b) => (a.cloudFormationType < b.cloudFormationType ? -1 : 1));

  const byService = new Map<string, string[]>();
  for (const resource of resources) {
    const [vendor, name, type] = resource.cloudFormationType.split('::');
    const service = `${vendor}::${name}`;
    byService.set(service, [...(byService.get(service) ?? []), `${type}${encodeIdentifier(resource)}`]);
  }

  return {
    'core/catalog/registry-types.generated.ts': sourceFile(SOURCE, [
      'export const REGISTRY_TYPES: ReadonlyMap<string, string> = new Map([',
      ...[...byService].map(([service, types]) => `  ['${service}', '${types.join(' ')}'],`),
      ']);',
    ]),
    'core/catalog/read-handlers.generated.ts': await deriveFromReadHandlers(
      resources.map((resource) => resource.cloudFormationType),
    ),
  };
}

/** Empty where the physical id is the whole identifier; else the parts, with a star on the one that it stands for. */
function encodeIdentifier(resource: Resource): string {
  const { cloudFormationType, primaryIdentifier = [], cfnRefIdentifier, properties } = resource;
  const parts = [...(UNDER_REST_API.includes(cloudFormationType) ? ['RestApiId'] : []), ...primaryIdentifier];
  const referenced = parts.find((part) => cfnRefIdentifier?.includes(part));
  if (parts.length < 2) {
    const [only = ''] = parts;
    const isAnotherProperty = cfnRefIdentifier && !referenced && only in properties;
    return isAnotherProperty ? `=${only}` : '';
  }
  const generated = parts.find((part) => !(part in properties));
  // A part that a template must declare is taken from there, since the physical id can then be anything.
  const own = referenced ?? generated ?? parts.slice(-1).find((part) => !properties[part]?.required);
  return `=${parts.map((part) => (part === own ? `*${part}` : part)).join(',')}`;
}
