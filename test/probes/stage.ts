import { randomBytes } from 'node:crypto';
import { createSession } from '../../adapters/aws/session.ts';
import { awsProber } from '../../adapters/probes/prober.ts';
import { identifyingProperties } from '../../core/catalog/identifying-properties.ts';
import { seedStack } from '../../sandbox/cloudformation/seed.ts';
import { liveResource, uploadTemplate } from '../support/stacks.ts';
import { CASES } from './cases.ts';

export const PLACE = { partition: 'aws', account: '111111111111', region: 'us-east-1' };
export const FLEET = { stackCount: 2000, wholePlace: true };
export const ONE_STACK = { stackCount: 1, wholePlace: true };

export const logicalIdOf = (name) => name.replaceAll('::', '');

export function sessionAt(connection, place = PLACE) {
  return createSession(place, { maxAttempts: 1, ...connection }, { admit: async () => {} });
}

export const proberAt = (connection, place = PLACE) => awsProber(sessionAt(connection, place));

export const checkOne = async (prober, target, scope?) => (await prober.survey(scope).check([target]))[0];

/** The case of that name, with every case that it refers to. */
export function resourcesFor(name) {
  const text = JSON.stringify(CASES[name]);
  const needed = Object.keys(CASES).filter((other) => new RegExp(`("Ref":|\\[)"${logicalIdOf(other)}"`).test(text));
  const resource = { Type: `AWS::${name}`, Properties: CASES[name] };
  return Object.assign({ [logicalIdOf(name)]: resource }, ...needed.map(resourcesFor));
}

let stacks = 0;

/** Deploys the resources, and gives a probe's target for each logical id. */
export async function seed(sandbox, Resources) {
  const name = `stack${stacks++}`;
  const hasChild = Object.values(Resources).some(({ Type }) => Type === 'AWS::CloudFormation::Stack');
  const child = hasChild ? uploadTemplate(sandbox, { Resources: { Topic: { Type: 'AWS::SNS::Topic' } } }) : 'none';
  const Parameters = {
    ChildTemplate: { Type: 'String', Default: child },
    Hex: { Type: 'String', Default: randomBytes(16).toString('hex') },
  };
  const stack = await seedStack(sandbox.world.region(), name, { Parameters, Resources });
  const targetOf = ([logicalId, { type, instance }]) => [
    logicalId,
    {
      type,
      physicalId: instance.physicalId,
      properties: identifyingProperties(type, liveResource(sandbox, name, logicalId)?.properties ?? {}),
      owner: { stackId: stack.id, logicalId },
    },
  ];
  return { name, targets: Object.fromEntries([...stack.resources].map(targetOf)) };
}

/** The operations that the sandbox served while `work` ran. */
export async function callsDuring(sandbox, work) {
  const before = sandbox.calls.length;
  const result = await work();
  return { result, operations: sandbox.calls.slice(before).map(({ operation }) => operation) };
}
