import { targetOfArn } from '../../catalog/arn-targets.ts';
import { parsedJson } from '../../model/parsed-json.ts';
import { type Place, placeOfStack } from '../../model/place.ts';
import type { ProbeTarget } from '../../model/ports/prober.ts';
import type { StackEvent } from '../../model/stack.ts';
import { listOf, own } from '../../model/values.ts';
import type { Dependency } from '../../records/inventory.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { History } from '../../stacks/history.ts';
import { hasDynamicReference } from '../../template/dynamic-references.ts';
import { isAmong } from '../dependencies.ts';

export const ECS_SERVICE = 'AWS::ECS::Service';
const TASK_DEFINITION = 'AWS::ECS::TaskDefinition';
const ECR_IMAGE = /^(\d{12})\.dkr\.ecr\.([\w-]+)\.[\w.]+\/([\w./-]+)(?::([\w.-]+))?(?:@(sha256:\w+))?$/;

/** Something that ECS fetches as it starts a task, and that no deploy checks. */
interface ContainerNeed {
  id: string;
  target: ProbeTarget;
  /** For an image, whose target is its repository: the tag or digest. */
  version?: string;
}

const targetOf = (type: string, physicalId: string): ProbeTarget => ({ type, physicalId, properties: {} });

function imageOf(uri: string, place: Place): ContainerNeed[] {
  const [, account, region, repository = '', tag = 'latest', digest] = ECR_IMAGE.exec(uri) ?? [];
  if (account !== place.account || region !== place.region) return [];
  return [{ id: uri, target: targetOf('AWS::ECR::Repository', repository), version: digest ?? tag }];
}

/** A secret's ARN can be followed by a JSON key and a version. What is no ARN is a parameter's name. */
function secretOf(source: string, place: Place): ContainerNeed[] {
  const id = source.split(':').slice(0, 7).join(':');
  const target = id.startsWith('arn:') ? targetOfArn(id, place) : undefined;
  if (target) return typeof target === 'string' ? [] : [{ id, target }];
  const name = /^(?:arn:[\w-]+:ssm:[\w-]+:\d{12}:parameter(?:\/(?!.*\/))?)?([\w./-]+)$/.exec(id)?.[1];
  return name ? [{ id, target: targetOf('AWS::SSM::Parameter', name) }] : [];
}

function needsOf(taskDefinition: unknown, place: Place): ContainerNeed[] {
  const texts = (...values: unknown[]) =>
    values.filter((value): value is string => typeof value === 'string' && !hasDynamicReference(value));
  const needs = listOf(own(taskDefinition, 'ContainerDefinitions')).flatMap((container) => {
    const secrets = [own(container, 'Secrets'), own(own(container, 'LogConfiguration'), 'SecretOptions')];
    const sources = texts(
      ...secrets.flatMap(listOf).map((secret) => own(secret, 'ValueFrom')),
      own(own(container, 'RepositoryCredentials'), 'CredentialsParameter'),
    );
    return [
      ...sources.flatMap((source) => secretOf(source, place)),
      ...texts(own(container, 'Image')).flatMap((uri) => imageOf(uri, place)),
    ];
  });
  return [...new Map(needs.map((need) => [need.id, need])).values()];
}

/** What a service's tasks need, by the deployed template. */
function declaredNeeds(service: string, { stack, template, graph, resolver }: DeployedStack): ContainerNeed[] {
  return graph
    .referencesOf(service)
    .filter(({ logicalId, kind }) => kind !== 'DependsOn' && template.Resources[logicalId]?.Type === TASK_DEFINITION)
    .flatMap(({ logicalId }) => needsOf(resolver.propertiesOf(logicalId), placeOfStack(stack.id)));
}

/** What the tasks of a service's event needed. After a rollback, only the events still have that task definition. */
export async function needsAt(event: StackEvent, history: History, deployed: DeployedStack): Promise<ContainerNeed[]> {
  const arn = own(parsedJson(event.properties), 'TaskDefinition');
  for await (const { type, physicalId, status, properties } of arn ? history : []) {
    const isWritten = type === TASK_DEFINITION && physicalId === arn && /^(CREATE|UPDATE)_COMPLETE$/.test(status);
    if (isWritten && properties) return needsOf(parsedJson(properties), placeOfStack(event.stackId));
  }
  return declaredNeeds(event.logicalId, deployed);
}

/** The secrets and repositories outside the stack that a failed service needs. A sound service's are not asked about. */
export function containerDependencies({ logicalId, type }: StackEvent, deployed: DeployedStack): Dependency[] {
  return (type === ECS_SERVICE ? declaredNeeds(logicalId, deployed) : [])
    .filter(({ target }) => !isAmong(deployed.resources, target))
    .map(({ id, target }) => ({ logicalId, resourceType: type, missing: { kind: 'external', id }, target }));
}
