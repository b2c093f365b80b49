import { type Coverage, PLACE_GAP_CAUSES } from '../../core/hub/scans/coverage.ts';
import type { FindingView } from '../../core/hub/scans/staleness.ts';
import type { Tally } from '../../core/hub/scans/tally.ts';
import { type CureStep, commandIn, cureStepsOf } from '../../core/model/cure.ts';
import { stepsToClose } from '../../core/model/deferrals.ts';
import { GAP_CAUSES } from '../../core/model/gap.ts';
import { type Operation, progressOf } from '../../core/model/operation.ts';
import { labelledRemarks } from '../../core/model/remarks.ts';
import { withSetupInCures } from '../cure-setup.ts';
import type { CommonOptions } from '../options.ts';
import type { Explained, PageFinding, PageGap, PageOperation, PagePlace } from './data.ts';
import { pageSteps } from './steps.ts';

const MEANINGS: Partial<Record<string, Omit<Explained, 'cause'>>> = {
  ...GAP_CAUSES,
  unconfirmed: {
    meaning: 'Its service did not say for certain whether it exists.',
    cure: 'Follow the cure on its finding, then scan again.',
  },
};
const UNNAMED = { meaning: 'The stored scan does not say which these are.', cure: 'Scan again to name them.' };
const FROM_NEWER_HUB = { meaning: 'This version of the CLI does not know this cause.', cure: 'Upgrade the CLI.' };

function explained(cause: string): Explained {
  const { meaning, cure } = MEANINGS[cause] ?? FROM_NEWER_HUB;
  return { cause, meaning, cure };
}

const withSetup = (cureSteps: CureStep[], account: string, options: CommonOptions) =>
  pageSteps(withSetupInCures({ account, cureSteps }, options).cureSteps);

export function pageFinding(finding: FindingView): PageFinding {
  const { stackId, stackName, rootStackId, lastWrittenAt, cure, cureSteps, ...shown } = finding;
  return { ...shown, steps: pageSteps(cureStepsOf(finding)) };
}

export function pageOperation(operation: Operation, options: CommonOptions): PageOperation {
  const { id, account, region, stackPath, approvers, updatedAt, items, deferral } = operation;
  const steps = stepsToClose(operation);
  // The backend has put the reader's options into the deferral's own steps already.
  const isSetUp = (step: CureStep) => deferral?.cureSteps?.includes(step);
  return {
    ...{ id, account, region, stackPath, approvers, updatedAt },
    state: progressOf(operation),
    plan: items.map(({ verb, logicalId }) => `${verb} ${logicalId}`),
    reason: deferral?.explanation,
    remarks: labelledRemarks(operation),
    steps: steps.flatMap((step) => (isSetUp(step) ? pageSteps([step]) : withSetup([step], account, options))),
  };
}

function gapsOf({ resources, checked, unchecked, notChecked }: Tally): PageGap[] {
  const gaps: PageGap[] = unchecked
    ? unchecked.map(({ cause, existenceUnknown, count, named }) => ({
        ...explained(cause),
        kind: existenceUnknown ? 'resources' : 'parts',
        count,
        named,
      }))
    : Object.entries(notChecked).map(([cause, count]) => ({ ...explained(cause), kind: 'unsorted', count, named: [] }));
  const rest = gaps.reduce((left, { kind, count }) => left - (kind === 'resources' ? count : 0), resources - checked);
  return rest > 0 ? [...gaps, { cause: 'unnamed', ...UNNAMED, kind: 'resources', count: rest, named: [] }] : gaps;
}

export function pagePlace({ account, region, scannedAt, counts, gap }: Coverage, options: CommonOptions): PagePlace {
  return {
    ...{ account, region, scannedAt },
    counts: counts && { stacks: counts.stacks, resources: counts.resources, checked: counts.checked },
    gap: gap && { ...gap, meaning: PLACE_GAP_CAUSES[gap.cause].meaning },
    unchecked: counts ? gapsOf(counts) : [],
    scanSteps: withSetup([commandIn(region, 'unwedge', 'detect', '--verbose')], account, options),
  };
}
