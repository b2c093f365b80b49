import type { Finding } from '../core/model/finding.ts';
import type { Gap } from '../core/model/gap.ts';
import type { SeededResource, SeededStack } from './aws/planting.ts';
import { DEPLOY_STACK } from './model.ts';

type Verdicts = {
  findings: Pick<Finding, 'stackName' | 'logicalId' | 'verdict' | 'doubt'>[];
  notChecked: Pick<Gap, 'stackName' | 'logicalId' | 'permanent' | 'cause' | 'detail'>[];
};

const NEVER_READ = 'never-read';

const keyOf = ({ stackName, logicalId }: { stackName: string; logicalId?: string }) => `${stackName}/${logicalId}`;

export const resourceCount = (fleet: SeededStack[]) => fleet.reduce((sum, { resources }) => sum + resources.length, 0);

function keysWhere(fleet: SeededStack[], isWanted: (resource: SeededResource) => boolean): string[] {
  return fleet.flatMap(({ name, resources }) => resources.filter(isWanted).map((one) => `${name}/${one.logicalId}`));
}

/**
 * Throws if a live resource is called gone or changed, if a deleted one passes as clean, or if the scan left out
 * anything that it could have checked.
 */
export function verifyScan(fleet: SeededStack[], { findings, notChecked }: Verdicts) {
  const deleted = new Set(keysWhere(fleet, ({ isDeleted }) => isDeleted));
  const damagedStacks = new Set([...deleted].map((key) => key.split('/')[0]));
  const hostless = new Set(keysWhere(fleet, ({ lacksHost }) => lacksHost));
  const aboutResources = findings.filter(({ verdict }) => verdict !== 'dependency-missing' && verdict !== 'modified');
  const confirmed = aboutResources.filter((one) => one.verdict === 'confirmed' && deleted.has(keyOf(one)));
  const named = new Set([...aboutResources, ...notChecked].map(keyOf));
  // With `--properties`: a resource that its own probe saw, under an identifier that Cloud Control does not know.
  const notCompared = notChecked.filter(({ cause, detail }) => cause === 'read-failed' && detail?.includes('NotFound'));
  const faults = {
    falseFindings: aboutResources.filter((finding) => !deleted.has(keyOf(finding)) && !hostless.has(keyOf(finding))),
    // A deletion changes what referred to it, as a policy loses its role.
    falseChanges: findings.filter(({ verdict, stackName }) => verdict === 'modified' && !damagedStacks.has(stackName)),
    missed: [...deleted].filter((key) => !named.has(key)),
    // Cloud Control's not-found confirms nothing about a resource that no scan has seen. Any other doubt is a fault.
    doubted: aboutResources.filter(
      (finding) => deleted.has(keyOf(finding)) && (finding.doubt ?? NEVER_READ) !== NEVER_READ,
    ),
    leftOut: notChecked.filter((gap) => !gap.permanent && !notCompared.includes(gap) && gap.stackName !== DEPLOY_STACK),
  };
  assertNone(faults);
  return {
    deleted: deleted.size,
    confirmed: confirmed.length,
    findings: findings.length,
    notCompared: notCompared.length,
  };
}

/** A peer must find every deletion of a type that Cloud Control reads, and call nothing else gone that is there. */
export function verifyPeer(fleet: SeededStack[], gone: string[]): void {
  const deleted = keysWhere(fleet, ({ isDeleted, lacksHost }) => isDeleted || lacksHost);
  const readable = keysWhere(fleet, ({ isDropped, identifier }) => isDropped && identifier !== undefined);
  const faults = {
    falseFindings: gone.filter((key) => !deleted.includes(key)),
    missed: readable.filter((key) => !gone.includes(key)),
  };
  assertNone(faults);
}

function assertNone(faults: Record<string, unknown[]>): void {
  const found = Object.entries(faults)
    .filter(([, cases]) => cases.length > 0)
    .map(([kind, cases]) => `${cases.length} ${kind}, such as ${JSON.stringify(cases.slice(0, 3))}`);
  if (found.length > 0) throw new Error(found.join('\n'));
}
