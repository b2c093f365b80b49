import * as z from 'zod';
import type { Gap } from '../../model/gap.ts';
import { groupBy } from '../../model/group-by.ts';
import type { ScanReport } from '../../scan/report.ts';

// A place's record is written after every slice of a scan, and one cause can cover every resource in it.
const MOST_NAMED = 100;

const namedSchema = z.object({
  stackPath: z.string(),
  logicalId: z.string(),
  resourceType: z.string(),
  detail: z.string().optional(),
  count: z.number().optional().describe('Where a stack stands for all its resources: how many they are.'),
});

export const uncheckedSchema = z.object({
  cause: z.string().describe("A gap's cause, or `unconfirmed`."),
  existenceUnknown: z.boolean().describe('The counts of the groups that have this add up to `resources` - `checked`.'),
  count: z.number(),
  named: z.array(namedSchema).describe(`The first ${MOST_NAMED}.`),
});
export type Unchecked = z.infer<typeof uncheckedSchema>;

type Subject = z.infer<typeof namedSchema>;

function groupOf(cause: string, existenceUnknown: boolean, subject: Subject, count?: number): Unchecked {
  const { stackPath, logicalId, resourceType, detail } = subject;
  return { cause, existenceUnknown, count: count ?? 1, named: [{ stackPath, logicalId, resourceType, detail, count }] };
}

function uncheckedIn({ stacks, notChecked, findings }: ScanReport): Unchecked[] {
  const sizes = new Map(stacks.map(({ stackId, resources }) => [stackId, resources]));
  const keyOf = ({ stackId, logicalId }: Pick<Gap, 'stackId' | 'logicalId'>) => `${stackId} ${logicalId}`;
  const unasked = new Set(notChecked.filter((gap) => gap.existenceUnknown).map(keyOf));
  // A finding that was carried over a gap is unconfirmed too, and that gap already stands for its resource.
  const doubted = findings.filter(
    (one) =>
      one.verdict === 'unconfirmed' &&
      !(one.missing || one.differences || one.causes) &&
      sizes.get(one.stackId) &&
      !unasked.has(keyOf(one)),
  );
  return [
    ...notChecked.map((gap) => {
      const size = sizes.get(gap.stackId);
      // Nothing is asked of a stack that never came up, and one gap stands for all that it lists.
      const isOfAll = gap.cause === 'no-live-resource' && !gap.existenceUnknown && size;
      return isOfAll ? groupOf(gap.cause, true, gap, size) : groupOf(gap.cause, gap.existenceUnknown === true, gap);
    }),
    ...doubted.map((one) => groupOf('unconfirmed', true, { ...one, detail: one.evidence })),
  ];
}

export function addUnchecked(earlier: Unchecked[], report: ScanReport): Unchecked[] {
  const groups = groupBy([...earlier, ...uncheckedIn(report)], (one) => `${one.cause} ${one.existenceUnknown}`);
  return [...groups.values()].map((group) => ({
    ...group[0],
    count: group.reduce((sum, { count }) => sum + count, 0),
    named: group.flatMap(({ named }) => named).slice(0, MOST_NAMED),
  }));
}
