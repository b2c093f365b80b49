import pMap from 'p-map';
import { safeTextOf, UnwedgeError } from '../../model/errors.ts';
import type { Gap } from '../../model/gap.ts';
import { NESTED_STACK_TYPE, type StackParameter } from '../../model/stack.ts';
import { isFields, textOf } from '../../model/values.ts';
import { neverCameUp } from '../../scan/checks.ts';
import { type DeployedStack, isTracked, loadDeployed } from '../../stacks/deployed.ts';
import { gapOf } from '../../stacks/labels.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';
import { childNode, liveStack, type StackNode } from '../../stacks/tree.ts';
import type { Moves } from '../diff/edits.ts';
import type { GivenParameters } from '../diff/parameters.ts';
import { type Planned, planDeploy } from '../diff/plan.ts';
import { schemasOf } from '../diff/replacement.ts';
import { loadStage, type Stage } from '../diff/sides.ts';
import { planCreation } from './first-deploy.ts';
import { type Prospect, plannedProspects, type Sweep, sweepingProspects } from './prospects.ts';

/** What a deploy would do to one stack. */
export interface DeployEffect {
  path: string;
  deployed: DeployedStack;
  prospects: Map<string, Prospect>;
  /** Set where the stack's next template is known. */
  stage?: Stage;
  plans?: Planned[];
  moves?: Moves;
  /** Set for a nested stack that has no plan of its own. */
  sweep?: Sweep;
}

export interface Deploy {
  templateOf(node: StackNode): string | undefined;
  /** For the stacks at the top. A nested stack gets its own from its parent. */
  parameters?: readonly StackParameter[];
  /** A nested stack that stays will be asked about when its own update begins. */
  leavesNestedUpdates?: boolean;
}

/** How a deploy reaches a stack: it updates it with these parameters, or sweeps over all that is in it. */
type HowReached = (GivenParameters & { keepsTemplate?: boolean; isNested?: boolean }) | Sweep;

const TREES_AT_ONCE = 16;

/** Follows a deploy down through nested stacks. A stack that cannot be read is a gap, and is left out. */
export async function foresee(tops: StackNode[], deploy: Deploy, ports: ScanPorts) {
  const { cloud } = ports;
  const effects = new Map<string, DeployEffect>();
  const gaps: Gap[] = [];
  /** Stacks that never came up, and that the deploy creates again. */
  const creations: DeployEffect[] = [];
  const schemas = schemasOf(ports);
  // Without a schema, any edit may replace.
  const schemaOf = (type: string) => schemas(type).catch(() => undefined);

  async function effectOn(node: StackNode, reach: HowReached): Promise<DeployEffect | undefined> {
    const sweep = async (how: Sweep) => {
      const deployed = await loadDeployed(node.stack, cloud);
      return { path: node.path, deployed, sweep: how, prospects: sweepingProspects(deployed, how) };
    };
    if (typeof reach === 'string') return sweep(reach);
    const text =
      deploy.templateOf(node) ??
      (reach.keepsTemplate ? await cloud.stacks.getTemplate(node.stack.id, 'Original') : undefined);
    if (text === undefined) return reach.isNested ? sweep('hidden') : undefined;
    const stage = await loadStage(node.stack, text, cloud, { ...reach, isCautious: true }, []);
    const { plans, moves } = await planDeploy(stage, schemaOf, []);
    return {
      path: node.path,
      deployed: stage.deployed,
      stage,
      plans,
      moves,
      prospects: plannedProspects(plans, stage),
    };
  }

  async function visit(node: StackNode, reach: HowReached): Promise<void> {
    if (neverCameUp(node.stack)) {
      const text = deploy.templateOf(node);
      if (text !== undefined && typeof reach !== 'string')
        creations.push(await planCreation(node.path, text, reach, ports));
      return;
    }
    try {
      const effect = await effectOn(node, reach);
      if (!effect) return;
      effects.set(node.stack.id, effect);
      const { resources } = effect.deployed;
      const nested = resources.filter(isTracked).filter(({ type }) => type === NESTED_STACK_TYPE);
      await pMap(nested, async ({ logicalId, physicalId }) => {
        const below = reachOf(logicalId, effect, deploy);
        const child = below && (await liveStack(physicalId, cloud.stacks));
        if (below && child) await visit(childNode(node.path, resources, child), below);
      });
    } catch (error) {
      if (!(error instanceof UnwedgeError)) throw error;
      gaps.push(gapOf(node, 'stack-unreadable', safeTextOf(error)));
    }
  }

  await pMap(tops, (top) => visit(top, { parameters: deploy.parameters }), { concurrency: TREES_AT_ONCE });
  return { effects, creations, gaps };
}

/** How the deploy of a stack reaches the nested stack with this logical id. */
export function reachOf(
  logicalId: string,
  { prospects, stage, plans }: Pick<DeployEffect, 'prospects' | 'stage' | 'plans'>,
  deploy: Pick<Deploy, 'leavesNestedUpdates'>,
): HowReached | undefined {
  const { fate, danger } = prospects.get(logicalId) ?? {};
  if (fate === 'removed') return danger ? 'dropped' : 'let-go';
  if (danger) return 'hidden';
  if (deploy.leavesNestedUpdates) return undefined;
  if (!stage || fate === 'unknown') return 'hidden';

  const edits = plans?.find((planned) => planned.logicalId === logicalId)?.edits ?? [];
  const editsOf = (...steps: string[]) =>
    edits.filter(({ path }) => path.every((step, index) => (steps[index] ?? step) === step));
  const [ours, theirs] = [stage.before, stage.after].map(
    ({ resolver }) => resolver.propertiesOf(logicalId).Parameters ?? {},
  );
  if (!isFields(ours) || !isFields(theirs)) return 'hidden';
  const moved = Object.keys({ ...ours, ...theirs }).filter((key) => editsOf('Parameters', key).length > 0);
  const parameters = moved.flatMap((key) => {
    // What follows a replaced resource still resolves to its old value.
    const follows = editsOf('Parameters', key).some(({ causedBy }) => causedBy.length > 0);
    const value = follows ? undefined : textOf(theirs[key]);
    return value === undefined ? [] : [{ key, value }];
  });
  const keepsTemplate = [...editsOf('TemplateURL'), ...editsOf('TemplateBody')].length === 0;
  return { parameters, unknown: moved, keepsTemplate, isNested: true };
}
