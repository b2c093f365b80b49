import { hasCode, UnwedgeError } from '../core/model/errors.ts';
import { joinRegions, type RegionOutcome, type Results } from './joined-regions.ts';
import type { Invocation } from './options.ts';
import type { Outcome } from './outcome.ts';
import { describeError } from './present.ts';
import { assemblyStacksOf, NoStackHere } from './selection.ts';
import { toned } from './terminal.ts';

type Targeted = Invocation<{ stack?: string[] }>;

const targetsOf = ({ args, options }: Targeted): string[] => [...args, ...(options.stack ?? [])];

export const hasTarget = (invocation: Targeted): boolean => targetsOf(invocation).length > 0;

/** With no target `detect --api` covers the fleet, so a user may well expect that of every command. */
export function sayIfPartOfFleet(invocation: Targeted): void {
  const { api, account, region } = invocation.options;
  if (!api || hasTarget(invocation) || (account && region)) return;
  const covered = [!account && "the hub's own account", !region && 'its usual region'].filter(Boolean);
  const note = `This covers only ${covered.join(' and ')}, not the fleet. Choose with --account and --region.`;
  invocation.terminal.note(toned('yellow', note));
}

async function enabledRegionsOf({ options: { api, profile } }: Targeted): Promise<string[]> {
  if (!api) return (await import('../adapters/aws/enabled-regions.ts')).enabledRegions({ profile });
  throw new UnwedgeError('BadInput', 'With --api, --all-regions is only for a detect that names no stack.', {
    cure: 'Give -r for each region.',
  });
}

/** The regions of a run, and where an assembly's stacks go that name none. Empty leaves the choice to the command. */
async function regionsOf(invocation: Targeted): Promise<{ regions: string[]; defaultRegion?: string }> {
  const { regions = [], allRegions, profile } = invocation.options;
  if (regions.length > 0) return { regions };
  const stacks = await assemblyStacksOf(invocation);
  const named = [...new Set(stacks?.flatMap(({ region }) => region ?? []))].sort();
  if (stacks?.every(({ region }) => region)) return { regions: named };
  if (allRegions) {
    // A region that lacks one of two names would be passed over, although it may hold the other.
    if (!stacks && targetsOf(invocation).length > 1) {
      throw new UnwedgeError('BadInput', '--all-regions takes one stack name or glob.', { cure: 'Run it for each.' });
    }
    return { regions: [...new Set([...named, ...(await enabledRegionsOf(invocation))])] };
  }
  if (named.length <= 1) return { regions: named };
  const { region } = await (await import('../adapters/aws/identity.ts')).resolveConnection({ profile });
  return { regions: [...new Set([...named, region])], defaultRegion: region };
}

/** Runs a command for one region in each region of the run, side by side, and makes one outcome of them. */
export async function acrossRegions<Given extends Targeted>(
  invocation: Given,
  run: (invocation: Given) => Promise<Outcome>,
  results: Results,
): Promise<Outcome> {
  const { options } = invocation;
  const { regions, defaultRegion } = await regionsOf(invocation);
  const runIn = (region?: string) => run({ ...invocation, options: { ...options, region, regions, defaultRegion } });
  if (regions.length <= 1) return runIn(regions[0]);

  const attempts = await Promise.all(
    regions.map((region) =>
      runIn(region).then(
        (outcome): RegionOutcome => ({ region, outcome }),
        (thrown: unknown) => ({ region, thrown }),
      ),
    ),
  );
  const done = attempts.filter((attempt) => 'outcome' in attempt);
  const rejected = attempts.filter((attempt) => 'thrown' in attempt);
  const isAbsence = (thrown: unknown) =>
    thrown instanceof NoStackHere || (options.allRegions && hasCode(thrown, 'UnknownStack'));
  const errors = rejected.filter(({ thrown }) => !isAbsence(thrown));
  const failed = errors.map(({ region, thrown }) => ({ region, error: describeError(thrown) }));
  if (done.length > 0 || new Set(failed.map(({ error }) => error.message)).size > 1) {
    return joinRegions(done, failed, results);
  }
  if (errors[0]) throw errors[0].thrown;
  const sought = targetsOf(invocation).join(', ');
  throw new UnwedgeError('UnknownStack', `${sought} has no stack of this account in ${regions.join(', ')}.`);
}
