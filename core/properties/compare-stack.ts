import { summariseSchema, type TypeSchema } from '../catalog/schema.ts';
import { safeTextOf } from '../model/errors.ts';
import type { Difference } from '../model/finding.ts';
import { groupBy } from '../model/group-by.ts';
import type { ProbeTarget } from '../model/ports/prober.ts';
import { shownPath } from '../model/shown-values.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { hasSecretId } from '../stacks/recorded.ts';
import { POLICY_STATEMENTS } from './attachments.ts';
import { isEmpty } from './compare/absence.ts';
import type { Comparison, ValueDifference } from './compare/comparison.ts';
import { isTagsProperty } from './compare/tags.ts';
import { type ComparedResource, resourceComparer } from './compare-resource.ts';
import { publishable, quickFingerprint } from './fingerprint.ts';
import { type Observed, observeByReading, observeNatively, type Unread } from './observe.ts';
import { returnedBy } from './returned-paths.ts';
import { looksRewritten } from './rewrites.ts';
import { slowFingerprints } from './sealed-fingerprints.ts';
import { lookBeside } from './second-looks.ts';
import type { Sources } from './sources.ts';

export interface Compared extends ComparedResource {
  /** Undefined when none of the resource's properties was compared. */
  source?: Observed['source'];
  differences: Difference[];
  /** The fingerprint of each difference, by its quick one. Never store those. */
  fingerprints?: Map<string, string>;
  /** Fingerprints of the differences that a service could have made on creation. */
  possibleRewrites?: string[];
  unread: Unread[];
  /** Properties that this scan could not see, though another might. */
  hidden: string[];
}

type ComparisonSources = Partial<Omit<Sources, 'release' | 'prober'>> & {
  /** Paths of a resource that an earlier scan found to differ. A read that leaves one out must not close it. */
  missedBefore?: (logicalId: string) => string[];
};

/** Its differences still hold their values. */
type Draft = Omit<Compared, 'differences'> & { changed: ValueDifference[]; rewritten?: ValueDifference[] };

const showsTags = ({ live }: Observed) =>
  Object.entries(live).some(([name, value]) => isTagsProperty(name) && !isEmpty(value));

const topOf = ({ property }: ValueDifference): string => property[0] ?? '';

/** Compares these resources of a stack. A Cloud Control read outranks CloudFormation's word, which misses some drift. */
export async function compareStack(
  subjects: ComparedResource[],
  deployed: DeployedStack,
  sources: ComparisonSources,
  schemaOf: (type: string) => Promise<TypeSchema | undefined>,
): Promise<Compared[]> {
  const { stack, resolver } = deployed;
  const { read, native, watchesAccess } = sources;
  const compareResource = resourceComparer(deployed, sources.others);

  async function observe(subject: ComparedResource): Promise<(Observed | Unread)[]> {
    const { logicalId, type, physicalId } = subject;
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
  const attempts = await Promise.all(
    subjects.map(async (subject) => {
      const all = await observe(subject);
      return { subject, seen: all.find((one) => 'source' in one), failures: all.filter((one) => 'cause' in one) };
    }),
  );
  const byType = groupBy(attempts, ({ subject }) => subject.type);
  const seenOf = (type: string) => byType.get(type)?.flatMap(({ seen }) => seen ?? []) ?? [];
  const typesWithTags = new Set([...byType.keys()].filter((type) => seenOf(type).some(showsTags)));
  const returnedByType = new Map<string, string[]>();
  for (const type of byType.keys()) {
    const paths = [...new Set(seenOf(type).flatMap(returnedBy))];
    returnedByType.set(type, (await sources.returned?.(type, paths)) ?? paths);
  }

  async function compareOne({ subject, seen, failures }: (typeof attempts)[number]): Promise<Draft> {
    const { logicalId, type } = subject;
    const nothing = (...unread: Unread[]): Draft => ({
      ...subject,
      changed: [],
      unread,
      hidden: [POLICY_STATEMENTS],
    });
    const failed = failures.filter(({ cause }) => cause === 'read-failed' || cause === 'read-aborted');
    if (!seen && (failed.length > 0 || !watchesAccess)) return nothing(...failures);
    const schema = seen ? await schemaOf(type).catch(safeTextOf) : summariseSchema({});
    if (typeof schema === 'string') return nothing({ cause: 'read-failed', detail: schema });
    if (!schema) return nothing({ cause: 'properties-unsupported' });

    const { declared = {}, live = {}, source } = seen ?? {};
    const beside = await lookBeside(subject, { declared, live }, sources);
    // CloudFormation's detection has itself called these properties changed.
    const disputed = source === 'native' ? returnedBy({ declared, live: declared }) : [];
    const { differences, notCompared, doubted } = await compareResource(subject, {
      declared,
      live,
      schema,
      returned: [...(returnedByType.get(type) ?? []), ...disputed, ...(sources.missedBefore?.(logicalId) ?? [])],
      watchesLists: watchesAccess && source === 'read',
      policies: beside.policies,
    });
    // A handler that may not list tags returns none, and no error. Tags on another resource of the type rule that out.
    const lostTags = typesWithTags.has(type) ? [] : [...new Set(differences.map(topOf).filter(isTagsProperty))];
    const unseen = [...lostTags, ...beside.hidden];
    const tooLong = notCompared.flatMap(({ cause, path }) => (cause === 'list-too-long' ? path.split('.', 1) : []));
    const changed = differences.filter((found) => !unseen.includes(topOf(found)));
    return {
      ...subject,
      source,
      changed,
      rewritten: changed.filter((found) => looksRewritten(found, type, schema)),
      unread: [
        ...(seen ? failed : failures),
        ...byCause(notCompared),
        ...lostTags.map((detail) => ({ cause: 'tags-unreadable' as const, detail })),
        ...beside.unread,
        ...(doubted
          ? [{ cause: 'read-failed' as const, detail: `${doubted.properties.join(', ')}: ${doubted.problem}` }]
          : []),
      ],
      hidden: [...unseen, ...tooLong, ...(doubted?.properties ?? [])],
    };
  }

  const drafts = await Promise.all(attempts.map(compareOne));
  const all = drafts.flatMap(({ logicalId, changed }) => changed.map((found) => ({ found, logicalId })));
  const published = await publishable(all, deployed, (hidden) => slowFingerprints(stack.id, hidden, sources.memory));
  const shown = (found: ValueDifference) => published.get(found) as Difference;
  return drafts.map(({ changed, rewritten, ...compared }) => ({
    ...compared,
    differences: changed.map((found) => ({ ...shown(found), source: compared.source ?? 'read' })),
    fingerprints: new Map(
      changed.map((found) => [quickFingerprint(found, deployed, compared.logicalId), shown(found).fingerprint]),
    ),
    possibleRewrites: rewritten?.map((found) => shown(found).fingerprint),
  }));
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
