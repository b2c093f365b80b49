import { groupBy } from '../../model/group-by.ts';
import { parsedJson } from '../../model/parsed-json.ts';
import { counted, someOf } from '../../model/phrases.ts';
import { nameOfStack } from '../../model/place.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { StoppedTask } from '../../model/ports/clues.ts';
import { own, textOf } from '../../model/values.ts';
import type { Symptoms } from './causes.ts';
import { ECS_SERVICE } from './containers.ts';

// What `explain` adds to a cause. These sentences can quote AWS's words, so no scan may ask for them.

const MOST_STOP_REASONS = 3;

function whyStopped({ reason, containers }: StoppedTask): string {
  const ends = containers.flatMap(({ name, exitCode, reason: ofContainer }) => {
    const words = [exitCode === undefined ? '' : `exit code ${exitCode}`, ofContainer].filter(Boolean);
    return words.length > 0 ? `${name}: ${words.join(', ')}` : [];
  });
  return ends.length > 0 ? `${reason} (${ends.join('; ')})` : reason;
}

export async function stoppedTasks({ event }: Symptoms, { clues }: Cloud): Promise<string[]> {
  if (event.type !== ECS_SERVICE || !event.physicalId) return [];
  const byReason = [...groupBy(await clues.stoppedTasks(event.physicalId), whyStopped)];
  if (byReason.length === 0) return ['ECS shows no stopped task. It keeps them for about an hour.'];
  return byReason
    .slice(0, MOST_STOP_REASONS)
    .map(([why, tasks]) => `ECS stopped ${counted(tasks.length, 'task')}: ${why}`);
}

export async function logGroup({ event, deployed }: Symptoms): Promise<string[]> {
  const declared = (logicalId = '') =>
    deployed?.template.Resources[logicalId] ? deployed.resolver.propertiesOf(logicalId) : undefined;
  const token = textOf(own(parsedJson(event.properties) ?? declared(event.logicalId), 'ServiceToken'));
  const name = /:function:([\w-]+)/.exec(token ?? '')?.[1];
  if (!name) return token ? [`Its provider listens on ${token}.`] : [];
  const provider = deployed?.resources.find(({ physicalId }) => physicalId === name);
  const group = textOf(own(declared(provider?.logicalId)?.LoggingConfig, 'LogGroup'));
  return [`Its provider ${name} logs to ${group ?? `/aws/lambda/${name}, unless it was given another log group`}.`];
}

export async function importers({ reason }: Symptoms, { stacks }: Cloud): Promise<string[]> {
  const name = /([\w:-]+) cannot be (?:deleted|updated) as it is in use/.exec(reason)?.[1];
  if (!name) return [];
  const names = await stacks.listImporters(name);
  return [names.length > 0 ? `${name} is imported by ${someOf(names)}.` : `No stack imports ${name} any more.`];
}

export async function nameOwner({ reason }: Symptoms, { stacks }: Cloud): Promise<string[]> {
  const told = /(?:already exists in|already exported by) stack (\S*\w)/.exec(reason)?.[1];
  const name = /identifier '([^']+)'|([^\s"']+) already exists/.exec(reason)?.slice(1).find(Boolean);
  const owner = told ?? (name && (await stacks.findOwner(name)));
  if (owner) return [`The stack ${owner.startsWith('arn:') ? nameOfStack(owner) : owner} owns that name.`];
  return name ? [`CloudFormation shows no stack of this account and region with a resource whose id is ${name}.`] : [];
}

export async function holders({ event }: Symptoms, { clues }: Cloud): Promise<string[]> {
  const found = event.physicalId ? await clues.holdersOf(event.type, event.physicalId) : [];
  return found.length > 0 ? [`It is held by ${someOf([...new Set(found.map(({ what }) => what))])}.`] : [];
}
