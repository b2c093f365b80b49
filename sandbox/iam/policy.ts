import { type Permission, SOME_RESOURCE } from './caller.ts';
import { type Conditions, conditionsHold, isLike, withVariables } from './conditions.ts';

type OneOrMany = string | string[];

interface Statement {
  Effect: string;
  Principal?: '*' | { AWS?: OneOrMany; Service?: OneOrMany };
  Action?: OneOrMany;
  NotAction?: OneOrMany;
  Resource?: OneOrMany;
  NotResource?: OneOrMany;
  Condition?: Conditions;
}

export type Decision = 'allow' | 'deny' | 'silent';

/** A document is JSON text or an object, and `Statement` is one statement or a list. */
export function statementsOf(document: unknown): Statement[] {
  const parsed = typeof document === 'string' ? JSON.parse(document) : document;
  return [parsed?.Statement ?? []].flat();
}

function covers(listed: OneOrMany | undefined, excepted: OneOrMany | undefined, test: (pattern: string) => boolean) {
  if (listed !== undefined) return [listed].flat().some(test);
  return excepted !== undefined && ![excepted].flat().some(test);
}

function applies(statement: Statement, { action, resource, context = {} }: Permission): boolean {
  const isAction = (pattern: string) => isLike(action.toLowerCase(), pattern.toLowerCase());
  const isResource = (pattern: string) => isLike(resource, withVariables(pattern, context));
  // A trust policy names no resource: it is about the role that carries it.
  const isAboutCarrier = statement.Principal !== undefined && !statement.Resource && !statement.NotResource;
  const isAboutResource = () =>
    resource === SOME_RESOURCE
      ? statement.Effect === 'Allow' || [statement.Resource].flat().includes('*')
      : covers(statement.Resource, statement.NotResource, isResource);
  return (
    covers(statement.Action, statement.NotAction, isAction) &&
    (isAboutCarrier || isAboutResource()) &&
    conditionsHold(statement.Condition, context)
  );
}

function decideAmong(statements: Statement[], permission: Permission): Decision {
  const effects = statements.filter((statement) => applies(statement, permission)).map(({ Effect }) => Effect);
  if (effects.includes('Deny')) return 'deny';
  return effects.includes('Allow') ? 'allow' : 'silent';
}

export function decide(documents: unknown[], permission: Permission): Decision {
  return decideAmong(documents.flatMap(statementsOf), permission);
}

/** For resource and trust policies. `names` are the ways in which a policy can name the principal. */
export function decideFor(names: string[], documents: unknown[], permission: Permission): Decision {
  const statements = documents.flatMap(statementsOf).filter(({ Principal }) => {
    const named = Principal === '*' ? ['*'] : [Principal?.AWS ?? [], Principal?.Service ?? []].flat();
    return named.some((name) => name === '*' || names.includes(String(name)));
  });
  return decideAmong(statements, permission);
}
