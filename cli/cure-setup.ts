import type { DeferralReason } from '../core/model/deferrals.ts';
import { shellCommand } from '../core/model/shell.ts';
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

// A word as `shellCommand` quotes it, so that a name which looks like a command is passed over whole.
const WORD = /(?:[\w@%+=:,./$-]|'[^']*'|"'+")+/.source;
const COMMAND = new RegExp(`(?<=^\\$ |\`|: )(aws|unwedge)(?: ${WORD})+? --region [\\w-]+`, 'g');

function setupOf(program: string, { profile, api }: CommonOptions, { account, reason = '' }: Around): string[] {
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
  function visit(value: unknown, around: Around, isCure: boolean): unknown {
    if (typeof value === 'string' && isCure) {
      return value.replace(COMMAND, (command, program) =>
        `${command} ${shellCommand(...setupOf(program, options, around))}`.trimEnd(),
      );
    }
    if (Array.isArray(value)) return value.map((item) => visit(item, around, isCure));
    if (value === null || typeof value !== 'object') return value;
    const { account = around.account, reason }: Around = value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, visit(item, { account, reason }, CURE_FIELDS.includes(key))]),
    );
  }
  return options.profile || options.api ? (visit(result, { account: options.account }, false) as T) : result;
}
