import { readFileSync } from 'node:fs';

const HANDLERS = ['create', 'read', 'update', 'delete', 'list'] as const;
/** `attribute` is the read that CloudFormation makes for an `Fn::GetAtt`. */
export type Work = (typeof HANDLERS)[number] | 'attribute';

/** These have no handlers in the registry, and make the calls of their successors. */
const SUCCESSORS: Record<string, string> = {
  'AWS::IAM::Policy': 'AWS::IAM::RolePolicy',
  'AWS::SNS::TopicPolicy': 'AWS::SNS::TopicInlinePolicy',
  'AWS::SQS::QueuePolicy': 'AWS::SQS::QueueInlinePolicy',
};
const READ = /^(Batch)?(Describe|Get|GET|List|Search)/;
/** How the call that does a handler's work begins, likeliest first. API Gateway's actions are HTTP methods. */
const VERBS: Partial<Record<Work, RegExp[]>> = {
  create: [/^POST/, /^(Create|Put|Run|Register|Add)/],
  update: [/^PATCH/, /^(Update|Modify)/, /^(Set|Put)/],
  delete: [/^DELETE/, /^(Delete|Terminate|Deregister|Remove|Schedule)/],
};
/** Words of a property's name that say nothing of which call sets it. */
const VAGUE = /^(name|id|arn|in|type|config|configuration|attribute)$/;

let rows: Map<string, string[]> | undefined;

function rowOf(type: string): string[] | undefined {
  rows ??= new Map(
    readFileSync(new URL('handler-actions.generated.tsv', import.meta.url), 'utf8')
      .split(/\r?\n/)
      .map((line) => line.split('\t'))
      .map(([name = '', ...cells]) => [name, cells]),
  );
  return rows.get(type);
}

const wordsOf = (name: string): string[] =>
  name
    .split(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .map((word) => word.toLowerCase().replace(/ies$/, 'y').replace(/s$/, ''));

/** Each test narrows the actions, unless none would be left. */
function narrowed(actions: string[], tests: ((action: string) => boolean)[]): string[] {
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), actions);
}

/**
 * The calls that a handler cannot do without, as groups of which it needs one action each. A schema lists all that
 * a handler might call, so only this much is demanded: the action of the type's own service that best names the work,
 * for an update that or one that names each changed property, and for Cloud Control's read every listed read.
 */
export function actionsNeeded(declaredType: string, work: Work, changed: string[] = []): string[][] {
  const type = SUCCESSORS[declaredType] ?? declaredType;
  const [prefix, ...lists] = rowOf(type) ?? [];
  const listed = lists[HANDLERS.indexOf(work === 'attribute' ? 'read' : work)]?.match(/\w+/g) ?? [];
  const verbs = VERBS[work];
  const actions = listed.filter((action) => READ.test(action) === !verbs);
  const noun = wordsOf(type.split('::')[2] ?? '');
  const objectOf = (action: string) => wordsOf(action).slice(1);
  const main = narrowed(actions, [
    ...(verbs ?? []).map((verb) => (action: string) => verb.test(action)),
    ...noun.map((word) => (action: string) => objectOf(action).includes(word)),
    (action) => objectOf(action).every((word) => noun.includes(word)),
  ]);

  function settersOf(property: string): string[] {
    const telling = wordsOf(property).filter((word) => !VAGUE.test(word) && !noun.includes(word));
    return [...main, ...actions.filter((action) => wordsOf(action).some((word) => telling.includes(word)))];
  }

  let groups = [main];
  if (work === 'read') groups = actions.map((action) => [action]);
  else if (changed.length > 0) groups = changed.map(settersOf);
  return groups.filter((group) => group.length > 0).map((group) => group.map((action) => `${prefix}:${action}`));
}
