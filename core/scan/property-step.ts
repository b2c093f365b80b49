import { factsOf } from '../catalog/facts.ts';
import { safeTextOf } from '../model/errors.ts';
import type { Finding } from '../model/finding.ts';
import { isoNow } from '../model/ports/clock.ts';
import { NESTED_STACK_TYPE, rootIdOf } from '../model/stack.ts';
import { isPolicyStatement } from '../properties/access.ts';
import { type Compared, compareStack } from '../properties/compare-stack.ts';
import { MOST_DIFFERENCES } from '../properties/fingerprint.ts';
import { excuse } from '../properties/ignore/apply.ts';
import { type Exception, exceptionId, exceptionRecords } from '../properties/ignore/exceptions.ts';
import { describeDetection } from '../properties/native/detect-stack.ts';
import { withoutRewrites } from '../properties/rewrites.ts';
import type { Sources } from '../properties/sources.ts';
import { schemaCache } from '../records/schemas.ts';
import { type DeployedStack, isTracked } from '../stacks/deployed.ts';
import { gapOf, labelsOf } from '../stacks/labels.ts';
import type { ScanPorts, ScanRequest } from '../stacks/scan-request.ts';
import type { Assessment, StackStep } from '../stacks/scan-step.ts';
import type { StackNode } from '../stacks/tree.ts';
import { carryAll } from './assess.ts';
import { neverCameUp } from './checks.ts';
import type { ScanReport } from './report.ts';

/** What the comparison adds to a report beside findings and gaps, by stack id, since a stack can be looked at twice. */
export type Notes = Map<string, Required<Pick<ScanReport, 'ignored' | 'nativeDetections' | 'damagedRecords'>>>;

const CURE =
  'Set the live values back, or put them in the template and deploy. An ignore rule excuses a change that is meant.';

export function propertyStep(request: ScanRequest, ports: ScanPorts, sources: Sources, notes: Notes): StackStep {
  const schemaOf = schemaCache(ports);

  async function settle(compared: Compared, earlier: Finding | undefined, node: StackNode, result: Assessment) {
    const { logicalId, type: resourceType, physicalId, source } = compared;
    result.gaps.push(
      ...compared.unread.map(({ cause, detail }) => gapOf(node, cause, detail, { logicalId, resourceType })),
    );
    const standing = earlier?.physicalId === physicalId ? earlier : undefined;
    const unseen = (standing?.differences ?? []).filter((one) => !couldSee(compared, one));
    if (standing && unseen.length > 0 && compared.differences.length === 0) return carry([standing], node, result);

    const now = isoNow(ports.clock);
    const found: Finding = {
      ...labelsOf(node),
      rootStackId: rootIdOf(node.stack),
      verdict: 'modified',
      logicalId,
      resourceType,
      physicalId,
      evidence: `The template was compared with ${source === 'native' ? "CloudFormation's drift detection" : 'a Cloud Control read'}.`,
      cure: CURE,
      dependants: standing?.dependants ?? [],
      constructPath: standing?.constructPath,
      differences: [
        ...compared.differences,
        ...unseen.filter(({ path }) => !compared.differences.some((one) => one.path === path)),
      ],
      firstSeenAt: standing?.firstSeenAt ?? now,
    };
    const record = found.differences?.length ? await exceptionRecords(ports.store).read(exceptionId(found)) : undefined;
    const noted = notes.get(node.stack.id);
    if (record?.kind === 'damaged') {
      noted?.damagedRecords.push({ partition: record.partition, id: record.id, problem: record.problem });
      result.gaps.push(gapOf(node, 'damaged-record', undefined, found));
    }
    const { standing: differences, ignored } = excuse(
      found,
      request.ignore ?? [],
      record?.kind === 'whole' ? record.value.map((exception) => underPresentFingerprint(exception, compared)) : [],
      now,
    );
    noted?.ignored.push(...ignored);
    if (differences.length > 0) {
      const more =
        differences.length > MOST_DIFFERENCES
          ? ` ${differences.length - MOST_DIFFERENCES} more differences are not listed.`
          : '';
      const finding = {
        ...found,
        evidence: found.evidence + more,
        differences: differences.slice(0, MOST_DIFFERENCES),
      };
      result.findings.push(finding);
      result.open.push(finding);
    } else if (standing && ignored.length === 0) {
      result.findings.push({ ...found, verdict: 'recovered', cure: undefined, differences: [] });
    }
  }

  async function compareAll(probed: Assessment, node: StackNode, deployed: DeployedStack): Promise<Assessment> {
    const detection = sources.native?.(node.stack.id);
    const earlier = new Map(probed.open.filter(isModified).map((finding) => [finding.logicalId, finding]));
    const missedBefore = (logicalId: string) => earlier.get(logicalId)?.differences?.map(({ path }) => path) ?? [];
    const compared = await compareStack(subjectsOf(probed, deployed), deployed, { ...sources, missedBefore }, schemaOf);
    const nativeDetections = detection ? [describeDetection(await detection, node, deployed)] : [];
    notes.set(node.stack.id, { ignored: [], damagedRecords: [], nativeDetections });
    const result = {
      findings: [...probed.findings],
      open: probed.open.filter((one) => !isModified(one)),
      gaps: [...probed.gaps],
    };
    for (const one of compared) {
      await settle(await withoutRewrites(one, deployed, ports), earlier.get(one.logicalId), node, result);
      earlier.delete(one.logicalId);
    }
    result.open.push(...earlier.values());
    return result;
  }

  return async (probed, node) => {
    if (neverCameUp(node.stack)) return probed;
    try {
      return await compareAll(probed, node, await node.deployed());
    } catch (error) {
      const doubted = carryAll(probed.open.filter(isModified), node).findings;
      const gaps = [...probed.gaps, gapOf(node, 'read-failed', safeTextOf(error))];
      return { ...probed, findings: [...probed.findings, ...doubted], gaps };
    } finally {
      sources.release(node.stack.id);
    }
  };
}

const isModified = ({ verdict }: Finding): boolean => verdict === 'modified';

/** A value that was accepted while it could be shown stays accepted now that it is hidden. */
function underPresentFingerprint(exception: Exception, { fingerprints }: Compared): Exception {
  return { ...exception, fingerprint: fingerprints?.get(exception.fingerprint) ?? exception.fingerprint };
}

function carry(findings: Finding[], node: StackNode, result: Assessment): void {
  const carried = carryAll(findings, node);
  result.findings.push(...carried.findings);
  result.open.push(...carried.open);
}

/** CloudFormation's own check misses some drift, so it never closes what a read found. */
function couldSee({ source, hidden }: Compared, earlier: NonNullable<Finding['differences']>[number]): boolean {
  const wasRead = source === 'read' || (source === 'native' && earlier.source === 'native');
  return (wasRead || isPolicyStatement(earlier)) && !hidden.includes(earlier.path.split('.')[0] ?? '');
}

/** What is gone, or has no service behind it, is in the report already. A nested stack has a block of its own. */
function subjectsOf({ findings }: Assessment, { resources }: DeployedStack) {
  const gone = findings
    .filter(({ verdict, missing }) => verdict === 'confirmed' && !missing)
    .map(({ logicalId }) => logicalId);
  return resources
    .filter(isTracked)
    .filter(({ logicalId, type }) => type !== NESTED_STACK_TYPE && !gone.includes(logicalId))
    .filter(({ type }) => !['custom', 'no-resource'].includes(factsOf(type).unprobeable ?? ''))
    .map(({ logicalId, type, physicalId }) => ({ logicalId, type, physicalId }));
}
