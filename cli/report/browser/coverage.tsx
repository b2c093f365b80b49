import { groupBy } from '../../../core/model/group-by.ts';
import { counted } from '../../../core/model/phrases.ts';
import type { GapKind, PageGap, PagePlace } from '../data.ts';
import { fromNow, moment, nameOf, number, placeOf, shortType } from './format.ts';
import { List, Table } from './paged.tsx';
import { Empty, Name, Sentence, Steps } from './parts.tsx';

const KINDS: Record<GapKind, string> = {
  resources: 'Resources that were not checked',
  parts: 'Whole stacks, dependencies and properties that were not checked',
  unsorted: 'Gaps that an earlier version counted without names',
};

type PlacedGap = PageGap & { place: PagePlace };

const urgency = ({ gap, scannedAt = '' }: PagePlace) => `${gap ? 0 : 1}${scannedAt}`;
const total = (gaps: PageGap[]) => number(gaps.reduce((sum, { count }) => sum + count, 0));

export function Coverage({ places }: { places: PagePlace[] }) {
  const ordered = places.toSorted((a, b) => urgency(a).localeCompare(urgency(b)));
  const gaps = ordered.flatMap((place) => place.unchecked.map((gap) => ({ ...gap, place })));
  return (
    <section id="coverage">
      <h2>Coverage, gaps and oldest first</h2>
      {places.length > 0 ? <Places places={ordered} /> : <Empty>No scan of a whole region is stored.</Empty>}
      {Object.entries(KINDS).map(([kind, heading]) => {
        const own = gaps.filter((gap) => gap.kind === kind);
        return (
          own.length > 0 && (
            <div id={`unchecked-${kind}`}>
              <h3>
                {heading}: {total(own)}
              </h3>
              {[...groupBy(own, ({ cause }) => cause).values()].map((group) => (
                <Cause gaps={group} />
              ))}
            </div>
          )
        );
      })}
    </section>
  );
}

const Places = ({ places }: { places: PagePlace[] }) => (
  <Table
    items={places}
    step={10}
    columns={{
      Place: (place) => <span class="word">{placeOf(place)}</span>,
      'Last whole scan': ({ scannedAt }) =>
        scannedAt ? <span title={moment(scannedAt)}>{fromNow(scannedAt)}</span> : <strong class="bad">never</strong>,
      Stacks: ({ counts }) => counts && number(counts.stacks),
      Checked: ({ counts }) => counts && `${number(counts.checked)} of ${number(counts.resources)}`,
      'Not checked': ({ counts }) => counts && number(counts.resources - counts.checked),
      Gap: ({ gap }) =>
        gap && (
          <>
            <strong class="doubt">{gap.meaning}</strong> <small>{gap.cause}</small>
            <Steps steps={[gap.detail?.split(' | ') ?? [], `Cure: ${gap.cure}`].flat()} />
          </>
        ),
    }}
  />
);

const namedIn = ({ named }: PageGap) => named.reduce((sum, { count = 1 }) => sum + count, 0);

function unnamedWords(gap: PlacedGap): string {
  const flag = gap.kind === 'resources' ? '' : ', adding `--properties` to list those too';
  return `The stored scan of ${placeOf(gap.place)} names ${number(namedIn(gap))} of its ${number(gap.count)}. For the whole list, run this${flag}:`;
}

function Cause({ gaps }: { gaps: [PlacedGap, ...PlacedGap[]] }) {
  const [{ cause, meaning, cure }] = gaps;
  const named = gaps.flatMap(({ place, named }) => named.map((one) => ({ ...one, place })));
  return (
    <article>
      <h4>
        <span class="count">{total(gaps)}</span> {meaning} <small>{cause}</small>
      </h4>
      <p>
        <Sentence text={`Cure: ${cure}`} />
      </p>
      <List
        items={named}
        step={5}
        line={({ stackPath, logicalId, resourceType, detail, count, place }) => (
          <>
            <Name text={nameOf({ stackPath, logicalId, resourceType })} />{' '}
            <small>
              <Name
                text={[shortType(resourceType), placeOf(place), detail, count && counted(count, 'resource')]
                  .filter(Boolean)
                  .join(' · ')}
              />
            </small>
          </>
        )}
      />
      <List
        items={gaps.filter((gap) => gap.count > namedIn(gap))}
        step={2}
        line={(gap) => <Steps steps={[unnamedWords(gap), ...gap.place.scanSteps]} />}
      />
    </article>
  );
}
