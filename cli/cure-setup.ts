import { type Command, type CureStep, stepText } from '../core/model/cure.ts';
import type { DeferralReason } from '../core/model/deferrals.ts';
import { asWords, type CommonOptions } from './options.ts';

/** What the records around a cure say of it. */
interface Around {
  account?: string | undefined;
  reason?: string | undefined;
}

const CURE_FIELDS = ['cure', 'leftBehind'];
const BEYOND_THE_HUB: string[] = [
  'iam-not-enabled',
  'no-service-role',
  'revert-not-permitted',
  'non-ascii-template',
  'template-mismatch',
  'template-too-large',
] satisfies DeferralReason[];

function setupOf([program]: string[], { profile, api }: CommonOptions, { account, reason = '' }: Around): string[] {
  if (!api) return asWords({ '--profile': profile });
  // The profile is then one of the hub's account, which need not be the stack's.
  if (program === 'aws') return [];
  if (!BEYOND_THE_HUB.includes(reason)) return asWords({ '--profile': profile, '--api': api, '--account': account });
  return [...asWords({ '--account': account }), ...(process.env.UNWEDGE_API ? ['--api', ''] : [])];
}

/**
 * A cure is written and stored without knowing who will read it. This adds the reader's `--profile`, `--api` and
 * `--account` to its commands, so that one that is pasted reaches the same account.
 */
export function withSetupInCures<T>(result: T, options: CommonOptions): T {
  function visit(value: unknown, outer: Around): unknown {
    if (Array.isArray(value)) return value.map((item) => visit(item, outer));
    if (value === null || typeof value !== 'object') return value;
    const { account = outer.account, reason, argv }: Around & Partial<Command> = value;
    if (Array.isArray(argv)) return { argv: [...argv, ...setupOf(argv, options, outer)] };
    const around = { account, reason };
    const record = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, around)]));
    for (const field of CURE_FIELDS) {
      const lines = (record[`${field}Steps`] as CureStep[] | undefined)?.map(stepText);
      if (lines) record[field] = Array.isArray(record[field]) ? lines : lines.join(' ');
    }
    return record;
  }
  return options.profile || options.api ? (visit(result, { account: options.account }) as T) : result;
}
