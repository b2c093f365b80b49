import { type Command, type CureStep, stepText } from '../core/model/cure.ts';
import type { DeferralReason } from '../core/model/deferrals.ts';
import { type Inputs, keptFlags } from './kept-flags.ts';
import { asWords } from './options.ts';

/** What the records around a cure say of it. */
interface Around {
  account?: string | undefined;
  stackName?: string | undefined;
  stackPath?: string | undefined;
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

function setupOf([program]: string[], { profile, api }: Inputs, { account, reason = '' }: Around): string[][] {
  const flags = (values: Record<string, string | undefined>) =>
    Object.entries(values).map(([flag, value]) => asWords({ [flag]: value }));
  // With --api the profile is one of the hub's account, which need not be the stack's.
  if (program === 'aws') return api ? [] : flags({ '--profile': profile });
  if (!api || !BEYOND_THE_HUB.includes(reason))
    return flags({ '--account': account, '--profile': profile, '--api': api });
  return [...flags({ '--account': account }), process.env.UNWEDGE_API ? ['--api', ''] : []];
}

/** A flag that the cure names itself stays as the cure has it. */
function completed({ argv }: Command, inputs: Inputs, around: Around): Command {
  const [program, command = ''] = argv;
  const isSameStack = argv[argv.indexOf('--stack') + 1] === around.stackName;
  const kept = program === 'unwedge' ? keptFlags(command, inputs, isSameStack) : [];
  const lacking = [...setupOf(argv, inputs, around), ...kept].filter(([flag = '']) => !argv.includes(flag));
  return { argv: [...argv, ...lacking.flat()] };
}

function completedStep(step: CureStep, inputs: Inputs, around: Around): CureStep {
  const complete = (part: string | Command) => (typeof part === 'string' ? part : completed(part, inputs, around));
  return Array.isArray(step) ? step.map(complete) : complete(step);
}

/**
 * A cure is written and stored without knowing who will read it. This adds the reader's flags to its commands, so that
 * one that is pasted reaches the same account and asks the same question.
 */
export function withSetupInCures<T>(result: T, inputs: Inputs): T {
  function visit(value: unknown, outer: Around): unknown {
    if (Array.isArray(value)) return value.map((item) => visit(item, outer));
    if (value === null || typeof value !== 'object') return value;
    const { account = outer.account, stackPath, stackName = stackPath ?? outer.stackName, reason }: Around = value;
    const around = { account, stackName, reason };
    const record = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, around)]));
    for (const field of CURE_FIELDS) {
      const stored = record[`${field}Steps`];
      if (!Array.isArray(stored)) continue;
      const steps = stored.map((step) => completedStep(step, inputs, around));
      const lines = steps.map(stepText);
      Object.assign(record, {
        [`${field}Steps`]: steps,
        [field]: Array.isArray(record[field]) ? lines : lines.join(' '),
      });
    }
    return record;
  }
  return visit(result, { account: inputs.account }) as T;
}
