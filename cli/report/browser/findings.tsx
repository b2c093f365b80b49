import { useMemo } from 'preact/hooks';
import { printable } from '../../../core/model/printable.ts';
import type { PageFinding } from '../data.ts';
import { chosenIn, FILTER_LABELS, type Filter, goToFindings, setFilter, useFilter } from './filter.tsx';
import { FindingCard } from './finding-card.tsx';
import { number } from './format.ts';
import { Paged } from './paged.tsx';
import { Empty, Name } from './parts.tsx';

const FIELDS = {
  verdict: 'verdict',
  account: 'account',
  region: 'region',
  stack: 'stackPath',
  type: 'resourceType',
  resource: 'logicalId',
} as const;
const MENUS = ['verdict', 'account', 'region', 'stack', 'type'] as const;

const searchedIn = ({ stackPath, logicalId, physicalId, constructPath, deletedBy, missing }: PageFinding) => [
  stackPath,
  logicalId,
  physicalId,
  constructPath,
  deletedBy,
  missing?.id,
];

function matching(findings: PageFinding[], filter: Filter): PageFinding[] {
  // A pattern spares making a lower-case copy of every name.
  const wanted = filter.search && new RegExp(filter.search.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
  const exact = chosenIn(filter).flatMap(([name, value]) => (name === 'search' ? [] : { field: FIELDS[name], value }));
  return findings.filter(
    (finding) =>
      exact.every(({ field, value }) => finding[field] === value) &&
      (!wanted || searchedIn(finding).some((text) => text && wanted.test(text))),
  );
}

function Menu({ name, findings, filter }: { name: (typeof MENUS)[number]; findings: PageFinding[]; filter: Filter }) {
  const chosen = filter[name] ?? '';
  const values = useMemo(() => [...new Set(findings.map((finding) => finding[FIELDS[name]]))].sort(), [findings]);
  const optionOf = (value: string) => <option value={value}>{printable(value)}</option>;
  const options = useMemo(() => values.map(optionOf), [values]);
  return (
    <select
      aria-label={FILTER_LABELS[name]}
      autocomplete="off"
      value={chosen}
      onChange={({ currentTarget }) => setFilter({ ...filter, resource: '', [name]: currentTarget.value })}
    >
      <option value="">Any {name}</option>
      {chosen !== '' && !values.includes(chosen) && optionOf(chosen)}
      {options}
    </select>
  );
}

function clearFilter(): void {
  setFilter({});
  goToFindings();
}

export function Findings({ findings }: { findings: PageFinding[] }) {
  const filter = useFilter();
  const shown = useMemo(() => matching(findings, filter), [findings, filter]);
  const chosen = chosenIn(filter);

  return (
    <section id="findings" tabIndex={-1}>
      <h2>Findings</h2>
      {findings.length === 0 ? (
        <Empty>No findings are stored. The coverage below says what was checked, and when.</Empty>
      ) : (
        <>
          <search>
            <input
              type="search"
              aria-label={FILTER_LABELS.search}
              placeholder="Stack, resource or who deleted it"
              autocomplete="off"
              value={filter.search ?? ''}
              onInput={({ currentTarget }) =>
                setFilter({ ...filter, resource: '', search: currentTarget.value }, 'replaceState')
              }
            />
            {MENUS.map((name) => (
              <Menu name={name} findings={findings} filter={filter} />
            ))}
          </search>
          <p class="matches">
            <output>
              {number(shown.length)} of {number(findings.length)}
            </output>
            {chosen.length > 0 && (
              <>
                <small>
                  <Name text={chosen.map(([name, value]) => `${FILTER_LABELS[name]}: ${value}`).join(' · ')} />
                </small>
                <button type="button" onClick={clearFilter}>
                  Clear filters
                </button>
              </>
            )}
          </p>
          {shown.length === 0 && <Empty>No finding matches these filters.</Empty>}
          <Paged
            key={JSON.stringify(chosen)}
            items={shown}
            step={20}
            item={(finding, { ref }, index) => (
              <FindingCard finding={finding} startsOpen={index === 0 || !!filter.resource} summaryRef={ref} />
            )}
          />
        </>
      )}
    </section>
  );
}
