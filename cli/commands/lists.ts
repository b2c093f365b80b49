import { wasUnreached } from '../../core/hub/scans/coverage.ts';
import { groupBy } from '../../core/model/group-by.ts';
import { summaryOf } from '../../core/model/operation.ts';
import { placeKey } from '../../core/model/place.ts';
import type { Verdict } from '../../core/model/verdict.ts';
import { openBackend } from '../backends/open.ts';
import type { Invocation } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { unscannedLines } from '../render/coverage.ts';
import { findingLines } from '../render/findings.ts';
import { paragraphs } from '../render/phrases.ts';
import { historyLines, operationLines } from '../render/repair.ts';
import { viewOf } from '../render/view.ts';
import { toned } from '../terminal.ts';

const damagedLines = (damaged: string[]) =>
  damaged.map((id) => toned('yellow', `The stored record ${id} cannot be read.`));

type FindingsInvocation = Invocation<{ stack?: string; verdict?: Verdict }>;

/** A mistyped filter matches nothing too, so an empty list must not read as an all-clear. */
function noFindings({ stack, verdict, account, region }: FindingsInvocation['options']): string {
  const filters = Object.entries({ stack, verdict, account, region }).flatMap(([flag, value]) =>
    value === undefined ? [] : `--${flag} ${value}`,
  );
  if (filters.length === 0) return 'No findings are stored.';
  const hint = stack === undefined ? '' : ' A stack name must be exact, in letter case too.';
  return `No stored finding matches ${filters.join(' ')}.${hint}`;
}

export async function findings({ options }: FindingsInvocation): Promise<Outcome> {
  const backend = await openBackend(options);
  const [{ items, damaged }, coverage] = await Promise.all([
    backend.findings({ stack: options.stack, verdict: options.verdict }),
    backend.coverage(),
  ]);
  const unscanned = coverage.items.flatMap(({ account, region, gap }) =>
    gap && wasUnreached({ gap }) ? { account, region, ...gap } : [],
  );
  const byPlace = () => [...groupBy(items, placeKey)];
  return {
    json: { findings: items, damaged, unscanned },
    lines: () =>
      paragraphs(
        items.length === 0 ? [noFindings(options)] : [],
        ...byPlace().map(([place, group]) => [toned('cyan', place), ...findingLines(group)]),
        unscannedLines(unscanned),
        damagedLines(damaged),
      ),
  };
}

export async function operations({ args: [id], options }: Invocation): Promise<Outcome> {
  const backend = await openBackend(options);
  if (id !== undefined) {
    const operation = await backend.operation(id);
    return {
      json: { operation },
      lines: () => paragraphs(operationLines(operation, viewOf(options)), ['History', ...historyLines(operation)]),
    };
  }
  const { items, damaged } = await backend.operations();
  const rows = () =>
    items.map((one) => `${one.id}  ${one.updatedAt}  ${placeKey(one)}  ${one.stackPath}: ${summaryOf(one)}`);
  return {
    json: { operations: items, damaged },
    lines: () => paragraphs(items.length === 0 ? ['No operations are stored.'] : rows(), damagedLines(damaged)),
  };
}
