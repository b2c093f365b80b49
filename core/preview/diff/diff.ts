import { factsOf } from '../../catalog/facts.ts';
import { safeTextOf, UnwedgeError } from '../../model/errors.ts';
import { stateOf } from '../../model/finding-words.ts';
import { GAP_CAUSES } from '../../model/gap.ts';
import { discardingWrites, type Store } from '../../model/ports/store.ts';
import { isStable, NESTED_STACK_TYPE, type StackParameter } from '../../model/stack.ts';
import { type Compared, compareStack } from '../../properties/compare-stack.ts';
import { exceptionRecords } from '../../properties/ignore/exceptions.ts';
import { otherStacks } from '../../properties/other-stacks.ts';
import type { ScanReport } from '../../scan/report.ts';
import { scan } from '../../scan/scan.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';
import { followPath, PATH_SEPARATOR, type StackNode } from '../../stacks/tree.ts';
import { parseTemplate } from '../../template/parse.ts';
import { parseTemplateOf } from '../preflight/preflight.ts';
import { type NativeAccess, previewNatively } from './native.ts';
import { childrenToFollow, nestedLosses } from './nested.ts';
import { changedOutputs } from './outputs.ts';
import { type GivenParameters, requireDeclared } from './parameters.ts';
import { type Planned, planDeploy } from './plan.ts';
import { readingOnce, readingUntil } from './reads.ts';
import { schemasOf } from './replacement.ts';
import { type Caveat, type DiffReport, type StackDiff, worstResult } from './report.ts';
import { rowOf } from './rows.ts';
import { loadStage, type Stage } from './sides.ts';

export interface DiffRequest {
  /** A name, an id or a `Parent~Child` path. */
  stack: string;
  templateText: string;
  /** The next templates of its nested stacks, each by `stack` and the logical ids that lead to it: `App~Data`. */
  nestedTemplates?: ReadonlyMap<string, string>;
  /** The values that the deploy gives to parameters. The others keep theirs. */
  parameters?: readonly StackParameter[];
  /** Given, CloudFormation's drift-aware change set is shown too. */
  native?: NativeAccess;
  /** From this time on, no further resource is read for its properties. */
  deadline?: number;
}

/** In a larger stack, only what the deploy touches is read: Cloud Control answers a few reads a second. */
const ALL_READ_UP_TO = 50;

/** Previews a deploy against the deployed template and live state. It writes nothing to the store. */
export async function diff(request: DiffRequest, given: ScanPorts): Promise<DiffReport> {
  const { stack: name, templateText, parameters, native } = request;
  requireDeclared(parameters ?? [], [parseTemplate(templateText)]);
  if (native && parameters?.length) {
    throw new UnwedgeError('BadInput', "--native keeps the stack's parameters.", { cure: 'Leave out --parameter.' });
  }
  const ports = { ...given, store: discardingWrites(given.store), clerk: undefined };
  const { cloud } = ports;
  const node = await followPath(name, cloud.stacks);
  if ('absent' in node) {
    throw new UnwedgeError(
      'UnknownStack',
      `There is no stack ${name} in ${cloud.place.account}/${cloud.place.region}.`,
    );
  }
  const below = [...(request.nestedTemplates ?? [])].map(([path, text]): [string, string] => {
    if (!path.startsWith(name + PATH_SEPARATOR))
      throw new UnwedgeError('BadInput', `${path} is not nested in ${name}.`);
    parseTemplateOf(path, text);
    return [node.path + path.slice(name.length), text];
  });
  const templates = new Map([...below, [node.path, templateText]]);
  const scanning = scan({ stacks: [node.stack.id], tickets: false }, ports);
  const { report, nested } = await diffStack(node, { ...request, templates, scanning }, { parameters }, ports);
  const whole = { ...report, ...(nested.length > 0 && { nested }) };
  return { ...whole, result: worstResult([report, ...nested]) };
}

/** What the stacks of one preview share. `templateText` is that of the stack at hand. */
interface Preview extends Pick<DiffRequest, 'templateText' | 'native' | 'deadline'> {
  templates: ReadonlyMap<string, string>;
  scanning: Promise<ScanReport>;
}

async function diffStack(
  node: StackNode,
  preview: Preview,
  given: GivenParameters,
  ports: ScanPorts,
): Promise<{ report: StackDiff; nested: StackDiff[] }> {
  const { templateText, templates, native, deadline } = preview;
  const { cloud } = ports;
  const { stack, path: stackPath } = node;
  const caveats: Caveat[] = [];
  const survey = cloud.properties.survey();
  const read = readingOnce(deadline === undefined ? survey : readingUntil(deadline, survey, ports.clock, caveats));
  const schemaOf = schemasOf(ports);
  const schemaOrCaveat = (type: string) =>
    schemaOf(type).catch((error: unknown) => {
      caveats.push({ explanation: `What replaces a ${type} is not known: ${safeTextOf(error)}` });
      return undefined;
    });

  const [stage, scanned, damagedExceptions] = await Promise.all([
    loadStage(stack, templateText, cloud, { ...given, read }, caveats),
    preview.scanning,
    damagedExceptionsOf(stack.id, ports.store),
  ]);
  const { plans, moves } = await planDeploy(stage, schemaOrCaveat, caveats);
  const deletions = scanned.findings.filter(({ verdict }) => verdict === 'confirmed');
  const isGone = (id: string) => deletions.some(({ stackId, logicalId }) => stackId === stack.id && logicalId === id);
  const readable = plans.filter((plan) => isReadable(plan) && !isGone(plan.logicalId));
  const isWhole = native !== undefined || readable.length <= ALL_READ_UP_TO;
  const toRead = readable.filter(({ action }) => isWhole || action !== 'none');
  if (!isWhole) caveats.push({ explanation: 'Drift was looked for only on the resources that this deploy touches.' });

  const others = otherStacks(ports);
  const compare = async (chosen: Planned[], side: DeployedStack) => {
    const subjects = chosen.map(({ logicalId, resourceType: type, physicalId = '' }) => ({
      logicalId,
      type,
      physicalId,
    }));
    const compared = await compareStack(subjects, side, { read, services: cloud.properties, others }, schemaOf);
    return new Map(compared.map((one) => [one.logicalId, one]));
  };
  // Schemas have a quota of their own, so they load beside the reads. The comparison reports one that fails.
  for (const { resourceType } of toRead) schemaOf(resourceType).catch(() => undefined);
  const againstDeployed = await compare(toRead, stage.deployed);
  const isEdited = ({ logicalId, action, edits }: Planned) =>
    action !== 'unknown' && edits.length > 0 && againstDeployed.get(logicalId)?.source !== undefined;
  const againstNext = await compare(toRead.filter(isEdited), stage.after);

  const templateOf = (one: StackNode) => (one === node ? templateText : templates.get(one.path));
  const nested = await nestedLosses(node, plans, { templateOf, parameters: given.parameters }, ports);
  const children = await childrenToFollow(node, { stage, plans }, templates, cloud);
  const everyRow = plans.map((plan) =>
    rowOf(plan, stage, { stackPath, deletions, againstDeployed, againstNext, nested }),
  );
  const rows = everyRow.filter(({ action, drift, notes }) => action !== 'none' || drift.length + notes.length > 0);
  caveats.push(
    ...ofStack(stage, stackPath, plans, children, 'isNested' in given),
    ...ofLiveState(scanned, stack.id, plans, againstDeployed),
  );
  const report = {
    account: cloud.place.account,
    region: cloud.place.region,
    stackId: stack.id,
    stackPath,
    rows,
    outputs: changedOutputs(stage, moves),
    cannotTell: [...new Map(caveats.map((one) => [`${one.logicalId} ${one.explanation}`, one])).values()],
    damagedRecords: [...scanned.damagedRecords, ...damagedExceptions],
    native: native && (await previewNatively({ stage, rows: everyRow, againstDeployed, isGone }, native, ports.clock)),
  };
  const below: StackDiff[] = [];
  for (const child of children.values()) {
    const next = { ...preview, templateText: child.templateText, native: undefined };
    const family = await diffStack(child.node, next, child.given, ports);
    below.push(family.report, ...family.nested);
  }
  return { report: { result: resultOf(report), ...report }, nested: below };
}

function resultOf({ rows, outputs, damagedRecords }: Omit<StackDiff, 'result'>): DiffReport['result'] {
  if (damagedRecords.length > 0) return 'records-damaged';
  if (rows.some(({ hazards }) => hazards.length > 0)) return 'hazards-found';
  return outputs.length > 0 || rows.some(({ action }) => action !== 'none') ? 'changes-previewed' : 'no-changes';
}

function isReadable({ physicalId, resourceType, action }: Planned): boolean {
  const hasService = !['custom', 'no-resource'].includes(factsOf(resourceType).unprobeable ?? '');
  return physicalId !== undefined && action !== 'remove' && resourceType !== NESTED_STACK_TYPE && hasService;
}

async function damagedExceptionsOf(stackId: string, store: Store): Promise<DiffReport['damagedRecords']> {
  const damaged = [];
  for await (const entry of exceptionRecords(store).all(stackId)) {
    if (entry.kind === 'damaged') damaged.push({ partition: entry.partition, id: entry.id, problem: entry.problem });
  }
  return damaged;
}

function ofStack(
  { deployed, after, transforms }: Stage,
  stackPath: string,
  plans: Planned[],
  followed: ReadonlyMap<string, unknown>,
  isFollowed: boolean,
): Caveat[] {
  const { status, parentId } = deployed.stack;
  const general = [
    !isStable(status) && `The stack is in ${status}, so its resources may not match its deployed template.`,
    parentId && !isFollowed && 'The stack is nested, and its parent may pass it other parameters.',
    transforms?.hasMacro && 'A macro or an included file can change any resource, and Unwedge runs none.',
    transforms && !transforms.isUnchanged && 'Resources that a transform would newly generate are not listed.',
  ];
  const staying = plans.filter(({ action }) => action !== 'add' && action !== 'remove');
  return [
    ...general.flatMap((explanation) => (explanation ? [{ explanation }] : [])),
    ...staying.flatMap(({ logicalId, resourceType }): Caveat[] => {
      if (resourceType === NESTED_STACK_TYPE) {
        if (followed.has(logicalId)) return [];
        const path = stackPath + PATH_SEPARATOR + logicalId;
        return [{ logicalId, explanation: `Its own template is not read. Preview that as the stack ${path}.` }];
      }
      if (after.resolver.dynamicReferencesOf(logicalId).length === 0) return [];
      return [{ logicalId, explanation: 'It has a dynamic reference, which may resolve to another value by now.' }];
    }),
  ];
}

function ofLiveState(
  scanned: ScanReport,
  stackId: string,
  plans: Planned[],
  compared: Map<string, Compared>,
): Caveat[] {
  const touched = new Set(plans.filter(({ action }) => action !== 'none').map(({ logicalId }) => logicalId));
  const doubts = scanned.findings.filter(
    (one) => one.stackId === stackId && !['confirmed', 'recovered', 'modified'].includes(one.verdict),
  );
  const gaps = scanned.notChecked.filter((gap) => gap.stackId === stackId && !gap.permanent);
  return [
    ...doubts.map((one) => ({ logicalId: one.logicalId, explanation: `${stateOf(one)}: ${one.evidence}` })),
    ...gaps.map(({ logicalId, cause }) => ({
      logicalId,
      explanation: `Not checked for deletion. ${GAP_CAUSES[cause].meaning}`,
    })),
    ...[...compared.values()].flatMap(({ logicalId, unread }) =>
      unread
        .filter(({ cause }) => touched.has(logicalId) || cause === 'read-failed' || cause === 'read-aborted')
        .map(({ cause, detail }) => ({
          logicalId,
          explanation: `Drift not compared. ${GAP_CAUSES[cause].meaning}${detail ? ` ${detail}` : ''}`,
        })),
    ),
  ];
}
