import * as z from 'zod';
import { checkGlobSyntax } from '../../model/glob.ts';
import { ignoreRuleSchema } from '../../model/ignore-rules.ts';

/** Travels beside each function's code, because an environment holds 4 KB and a list of accounts can be longer. */
export const DEPLOYED_CONFIG_FILE = 'config.json';

const MAX_ACCOUNTS = 2000;
const MAX_ENTRIES = 200;

const matching = (pattern: RegExp, expected: string) =>
  z.string(`must be ${expected}`).regex(pattern, `must be ${expected}`);
const listOf = <Item extends z.ZodType>(item: Item, max = MAX_ENTRIES) =>
  z.array(item, 'must be a list').max(max, `may hold at most ${max} entries`);
const between = (min: number, max: number) => {
  const message = `must be a number from ${min} to ${max}`;
  return z.number(message).min(min, message).max(max, message);
};
const wholeBetween = (min: number, max: number) => between(min, max).int('must be a whole number');
const optIn = z.boolean('must be true or false').default(false);
const section = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, 'must be a set of keys and values');

export const accountIdSchema = matching(/^\d{12}$/, 'an account id of 12 digits');
export const isAccountId = (id: string): boolean => accountIdSchema.safeParse(id).success;
export const regionSchema = matching(/^[a-z]{2,4}(-[a-z]+)+-\d+$/, 'a region such as eu-west-1');
const stackPattern = matching(/^[^\s,]{1,1024}$/, 'a stack name or a glob, without spaces or commas').superRefine(
  checkGlobSyntax,
);

// Whoever may assume a role picks the session's name, so only Identity Center's session names prove a person.
const APPROVER =
  /^arn:[a-z-]+:(iam::\d{12}:(role|user)\/([\w+=,.@-]+\/)*|sts::\d{12}:assumed-role\/AWSReservedSSO_[\w+=,.@-]+\/)[\w+=,.@-]+$/;

const stackSetSchema = section({
  callAs: z.enum(
    ['DELEGATED_ADMIN', 'SELF'],
    'must be DELEGATED_ADMIN, or SELF if the hub is in the management account',
  ),
  repairIn: listOf(z.string('must be an account id or a unit id')).default([]),
  hook: optIn,
});

const organizationSchema = section({
  id: matching(/^o-[a-z0-9]{10,32}$/, 'an organisation id such as o-a1b2c3d4e5'),
  units: listOf(matching(/^(r-[a-z0-9]{4,32}|ou-[a-z0-9]{4,32}-[a-z0-9]{8,32})$/, 'a root or unit id')).default([]),
  exclude: listOf(
    matching(/^(\d{12}|ou-[a-z0-9]{4,32}-[a-z0-9]{8,32})$/, 'an account id of 12 digits or a unit id'),
    MAX_ACCOUNTS,
  ).default([]),
  listingRole: matching(/^arn:[a-z-]+:iam::\d{12}:role\/[\w+=,.@/-]+$/, "a role's ARN").optional(),
  stackSet: stackSetSchema.optional(),
}).superRefine(({ units, exclude, stackSet }, context) => {
  if (!stackSet) return;
  const refuse = (path: PropertyKey[], message: string) => context.addIssue({ code: 'custom', path, message });
  if (units.length === 0) refuse(['stackSet'], 'needs organization.units, since a StackSet deploys to units');
  for (const [index, id] of exclude.entries()) {
    if (!isAccountId(id))
      refuse(['exclude', index], 'is a unit, which a StackSet cannot leave out. List only the units that you want');
  }
  for (const [index, id] of stackSet.repairIn.entries()) {
    const path = ['stackSet', 'repairIn', index];
    if (exclude.includes(id)) refuse(path, 'is also in organization.exclude');
    else if (!isAccountId(id) && !units.includes(id))
      refuse(path, 'must be an account id of 12 digits, or one of organization.units');
  }
});

const channelId = matching(/^[CG][A-Z0-9]{6,20}$/, "a channel's id such as C0123456789, not its name");
const secretName = matching(/^[\w/+=.@-]{1,512}$/, "a secret's name, not its ARN").refine(
  (name) => !/^(xox[a-z]-|[0-9a-f]{32}$)/.test(name),
  "must be a secret's name, not its value",
);

const slackSchema = section({
  workspace: matching(/^T[A-Z0-9]{6,20}$/, "a workspace's id such as T0123456789"),
  channel: channelId,
  channelTag: matching(/^.{1,128}$/, "a tag's key").default('team'),
  channels: z.record(z.string(), channelId, "must be a set of tag values, each with a channel's id").default({}),
  approvers: listOf(matching(/^[UW][A-Z0-9]{6,20}$/, "a member's id such as U0123456789")).default([]),
  twoApprovers: optIn,
  botTokenSecret: secretName.default('unwedge/slack/bot-token'),
  signingSecret: secretName.default('unwedge/slack/signing-secret'),
  apiUrl: matching(
    /^(https:\/\/[\w.-]+|http:\/\/127\.0\.0\.1)(:\d+)?\/[\w./-]*$/,
    'an https URL such as https://slack.com/api/',
  ).default('https://slack.com/api/'),
}).refine(({ twoApprovers, approvers }) => !twoApprovers || new Set(approvers).size > 1, {
  path: ['twoApprovers'],
  error: 'needs two or more people in slack.approvers',
});

export const configSchema = section({
  accounts: listOf(accountIdSchema, MAX_ACCOUNTS).default([]),
  organization: organizationSchema.optional(),
  regions: listOf(regionSchema, 40).default([]),
  stacks: section({ include: listOf(stackPattern).default([]), exclude: listOf(stackPattern).default([]) }).prefault(
    {},
  ),
  schedule: matching(
    /^(off|rate\((1 (minute|hour|day)|([2-9]|[1-9]\d+) (minutes|hours|days))\)|cron\(\S+( \S+){5}\))$/,
    'off, or an EventBridge schedule such as rate(1 hour), rate(6 hours) or cron(0 6 * * ? *)',
  ).default('rate(1 hour)'),
  quotaShare: between(0.05, 1).optional(),
  concurrency: wholeBetween(1, 100).default(25),
  approvers: listOf(
    matching(APPROVER, 'the ARN of an IAM role, an IAM user or an Identity Center session, without wildcards'),
  ).default([]),
  repair: section({ enabled: optIn, iam: optIn, revert: optIn })
    .refine(({ enabled, revert }) => enabled || !revert, { path: ['revert'], error: 'needs repair.enabled to be true' })
    .refine(({ enabled, iam }) => enabled || !iam, { path: ['iam'], error: 'needs repair.enabled to be true' })
    .prefault({}),
  hook: optIn,
  slack: slackSchema.optional(),
  properties: section({ everyHours: wholeBetween(1, 720).optional() }).prefault({}),
  ignore: listOf(ignoreRuleSchema).default([]),
  forensicsDays: wholeBetween(30, 3650).default(365),
})
  .refine(({ accounts, organization }) => accounts.length === 0 || organization !== undefined, {
    path: ['accounts'],
    error: 'needs organization.id, since the hub admits members of that organisation alone',
  })
  .refine(({ organization, repair }) => repair.enabled || !organization?.stackSet?.repairIn.length, {
    path: ['organization', 'stackSet', 'repairIn'],
    error: 'needs repair.enabled to be true',
  });

export type Config = z.output<typeof configSchema>;
export type ConfigInput = z.input<typeof configSchema>;
