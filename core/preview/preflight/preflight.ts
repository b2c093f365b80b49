import { UnwedgeError } from '../../model/errors.ts';
import { missingSchema } from '../../model/finding.ts';
import type { Gap, GapCause } from '../../model/gap.ts';
import { counted } from '../../model/phrases.ts';
import type { Place } from '../../model/place.ts';
import { isoNow } from '../../model/ports/clock.ts';
import type { ProbeTarget } from '../../model/ports/prober.ts';
import { lockHolder } from '../../records/locks.ts';
import type { ScanPorts, ScanRequest } from '../../stacks/scan-request.ts';
import { type Selector, selectStacks } from '../../stacks/select.ts';
import { liveStack, type StackNode } from '../../stacks/tree.ts';
import { parseTemplate, type Template } from '../../template/parse.ts';
import { requireDeclared } from '../diff/parameters.ts';
import { clashesOf } from './clashes.ts';
import { isFailedRead } from './failed-read.ts';
import { planCreation, planNewChildren } from './first-deploy.ts';
import { type Deploy, foresee } from './foresee.ts';
import { type Note, resourceNotes, stackNotes } from './notes.ts';
import type { RationTerms } from './ration.ts';
import { readingOnce } from './read-once.ts';
import { emptyReport, type PreflightReport, resultOf } from './report.ts';
import { scanClosely } from './scan-closely.ts';
import { withSnooze } from './snoozes.ts';

export interface PreflightRequest
  extends Pick<ScanRequest, 'targets' | 'stacks' | 'include' | 'ignore' | 'onProgress'>,
    Pick<Deploy, 'parameters' | 'leavesNestedUpdates'> {
  /** The template about to be deployed to the one stack that is named. */
  templateText?: string;
  /** The templates about to be deployed, by stack name or `Parent~Child` path. Those stacks are checked too. */
  templates?: ReadonlyMap<string, string>;
  /** The deploy imports the resources whose names exist already. */
  importsExisting?: boolean;
  /** No resource is read after this time on the clock. A stack with any left unread is not allowed. */
  deadline?: number;
}

const UNREAD: GapCause[] = ['stack-unreadable', 'stack-in-progress', 'template-unreadable', 'events-unreadable'];

const DELETION_REASONS: Note['reason'][] = ['resource-deleted', 'forgotten-still-declared'];

/** Such a gap bears the logical id of the resource that has the dependency, and says nothing of that resource. */
const isOfDependency = ({ detail = '' }: Gap): boolean =>
  missingSchema.shape.kind.options.some((kind) => detail.startsWith(kind));

/** An error names the stack, since the template is one of many. */
export function parseTemplateOf(stackPath: string, text: string): Template {
  try {
    return parseTemplate(text);
  } catch (cause) {
    if (!(cause instanceof UnwedgeError)) throw cause;
    throw new UnwedgeError(cause.name, `${stackPath}: ${cause.message}`, { cure: cause.cure, cause });
  }
}

/** Probes afresh and says whether a deploy may go ahead. It only reads AWS, so the scan role is enough. */
export async function preflight(request: PreflightRequest, ports: ScanPorts): Promise<PreflightReport> {
  const { templates = new Map<string, string>(), templateText, parameters = [] } = request;
  const parsed = [...templates].map(([stackPath, text]) => parseTemplateOf(stackPath, text));
  requireDeclared(parameters, templateText === undefined ? parsed : [parseTemplate(templateText)]);
  try {
    return await check(request, { ...ports, cloud: { ...ports.cloud, stacks: readingOnce(ports.cloud.stacks) } });
  } catch (error) {
    if (!isFailedRead(error)) throw error;
    return uncheckedReport(request, ports.cloud.place, error);
  }
}

/** For a pre-flight that came to no end. */
export function uncheckedReport(
  { targets = [], stacks = [], templates }: PreflightRequest,
  place: Place,
  { message: explanation, cure }: { message: string; cure?: string },
): PreflightReport {
  const stackPath = [...new Set([...stacks, ...targets, ...(templates?.keys() ?? [])])].join(', ') || '*';
  return { ...emptyReport(place), result: 'deploy-unchecked', unread: [{ stackPath, explanation, cure }] };
}

async function check(request: PreflightRequest, ports: ScanPorts): Promise<PreflightReport> {
  const { selector, newStacks } = await selectExisting(request, ports);
  const foreseen = await foreseeSelected(selector, request, ports);
  const creations = await planCreations(newStacks, foreseen, request, ports);
  const [clashes, existing] = await Promise.all([
    clashesOf(creations, { ...request, effects: foreseen.effects, cloud: ports.cloud }),
    selector && checkExisting(selector, foreseen, request, ports),
  ]);
  const { notes = [], ...report } = { ...emptyReport(ports.cloud.place), ...existing };
  const weighing = (wanted: Note['weight']) =>
    [...notes, ...clashes.notes].filter(({ weight }) => weight === wanted).map(({ weight: _, ...note }) => note);
  const blockers = weighing('blockers');
  const unread = [...report.unread, ...clashes.unread];
  return {
    ...report,
    result: resultOf({ blockers, unread }),
    stacks: report.stacks.filter((path) => !unread.some((one) => one.stackPath === path)),
    unread,
    newStacks,
    blockers,
    warnings: weighing('warnings'),
    converging: weighing('converging'),
  };
}

type Foreseen = Awaited<ReturnType<typeof foresee>>;

/** Every stack that the deploy creates, nested ones too. */
async function planCreations(newStacks: string[], foreseen: Foreseen, request: PreflightRequest, ports: ScanPorts) {
  const { templates = new Map<string, string>(), templateText = '', parameters } = request;
  const plan = (name: string) => planCreation(name, templates.get(name) ?? templateText, { parameters }, ports);
  const roots = [...foreseen.creations, ...(await Promise.all(newStacks.map(plan)))];
  const parents = [...foreseen.effects.values(), ...roots];
  const children = await Promise.all(parents.map((parent) => planNewChildren(parent, templates, ports)));
  return [...roots, ...children.flat()];
}

/** Stops at the first deletions that look like blocking. If none of them does after all, everything is read. */
async function checkExisting(selector: Selector, foreseen: Foreseen, request: PreflightRequest, ports: ScanPorts) {
  const { deadline = Number.POSITIVE_INFINITY } = request;
  function mayBlock({ owner }: ProbeTarget): boolean {
    const prospect = owner && foreseen.effects.get(owner.stackId)?.prospects.get(owner.logicalId);
    return owner !== undefined && (prospect?.fate ?? 'kept') === 'kept';
  }
  const first = await judgeStacks(selector, foreseen, request, { deadline, mayBlock }, ports);
  const isBlocked = first.notes.some(
    ({ weight, reason }) => weight === 'blockers' && DELETION_REASONS.includes(reason),
  );
  const isFinal = isBlocked || !first.unread.some(({ isPartlyRead }) => isPartlyRead) || ports.clock.now() >= deadline;
  return isFinal ? first : judgeStacks(selector, foreseen, request, { deadline }, ports);
}

function partlyRead(stackPath: string, left: Gap[]): PreflightReport['unread'][number] {
  return {
    stackPath,
    explanation: `The check stopped with ${counted(left.length, 'item')} not read, so there may be more to block the deploy.`,
    cure: '`unwedge detect` lists every deletion. Without --api, `unwedge preflight` has no time limit.',
    isPartlyRead: true,
  };
}

async function judgeStacks(
  selector: Selector,
  foreseen: Foreseen,
  request: PreflightRequest,
  terms: RationTerms,
  ports: ScanPorts,
) {
  const { cloud, store, clock } = ports;
  const { effects, gaps: unforeseen } = foreseen;
  const { scanned, undated } = await scanClosely(
    { ...selector, onProgress: request.onProgress },
    effects,
    terms,
    ports,
  );
  const blocks = scanned.stacks.filter(({ status }) => status !== 'DELETE_COMPLETE');

  const roots = [...new Set(blocks.map(({ rootStackId }) => rootStackId))];
  const holders = await Promise.all(roots.map((rootStackId) => lockHolder(rootStackId, store)));
  const operations = holders.filter((holder) => holder !== undefined);
  const unread: PreflightReport['unread'] = [];
  const isJudged = ({ stackId }: { stackId: string }) =>
    !request.leavesNestedUpdates || effects.has(stackId) || unforeseen.some((gap) => gap.stackId === stackId);
  const notesByStack = blocks.filter(isJudged).map(async (block): Promise<Note[]> => {
    const { stackId, stackName, stackPath } = block;
    const isHere = (one: { stackId: string }) => one.stackId === stackId;
    const operation = operations.find(isHere);
    const gaps = [...scanned.notChecked, ...unforeseen].filter(isHere);
    const findings = scanned.findings.filter(isHere);
    const ofStack = stackNotes(block, findings, operation);
    const wholly = gaps.find(
      ({ cause, logicalId }) => UNREAD.includes(cause) && (logicalId === stackName || cause === 'stack-unreadable'),
    );
    if (wholly) unread.push({ stackPath, explanation: wholly.detail ?? wholly.cause, cure: wholly.cure });
    const left = gaps.filter(({ cause }) => cause === 'stack-unfinished');
    if (!wholly && left.length > 0) unread.push(partlyRead(stackPath, left));
    // With nothing probed, there is nothing to rule on.
    if (wholly && block.resources === 0) return ofStack;
    const ofResources = gaps.filter((gap) => !isOfDependency(gap));
    const facts = { block, findings, gaps: ofResources, undated, operation, effect: effects.get(stackId) };
    const notes = await resourceNotes(facts, cloud).catch((error: unknown) => {
      if (!isFailedRead(error)) throw error;
      if (!wholly) unread.push({ stackPath, explanation: error.message, cure: error.cure });
      return [];
    });
    // What was never asked about is no reason to block: the stack counts as unread for it.
    const unasked = new Set(left.filter((gap) => !isOfDependency(gap)).map(({ logicalId }) => logicalId));
    const ruled = notes.filter(
      ({ logicalId = '', reason }) => !unasked.has(logicalId) || reason === 'dependency-missing',
    );
    return [...ofStack, ...ruled.map((note) => withSnooze(note, facts, request.ignore ?? [], isoNow(clock)))];
  });
  return {
    notes: (await Promise.all(notesByStack)).flat(),
    stacks: blocks.map(({ stackPath }) => stackPath),
    unread,
    operations: operations.map(({ id, stackName, phase }) => ({ id, stackName, phase })),
    findings: scanned.findings,
    notChecked: scanned.notChecked,
  };
}

async function foreseeSelected(selector: Selector | undefined, request: PreflightRequest, ports: ScanPorts) {
  const { templateText, templates } = request;
  const hasTemplate = templateText !== undefined || templates !== undefined;
  const { tops = [] } = selector && hasTemplate ? await selectStacks(selector, ports.cloud.stacks) : {};
  if (templateText !== undefined && tops.length > 1) {
    throw new UnwedgeError('BadInput', 'A template is for one stack, and several are selected.', {
      cure: 'Add --stack.',
    });
  }
  const templateOf = (node: StackNode) =>
    templates?.get(node.path) ?? templates?.get(node.stack.name) ?? (node === tops[0] ? templateText : undefined);
  return foresee(tops, { ...request, templateOf }, ports);
}

/** A stack that a template is given for may be about to have its first deploy. Any other unknown name is a mistake. */
async function selectExisting(request: PreflightRequest, ports: ScanPorts) {
  const { targets = [], stacks = [], templates = new Map(), templateText, include } = request;
  const isPlainName = (name: string) => /^[A-Za-z][A-Za-z0-9-]*$/.test(name);
  const withTemplate = templateText === undefined ? [...templates.keys()] : [...stacks, ...targets];
  const candidates = [...new Set(withTemplate)].filter(isPlainName);
  const found = await Promise.all(candidates.map((name) => liveStack(name, ports.cloud.stacks)));
  const newStacks = candidates.filter((_, index) => !found[index]);
  const exists = (name: string) => !newStacks.includes(name);
  const selector = { targets: targets.filter(exists), stacks: [...stacks, ...candidates].filter(exists), include };
  const areAllNew = newStacks.length > 0 && selector.targets.length + selector.stacks.length === 0;
  return { newStacks, selector: areAllNew ? undefined : selector };
}
