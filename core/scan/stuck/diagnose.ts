import pMap from 'p-map';
import { UnwedgeError } from '../../model/errors.ts';
import type { Finding } from '../../model/finding.ts';
import { memoized } from '../../model/once.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import { isDrift } from '../../model/verdict.ts';
import { type DeployedStack, loadDeployed } from '../../stacks/deployed.ts';
import type { StackNode } from '../../stacks/tree.ts';
import { journal } from '../suspects.ts';
import { type Cause, causeOf, type Symptoms } from './causes.ts';
import { ECS_SERVICE, needsAt } from './containers.ts';
import type { Setback } from './setbacks.ts';

export interface Diagnosis extends Symptoms {
  cause: Cause;
}

/** What the probes of a scan say of one stack's resources and dependencies. */
export type FindingsIn = (node: StackNode) => Promise<Finding[]>;

/** A cause can be told without a read that fails, if less exactly. */
export function unlessUnreadable(error: unknown): undefined {
  if (error instanceof UnwedgeError) return undefined;
  throw error;
}

async function lackingAt({ event, history }: Setback, deployed: DeployedStack, cloud: Cloud): Promise<string[]> {
  const needs = await needsAt(event, history, deployed);
  // What the failed operation made itself, its rollback has deleted since.
  const madeAndDeleted = new Set<string | undefined>();
  for await (const later of history) {
    if (later.id === event.id) break;
    if (later.status === 'DELETE_COMPLETE') madeAndDeleted.add(later.physicalId);
  }
  const presences = await cloud.prober.survey().check(needs.map(({ target }) => ({ ...target, singly: true })));
  const lacking = await pMap(needs, async ({ id, target, version }, index) => {
    if (madeAndDeleted.has(target.physicalId)) return [];
    const state = presences[index]?.state;
    const asksForImage = state === 'present' && version !== undefined;
    const hasImage = asksForImage
      ? await cloud.clues.hasImage(target.physicalId, version).catch(unlessUnreadable)
      : true;
    return state === 'gone' || hasImage === false ? id : [];
  });
  return lacking.flat();
}

/** The cause of each setback. `detect`, `repair` and `explain` all have it from here. */
export function diagnose(setbacks: Setback[], findingsIn: FindingsIn, cloud: Cloud): Promise<Diagnosis[]> {
  const read = memoized(
    (node: StackNode) => Promise.all([loadDeployed(node.stack, cloud).catch(unlessUnreadable), findingsIn(node)]),
    (node) => node.stack.id,
  );

  /** Deleted resources whose values the nested stack is given as parameters. */
  async function passedDown({ top, via }: Setback): Promise<Finding[]> {
    const [deployed, findings] = await read(top);
    const given = deployed?.graph.referencesOf(via).filter(({ kind }) => kind !== 'DependsOn') ?? [];
    return findings.filter(
      (one) => one.verdict === 'confirmed' && given.some(({ logicalId }) => logicalId === one.logicalId),
    );
  }

  async function diagnosisOf(setback: Setback): Promise<Diagnosis> {
    const { node, event } = setback;
    const [deployed, ofStack] = await read(node);
    const { suspects, event: described } = journal({ event, leaf: event }, deployed?.resources ?? [], deployed);
    const bearsOnIt = ({ logicalId, missing, verdict }: Finding) =>
      missing
        ? isDrift(verdict) && (missing.kind === 'service-role' || logicalId === event.logicalId)
        : suspects.includes(logicalId);
    const lacking = deployed && event.type === ECS_SERVICE ? await lackingAt(setback, deployed, cloud) : [];
    const findings = ofStack.filter(bearsOnIt);
    const symptoms = { ...setback, reason: event.reason ?? '', described, deployed, findings, lacking };
    if (node !== setback.top && causeOf(symptoms).name === 'unknown') findings.push(...(await passedDown(setback)));
    return { ...symptoms, cause: causeOf(symptoms) };
  }
  return pMap(setbacks, diagnosisOf, { concurrency: 4 });
}
