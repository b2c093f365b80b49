import pMap from 'p-map';
import { hasCode } from '../../model/errors.ts';
import { memoized } from '../../model/once.ts';
import type { StackReader } from '../../model/ports/stack-reader.ts';
import type { Stack } from '../../model/stack.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { knownTo } from '../../stacks/known-stacks.ts';
import { SSM_REFERENCE } from '../../stacks/reach.ts';
import { dynamicReferencesIn } from '../../template/dynamic-references.ts';
import type { Expression } from '../../template/expressions.ts';

/** Where a stack takes a value from Parameter Store. Its next deploy reads the value afresh. */
export interface ParameterReader {
  deployed: DeployedStack;
  /** Its template parameters that are given the name. */
  keys: string[];
  /** Its top-level properties that hold a `{{resolve:ssm}}` of the latest version. */
  properties: Expression[];
}

const STACKS_AT_ONCE = 8;

/** A parameter can be named by its ARN, which does not show whether the name starts with a slash. */
const bareName = (nameOrArn: string): string => nameOrArn.replace(/^(arn:.*?:parameter)?\/?/, '');

const keysFor = ({ parameters }: Stack, name: string): string[] =>
  parameters
    .filter(({ value, resolvedValue }) => resolvedValue !== undefined && bareName(value) === name)
    .map(({ key }) => key);

function propertiesFor({ template, resolver }: DeployedStack, name: string): Expression[] {
  return Object.entries(template.Resources).flatMap(([logicalId, { Properties }]) => {
    const references = resolver.dynamicReferencesOf(logicalId);
    if (!references.some((one) => one.service === 'ssm' && !one.version && bareName(one.name) === name)) return [];
    const others = references.map((one) => one.name).filter((one) => bareName(one) !== name);
    // A reference that is put together by functions may be any of the resource's.
    const mayRead = (text: string) =>
      text.split(SSM_REFERENCE).length - 1 >
      dynamicReferencesIn(text).filter((one) => one.service === 'ssm' && others.includes(one.name)).length;
    return Object.entries(Properties ?? {})
      .filter(([, value]) => mayRead(JSON.stringify(value)))
      .map(([key, value]): Expression => ({ section: 'Resources', name: logicalId, path: ['Properties', key], value }));
  });
}

/** Searches every stack of the region. One whose template is denied is passed over, unless its parameters give it away. */
export function searchParameterReaders(
  stackId: string,
  stacks: StackReader,
): (name: string) => Promise<ParameterReader[]> {
  const known = knownTo(stacks);
  const load = memoized((stack: Stack) => known.load(stack));
  const readsParameters = memoized((stack: Stack) =>
    known.reachOf(stack).then(
      (reach) => reach.readsParameters,
      (error: unknown) => {
        if (hasCode(error, 'AccessDenied')) return false;
        throw error;
      },
    ),
  );
  return async (parameterName) => {
    const name = bareName(parameterName);
    const isGivenIt = (stack: Stack) => stack.status !== 'REVIEW_IN_PROGRESS' && keysFor(stack, name).length > 0;
    const toSearch = new Set(await known.toSearch(stackId));
    const found = await pMap(
      (await known.list()).filter((stack) => toSearch.has(stack) || isGivenIt(stack)),
      async (stack) => {
        const keys = keysFor(stack, name);
        if (keys.length === 0 && !(await readsParameters(stack))) return [];
        const deployed = await load(stack);
        return [{ deployed, keys, properties: propertiesFor(deployed, name) }];
      },
      { concurrency: STACKS_AT_ONCE },
    );
    return found.flat();
  };
}
