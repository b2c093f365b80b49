import { factsOf } from '../catalog/facts.ts';
import { groupBy } from '../model/group-by.ts';
import type { Operation } from '../model/operation.ts';
import { consequencesOf } from '../model/operation.ts';
import type { ChangeDetail, ChangeRow } from '../model/ports/stack-writer.ts';
import { isCustomResource, NESTED_STACK_TYPE } from '../model/stack.ts';
import type { AffectedReader } from '../model/ticket.ts';
import { movesWithUpdates } from '../plans/tickets/new-id.ts';
import type { Pin } from '../plans/tickets/pins.ts';
import { PATH_SEPARATOR } from '../stacks/tree.ts';
import { propertyAt } from '../template/expressions.ts';
import { splitAttribute } from '../template/substitution.ts';

export type ExpectedChange = 'flip' | 'add' | 'remove' | 'remove-retained';

/** The readers that an update may list, beside the resources that it is about. */
export interface TouchedReaders {
  /** The `Parent~Child` path of the stack whose rows are reviewed. */
  stackPath: string;
  readers: readonly AffectedReader[];
}

const NO_READERS: TouchedReaders = { stackPath: '', readers: [] };
const FLIP_ATTRIBUTES = ['DeletionPolicy', 'Metadata'];
const KNOCK_ON_SOURCES = ['ResourceReference', 'ResourceAttribute'];

/** What the ticket said that a new id would reach. A change set can show a pin as if the id had changed already. */
export function readersTouched({ items, stackPath }: Operation, pins: readonly Pin[]): AffectedReader[] {
  const ofPins = pins
    .filter(({ section }) => section === 'Resources')
    .map((pin): AffectedReader => {
      return { stackPath, logicalId: pin.name, resourceType: '', effect: 'updated', properties: [propertyAt(pin)] };
    });
  const pinned = new Set(pins.flatMap(({ reads }) => reads));
  const ofItems = items.map(
    (item) => consequencesOf(item) ?? (pinned.has(item.logicalId) ? item.facts.ofNewId : undefined),
  );
  return [...ofPins, ...ofItems.flatMap((consequences) => consequences?.readers ?? [])];
}

/** CloudFormation lists what reads a modified resource, in case the value it reads turns out to differ. */
const isKnockOn = ({ evaluation, source }: ChangeDetail): boolean =>
  evaluation === 'Dynamic' && KNOCK_ON_SOURCES.includes(source ?? '');

/** How a change set departs from the plan, by logical id and kind of change. Empty when it does exactly the plan. */
export function departures(
  rows: readonly ChangeRow[],
  expected: ReadonlyMap<string, ExpectedChange>,
  { stackPath, readers }: TouchedReaders = NO_READERS,
): string[] {
  const byId = new Map(rows.map((row) => [row.logicalId, row]));
  const planned = groupBy(
    readers.filter((reader) => reader.stackPath === stackPath),
    ({ logicalId }) => logicalId,
  );

  /** A knock-on that cannot come true: it reads a fixed attribute of something that is updated in place. */
  function isIdle(detail: ChangeDetail): boolean {
    const [logicalId, attribute] = splitAttribute(detail.cause ?? '');
    const cause = byId.get(logicalId);
    const isInPlace = cause?.action === 'Modify' && cause.replacement === 'False';
    // What a nested stack's Outputs carry, the plan has traced.
    return isKnockOn(detail) && isInPlace && attribute !== undefined && !movesWithUpdates(attribute);
  }

  function ofModification(row: ChangeRow, isFlipped: boolean): string | undefined {
    const own = planned.get(row.logicalId) ?? [];
    const properties = new Set(own.flatMap((reader) => reader.properties));
    const isPlanned = (attribute = '', name = attribute) =>
      (isFlipped && FLIP_ATTRIBUTES.includes(attribute)) ||
      properties.has(attribute === 'Properties' ? name : attribute);
    const isNested = row.type === NESTED_STACK_TYPE && !isFlipped;
    if (isNested) {
      const child = { stackPath: stackPath + PATH_SEPARATOR + row.logicalId, readers };
      if (!row.nested || departures(row.nested, new Map(), child).length > 0) return 'could change its nested stack';
    }
    const risky = row.details.filter(({ recreation }) => recreation !== 'Never');
    const isCertain = row.replacement === 'True';
    const mayBeReplaced = isCertain || (row.replacement !== undefined && row.replacement !== 'False');
    const isHarmless = !isCertain && risky.length > 0 && risky.every(isIdle);
    const isConsented =
      own.some(({ effect }) => effect !== 'updated') || (!isCertain && (!isFlipped || own.length > 0));
    if (mayBeReplaced && !isHarmless && (factsOf(row.type).holdsData || !isConsented)) {
      if (isCustomResource(row.type)) return 'would invoke its provider';
      return isCertain ? 'would be replaced' : 'could be replaced';
    }
    if (isCustomResource(row.type) && own.length === 0 && !isHarmless) return 'would invoke its provider';

    const isExplained = (detail: ChangeDetail) =>
      isPlanned(detail.attribute, detail.name) || isKnockOn(detail) || (isNested && detail.source === 'Automatic');
    const isDetailed = (scope: string) => isPlanned(scope) || row.details.some(({ attribute }) => attribute === scope);
    const isAccountedFor = isFlipped || isNested || row.details.length > 0;
    return isAccountedFor && row.details.every(isExplained) && row.scope.every(isDetailed)
      ? undefined
      : 'would be modified';
  }

  function departureOf(row: ChangeRow): string | undefined {
    const change = expected.get(row.logicalId);
    const action = { add: 'Add', remove: 'Remove', 'remove-retained': 'Remove', flip: 'Modify' }[change ?? 'flip'];
    if (row.action !== action) return `has the unplanned action ${row.action}`;
    if (action === 'Modify') return ofModification(row, change === 'flip');
    // Where CloudFormation does not say, the policy in the deployed template decides, and that has been read.
    const isDeleted = change === 'remove-retained' && (row.policyAction ?? 'Retain') !== 'Retain';
    return isDeleted ? 'would be deleted, not retained' : undefined;
  }

  return [
    ...rows.flatMap((row) => {
      const departure = departureOf(row);
      return departure ? [`${row.logicalId} ${departure}`] : [];
    }),
    ...[...expected.keys()].filter((id) => !byId.has(id)).map((id) => `${id} would not be changed as planned`),
  ];
}
