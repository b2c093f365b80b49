import { isEmpty } from '../compare/absence.ts';
import { compareProperties } from '../compare/compare.ts';
import type { Comparison, Surroundings } from '../compare/comparison.ts';
import type { TypeSchema } from '../compare/schema.ts';
import { isTagsProperty } from '../compare/tags.ts';
import { hasSecretId } from '../detect/read-stack.ts';
import { safeTextOf } from '../errors.ts';
import type { Difference } from '../model/finding.ts';
import { placeOfStack } from '../model/place.ts';
import { shownPath } from '../model/shown-values.ts';
import type { ProbeTarget } from '../ports/prober.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { publishable, quickFingerprint } from './fingerprint.ts';
import { type Observed, observeByReading, observeNatively, type Unread } from './observe.ts';
import { siblingEffects } from './siblings.ts';
import type { Sources } from './sources.ts';

export type Subject = { logicalId: string; type: string; physicalId: string };

export interface Compared extends Subject {
  /** Undefined when nothing of the resource was compared. */
  source?: Observed['source'];
  differences: Difference[];
  /** The quick fingerprint of each difference, in the same order. Never store them. */
  quickFingerprints?: string[];
  unread: Unread[];
  /** Properties that this scan could not see, though another might. */
  hidden: string[];
}

const showsTags = ({ live }: Observed) =>
  Object.entries(live).some(([name, value]) => isTagsProperty(name) && !isEmpty(value));

export function surroundingsIn(deployed: DeployedStack): (subject: Subject, schema: TypeSchema) => Surroundings {
  const { id, tags: stackTags } = deployed.stack;
  const effectsOn = siblingEffects(deployed);
  return ({ logicalId, type, physicalId }, schema) => ({
    type,
    physicalId,
    schema,
    stackTags,
    ...placeOfStack(id),
    ...effectsOn(logicalId, physicalId),
  });
}

/** Compares these resources of a stack. A Cloud Control read outranks CloudFormation's word, which misses some drift. */
export async function compareStack(
  subjects: Subject[],
  deployed: DeployedStack,
  { read, native }: Pick<Sources, 'read' | 'native'>,
  schemaOf: (type: string) => Promise<TypeSchema | undefined>,
): Promise<Compared[]> {
  const { stack, resolver } = deployed;
  const surroundingsOf = surroundingsIn(deployed);

  async function observe({ logicalId, type, physicalId }: Subject): Promise<(Observed | Unread)[]> {
    const target: ProbeTarget = {
      type,
      physicalId,
      owner: { stackId: stack.id, logicalId },
      properties: resolver.propertiesOf(logicalId),
    };
    if (hasSecretId({ type })) return [{ cause: 'secret-read' }];
    const first = read && (await observeByReading(target, read));
    if (first && ('source' in first || !native)) return [first];
    return [first, native && observeNatively(target, await native(stack.id))].flatMap((one) => one ?? []);
  }
  const attempts = await Promise.all(subjects.map(observe));
  const observed = attempts.map((all) => all.find((one) => 'source' in one));
  const typesWithTags = new Set(
    subjects.filter((_, index) => observed[index] && showsTags(observed[index])).map(({ type }) => type),
  );

  async function compareOne(subject: Subject, index: number): Promise<Compared> {
    const { logicalId, type } = subject;
    const failures = (attempts[index] ?? []).filter((one) => 'cause' in one);
    const nothing = (...unread: Unread[]): Compared => ({ ...subject, differences: [], unread, hidden: [] });
    const seen = observed[index];
    if (!seen) return nothing(...failures);
    const schema = await schemaOf(type).catch(safeTextOf);
    if (typeof schema === 'string') return nothing({ cause: 'read-failed', detail: schema });
    if (!schema) return nothing({ cause: 'properties-unsupported' });

    const { differences, notCompared } = compareProperties(seen.declared, seen.live, surroundingsOf(subject, schema));
    // A handler that may not list tags returns none, and no error. Tags on another resource of the type rule that out.
    const lostTags = typesWithTags.has(type)
      ? []
      : differences.filter(({ property }) => isTagsProperty(property[0] ?? ''));
    const hidden = [...new Set(lostTags.map(({ property }) => property[0] ?? ''))];
    const tooLong = notCompared.flatMap(({ cause, path }) => (cause === 'list-too-long' ? path.split('.', 1) : []));
    const real = differences.filter((one) => !lostTags.includes(one));
    return {
      ...subject,
      source: seen.source,
      differences: await Promise.all(
        real.map(async (one) => ({ ...(await publishable(one, deployed, logicalId)), source: seen.source })),
      ),
      quickFingerprints: real.map((one) => quickFingerprint(one, deployed, logicalId)),
      unread: [
        ...failures.filter(({ cause }) => cause === 'read-failed' || cause === 'read-aborted'),
        ...byCause(notCompared),
        ...hidden.map((detail) => ({ cause: 'tags-unreadable' as const, detail })),
      ],
      hidden: [...hidden, ...tooLong],
    };
  }
  return Promise.all(subjects.map(compareOne));
}

const MOST_PATHS_NAMED = 5;

function byCause(notCompared: Comparison['notCompared']): Unread[] {
  return [...new Set(notCompared.map(({ cause }) => cause))].map((cause) => {
    const paths = [...new Set(notCompared.filter((one) => one.cause === cause).map(({ path }) => shownPath(path)))];
    const more = paths.length > MOST_PATHS_NAMED ? ` and ${paths.length - MOST_PATHS_NAMED} more` : '';
    return {
      cause: cause === 'unresolved' ? 'unresolved-value' : cause,
      detail: paths.slice(0, MOST_PATHS_NAMED).join(', ') + more,
    };
  });
}
