// Run by hand, unlike the generators of `npm run generate`: the registry's schemas are not part of the repository.
import { readFileSync, writeFileSync } from 'node:fs';
import { loadAwsServiceSpec } from '@aws-cdk/aws-service-spec';
import { groupBy } from '../core/model/group-by.ts';

const HANDLERS = ['create', 'read', 'update', 'delete', 'list'] as const;
/** Services that the handlers of many others call. */
const HELPERS = /^(ec2|events|iam|kms|logs|route53|s3|sso)$/;
type Schema = { type: string } & Partial<Record<(typeof HANDLERS)[number], string[]>>;

/** The IAM prefix of the type's own service, and each handler's actions in that service, without the prefix. */
function ownActions(schema: Schema) {
  const lists = HANDLERS.map((handler) => (schema[handler] ?? []).map((action) => action.trim().split(':')));
  const prefixOf = ([prefix = '']: string[]) => prefix.toLowerCase();
  const byPrefix = [...groupBy(lists.flat(), prefixOf)].toSorted(([, a], [, b]) => b.length - a.length);
  const named = schema.type.split('::')[1]?.toLowerCase();
  // Where no prefix is the service's name, the calls that delete and list are the least mixed with other services'.
  const plainest = [...groupBy(lists.slice(-2).flat(), prefixOf).keys()];
  const [prefix] =
    byPrefix.find(([one]) => one.replaceAll('-', '') === named) ??
    byPrefix.find(([one]) => plainest.includes(one) && !HELPERS.test(one)) ??
    byPrefix.find(([one]) => !HELPERS.test(one)) ??
    byPrefix[0] ??
    [];
  const own = (list: string[][]) =>
    list.flatMap((action) => (prefixOf(action) === prefix && /^\w+$/.test(action[1] ?? '') ? action.slice(1) : []));
  return { type: schema.type, prefix, lists: lists.map((list) => [...new Set(own(list))]) };
}

/** For create, read, update and delete: how the call that does the work begins, likeliest first. */
const MAIN_VERBS = [
  [
    'POST',
    'Create',
    'Run|Put|Register',
    'Add|Associate|Attach|Allocate|Authorize|Set|Subscribe',
    '(?!Get|Describe|List)',
  ],
  ['GET|Get|Describe|List', ''],
  ['PATCH', 'Update|Modify', 'Set|Put', '(?!Get|Describe|List)'],
  ['DELETE', 'Delete|Terminate|Deregister', '(?!Get|Describe|List)'],
];

/** Of a handler's actions, those that are named most like its work. `~` stands for the type's last name. */
function mainActions(type: string, listed: string[], verbs: string[]): string[] {
  const actions = listed
    .filter((action) => type.includes('Tag') || !/Tags?(For|Of|$)/.test(action))
    .map((action) => action.replace(type.split('::')[2] ?? '', '~'));
  const patterns = verbs.flatMap((verb) => ['~s?$', '.*~', ''].map((object) => new RegExp(`^(${verb})${object}`)));
  return patterns.map((pattern) => actions.filter((one) => pattern.test(one))).find(({ length }) => length > 0) ?? [];
}

/** What follows the partition in the type's ARN, where its own name is the only unknown. */
function arnPattern(template = ''): string {
  const known = template.replace('arn:${Partition}:', '').replace('${Region}', 'R').replace('${Account}', 'A');
  return known.match(/\$\{/g)?.length === 1 ? known.replace(/\$\{.*?\}/, '%') : '';
}

const [path] = process.argv.slice(2);
if (!path) throw new Error('Give a JSON Lines file, with each type and the actions of its handlers.');
const types = readFileSync(path, 'utf8')
  .trim()
  .split('\n')
  .map((line) => ownActions(JSON.parse(line)))
  .filter(({ prefix }) => prefix);

const rows = types.map(({ type, prefix, lists }) => [type, prefix, ...lists.map((list) => list.join(' '))].join('\t'));
writeFileSync(
  new URL('../sandbox/iam/handler-actions.generated.tsv', import.meta.url),
  `${[['type', 'prefix', ...HANDLERS].join('\t'), ...rows].join('\n')}\n`,
);

const specified = (await loadAwsServiceSpec()).all('resource');
const arns = new Map(specified.map((resource) => [resource.cloudFormationType, resource.arnTemplate]));
const lines = types.map(({ type, prefix, lists }) => {
  const handlers = MAIN_VERBS.map((verbs, index) => mainActions(type, lists[index] ?? [], verbs).join(','));
  return [type.replace('AWS::', ''), prefix, arnPattern(arns.get(type)), ...handlers].join(' ');
});
writeFileSync(
  new URL('../core/catalog/handler-calls.generated.ts', import.meta.url),
  `// Written by scripts/handler-tables.ts from facts of AWS's registry schemas. Do not edit.
export const HANDLER_CALLS: string = \`\n${lines.join('\n')}\n\`;\n`,
);
