import { cloudControl } from '../../sandbox/cloudcontrol/service.ts';
import { cloudFormationControls } from '../../sandbox/cloudformation/controls.ts';
import { cloudFormation } from '../../sandbox/cloudformation/service.ts';
import { stacksOf } from '../../sandbox/cloudformation/stacks.ts';
import { services } from '../../sandbox/services/registry.ts';
import { modelOf } from '../../sandbox/wire/model.ts';
import { DEFAULT_ACCOUNT } from '../../sandbox/world.ts';
import { type DeployStart, PEER_ROLE_PREFIX, startMeter, type Usage } from './meter.ts';
import { plantDeletions, type SeededStack } from './planting.ts';
import { sandbox } from './sandbox.ts';
import { seedStacks, supplyBucket } from './seeding.ts';

export * from './repairs.ts';
export * from './service.ts';

let meter: (() => Usage) | undefined;

export interface Fleet {
  templates: string[];
  stacks: number;
  seed: number;
  account?: string;
  deletedOneIn?: number;
}

export async function seedFleet({ templates, stacks, seed, account, deletedOneIn }: Fleet): Promise<SeededStack[]> {
  const region = sandbox.world.region(account);
  await seedStacks(region, templates, stacks);
  return plantDeletions(region, seed, deletedOneIn);
}

/** Leaves resources that belong to no stack. */
export async function seedCrowd(template: string, copies: number): Promise<void> {
  const region = sandbox.world.region();
  await seedStacks(region, [template], copies);
  stacksOf(region).byName.clear();
  stacksOf(region).byId.clear();
}

export async function startModel(speed: number, deploy?: DeployStart): Promise<void> {
  // The sandbox loads a service at its first call, which would hold up every other call.
  await Promise.all([...services, cloudFormation, cloudControl].map(modelOf));
  meter = startMeter(sandbox, speed, deploy);
}

export function takeUsage(): Usage {
  if (!meter) throw new Error('The model has not been started.');
  return meter();
}

export function setNativeDetection(milliseconds: number): void {
  cloudFormationControls(sandbox.world).driftDetectionMs = milliseconds;
}

export const addBucket = (name: string, account?: string) => void supplyBucket(sandbox.world.region(account), name);

export const variables = (account?: string) => sandbox.env(account);

export const connection = (account?: string) => sandbox.connection(account);

export function peerConnection(peer: string) {
  const RoleName = PEER_ROLE_PREFIX + peer;
  const PolicyDocument = { Statement: [{ Effect: 'Allow', Action: '*', Resource: '*' }] };
  const properties = { RoleName, Policies: [{ PolicyName: 'all', PolicyDocument }] };
  const Arn = `arn:aws:iam::${DEFAULT_ACCOUNT}:role/${RoleName}`;
  sandbox.world
    .region()
    .resources.add({ type: 'AWS::IAM::Role', physicalId: RoleName, properties, attributes: { Arn } });
  return { ...sandbox.connection(), credentials: sandbox.roleCredentials(Arn) };
}
