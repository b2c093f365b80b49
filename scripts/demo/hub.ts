import assert from 'node:assert/strict';
import type { UnwedgeConfig } from '../../infra/index.ts';
import { adminOf } from '../../sandbox/iam/caller.ts';
import { deployAssembly } from '../../sandbox/runtime/assembly.ts';
import type { Sandbox } from '../../sandbox/start.ts';
import { DEFAULT_ACCOUNT } from '../../sandbox/world.ts';

export const APPROVER = adminOf(DEFAULT_ACCOUNT).arn;

/** A hub that watches its own account, whose admin may consent. */
export const TRIAL_CONFIG: UnwedgeConfig = {
  approvers: [APPROVER],
  repair: { enabled: true },
  stacks: { exclude: ['Unwedge'] },
};

/** Deploys the hub of a synthesized app into the sandbox's default account and region. `url` is its API's. */
export async function deployHub(sandbox: Sandbox, assembly: string) {
  const { Unwedge: hub } = await deployAssembly(sandbox, assembly, { stacks: ['Unwedge'] });
  assert(hub);
  await sandbox.settle();
  return { ...hub, url: sandbox.runtime.apiUrl(hub.outputs.ApiUrl) };
}
