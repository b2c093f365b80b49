import { digestOf } from '../model/digest.ts';
import { safeTextOf } from '../model/errors.ts';
import { type Dependant, type Finding, findingKey, identityOf } from '../model/finding.ts';
import type { Gap } from '../model/gap.ts';
import { once } from '../model/once.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import type { Stack } from '../model/stack.ts';
import { isDrift } from '../model/verdict.ts';
import { isRepairable, ticketable } from '../plans/tickets/issue.ts';
import type { FindingsRecord } from '../records/findings.ts';
import { endIncident } from '../records/incidents.ts';
import { withdrawCurrentTicket } from '../records/tickets.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { gapOf } from '../stacks/labels.ts';
import { hasSecretId } from '../stacks/recorded.ts';
import type { Assessment } from '../stacks/scan-step.ts';
import { constructPathOf } from '../template/parse.ts';
import { makeOffer, type Offer } from './offer.ts';
import { type StackContents, versionOf } from './read-stack.ts';
import type { ScanRun } from './run.ts';
import { withStuck } from './stuck/finding.ts';
import { withUnfinished } from './unfinished.ts';

export interface Conclusion extends Pick<Offer, 'ticket' | 'deferrals'> {
  findings: Finding[];
  gaps: Gap[];
  /** What the store should hold for the stack now. */
  record: FindingsRecord | undefined;
  changed: boolean;
}

/** From verdicts to what a person acts on: dependants, who did it, and the ticket. A clean stack costs no call here. */
export async function conclude(
  probed: Assessment,
  contents: StackContents,
  last: FindingsRecord | undefined,
  run: ScanRun,
): Promise<Conclusion> {
  const { node } = contents;
  const deployed = once(() => reload(contents, run));
  let assessment = await withUnfinished(probed, contents, last?.findings ?? [], run);
  assessment = await withStuck(assessment, node, last?.findings ?? [], run);
  for (const step of run.request.steps ?? []) assessment = await step(assessment, { ...node, deployed });

  const gaps = [...assessment.gaps];
  await noteEndedIncident(assessment, last, node.stack, run).catch((error) =>
    gaps.push(gapOf(node, 'not-recorded', safeTextOf(error))),
  );
  const noTicket = (error: unknown) => void gaps.push(gapOf(node, 'ticket-not-issued', safeTextOf(error)));
  const drift = assessment.findings.filter(({ verdict }) => isDrift(verdict));
  if (drift.length > 0) run.request.onDrift?.(drift);
  const known = new Set(last?.findings.map(identityOf));
  const isSameVersion = last?.version === versionOf(node.stack);
  const isPlaced = isSameVersion && drift.every((one) => known.has(identityOf(one)));
  const attributions = Promise.all(drift.map((one) => run.attribute(one, trailState(one, known, last))));
  const described = await describe(drift, isPlaced, deployed, run).catch(noTicket);

  const wantsOffer = described?.some(isRepairable) && run.request.tickets !== false;
  const all = [...(described ?? drift), ...assessment.findings.filter(({ verdict }) => !isDrift(verdict))];
  const offer = wantsOffer ? await makeOffer(node.stack, all, last?.offer, deployed, run).catch(noTicket) : undefined;
  const memo = offer ? offer.memo : await keepOrWithdraw(node.stack.id, assessment, last, run);

  const finished = new Map<Finding, Finding>();
  const trailSearched = new Set(last?.trailSearched);
  for (const [index, { isFinal, ...attribution }] of (await attributions).entries()) {
    const finding = drift[index] as Finding;
    finished.set(finding, { ...(described?.[index] ?? finding), ...attribution });
    if (isFinal) trailSearched.add(identityOf(finding));
  }
  const finish = (finding: Finding) => finished.get(finding) ?? finding;
  const open = assessment.open.map(finish);
  const record = {
    findings: open,
    // A finding that is carried through a failed probe keeps what was read of it, until the stack changes.
    version: described && (drift.length > 0 || isSameVersion) ? versionOf(node.stack) : undefined,
    trailSearched: open.map(identityOf).filter((identity) => trailSearched.has(identity)),
    offer: memo,
  };
  return {
    findings: assessment.findings.map(finish),
    gaps,
    ticket: offer?.ticket,
    deferrals: offer?.deferrals ?? [],
    record: open.length > 0 ? record : undefined,
    changed: !areSame(open, last?.findings ?? []) || memo?.digest !== last?.offer?.digest,
  };
}

/** A consent that was never used must not serve when the same thing breaks again. */
async function noteEndedIncident({ open }: Assessment, last: FindingsRecord | undefined, stack: Stack, run: ScanRun) {
  if (last?.version !== versionOf(stack)) return;
  const stillOpen = new Set(open.map(findingKey));
  const ended = last.findings.filter((finding) => isRepairable(finding) && !stillOpen.has(findingKey(finding)));
  if (ended.length === 0) return;
  await endIncident(stack, digestOf(ended.map((one) => [identityOf(one), one.firstSeenAt])), run.store);
}

function areSame(these: Finding[], those: Finding[]): boolean {
  const identities = new Set(those.map(identityOf));
  return these.length === those.length && these.every((finding) => identities.has(identityOf(finding)));
}

function trailState(finding: Finding, known: Set<string>, last: FindingsRecord | undefined) {
  if (!known.has(identityOf(finding))) return 'new';
  return last?.trailSearched?.includes(identityOf(finding)) ? 'searched' : 'known';
}

function reload({ node, inventory }: StackContents, run: ScanRun): Promise<DeployedStack> {
  const listed = inventory.resources.map(({ properties: _, seen: __, ...resource }) => resource);
  const resources = listed.some(hasSecretId) ? undefined : listed;
  return run.known.load(node.stack, resources);
}

async function describe(drift: Finding[], isPlaced: boolean, load: () => Promise<DeployedStack>, run: ScanRun) {
  const deployed = isPlaced || drift.length === 0 ? undefined : await load();
  return withImporters(deployed ? drift.map((one) => placeInTemplate(one, deployed)) : drift, run.cloud.stacks);
}

/** With no new offer, the last ticket stands only while this scan confirms the findings it lists, or does not ask. */
async function keepOrWithdraw(
  stackId: string,
  { findings, open }: Assessment,
  last: FindingsRecord | undefined,
  run: ScanRun,
) {
  if (last?.offer === undefined) return undefined;
  const reported = new Set(findings.map(findingKey));
  const unasked = open.filter((one) => one.verdict === 'modified' && !reported.has(findingKey(one)));
  if (areSame(ticketable([...findings, ...unasked]), ticketable(last.findings))) return last.offer;
  await withdrawCurrentTicket(run.store, stackId);
  return undefined;
}

/** The finding with its construct path and its dependants in the stack. */
function placeInTemplate(finding: Finding, { stack, template, graph }: DeployedStack): Finding {
  if (finding.verdict === 'stuck') return finding;
  const uses = finding.missing ? [] : graph.dependantsOf(finding.logicalId);
  const distinct = new Map(uses.map((use) => [`${use.section} ${use.logicalId}`, use]));
  const dependants = [...distinct.values()].map(({ section, logicalId: name }): Dependant => {
    if (section === 'Resources') return { kind: 'resource', name, resourceType: template.Resources[name]?.Type };
    return { kind: 'output', name, exportName: stack.outputs.find(({ key }) => key === name)?.exportName };
  });
  return { ...finding, dependants, constructPath: constructPathOf(template.Resources[finding.logicalId]) };
}

/** Importers come and go with no change to this stack, so they are asked for on every scan. */
async function withImporters(findings: Finding[], stacks: StackReader): Promise<Finding[]> {
  const exportsOf = (finding: Finding) =>
    finding.dependants.flatMap(({ kind, exportName }) => (kind === 'output' && exportName ? [exportName] : []));
  const entries = [...new Set(findings.flatMap(exportsOf))].map(async (exportName) => {
    const names = (await stacks.listImporters(exportName)).toSorted();
    return [exportName, names.map((name): Dependant => ({ kind: 'importer', name, exportName }))] as const;
  });
  const importers = new Map(await Promise.all(entries));
  return findings.map((finding) => ({
    ...finding,
    dependants: [
      ...finding.dependants.filter(({ kind }) => kind !== 'importer'),
      ...exportsOf(finding).flatMap((exportName) => importers.get(exportName) ?? []),
    ],
  }));
}
