import { someOf } from '../../../core/model/phrases.ts';
import { isDrift } from '../../../core/model/verdict.ts';
import type { PageData, PageFinding, PageOperation } from '../data.ts';
import { fromNow, moment, number, placeOf, shortType } from './format.ts';
import { Name, Table } from './parts.tsx';

export function Warnings({ data: { coverage, damaged } }: { data: PageData }) {
  const gaps = coverage.filter(({ gap }) => gap);
  return (
    <>
      {gaps.length > 0 && (
        <p class="warning">
          The counts below may be too low. These places were not checked in full:{' '}
          <Name text={someOf(gaps.map(placeOf))} />
        </p>
      )}
      {coverage.length === 0 && (
        <p class="warning">
          No scan of a whole region is stored, so a stack without findings may not have been checked. Run{' '}
          <code>unwedge detect</code>.
        </p>
      )}
      {damaged.length > 0 && (
        <p class="warning">
          {number(damaged.length)} stored records could not be read and are left out:{' '}
          <Name text={damaged.slice(0, 5).join(', ')} />
        </p>
      )}
    </>
  );
}

export function Glance({ data: { findings, coverage, operations } }: { data: PageData }) {
  const sum = (count: 'stacks' | 'checked' | 'resources') =>
    coverage.reduce((total, place) => total + (place.counts?.[count] ?? 0), 0);
  const deleted = findings.filter(({ verdict }) => verdict === 'confirmed').length;
  const drifted = findings.filter(({ verdict }) => isDrift(verdict));
  const stacks = new Set(drifted.map((finding) => `${placeOf(finding)}/${finding.stackPath}`)).size;
  const gaps = coverage.filter(({ gap }) => gap).length;
  const tiles: [value: number, label: string, tone: string][] = [
    [deleted, 'deleted, and still tracked', 'bad'],
    [drifted.length - deleted, 'other drift', 'doubt'],
    [stacks, `stacks affected, of ${number(Math.max(stacks, sum('stacks')))}`, 'bad'],
    [operations.length, 'repairs open', ''],
    [sum('checked'), `resources checked, of ${number(sum('resources'))}`, ''],
    [gaps, `places with a gap, of ${number(coverage.length)}`, 'doubt'],
  ];
  return (
    <ul class="glance" aria-label="The fleet at a glance">
      {tiles.map(([value, label, tone]) => (
        <li class={value > 0 ? tone : ''}>
          <strong>{number(value)}</strong> {label}
        </li>
      ))}
    </ul>
  );
}

export function Deadlines({ findings }: { findings: PageFinding[] }) {
  const recoverable = findings.filter(({ reversal }) => reversal);
  if (recoverable.length === 0) return null;
  return (
    <section id="deadlines">
      <h2>Still recoverable, nearest deadline first</h2>
      <Table
        items={recoverable}
        step={5}
        columns={{
          'Gone for good': ({ recoverableUntil: until }) =>
            until ? (
              <>
                <strong class="bad">{fromNow(until)}</strong> <small>{moment(until)}</small>
              </>
            ) : (
              'at a time that AWS does not give'
            ),
          Resource: (finding) => (
            <>
              <Name text={`${finding.stackPath} › ${finding.logicalId}`} />{' '}
              <small>{shortType(finding.resourceType)}</small>
            </>
          ),
          Place: placeOf,
          'Undone by': ({ reversal }) => <code>{reversal}</code>,
        }}
      />
    </section>
  );
}

export function OpenOperations({ operations }: { operations: PageOperation[] }) {
  if (operations.length === 0) return null;
  return (
    <section id="operations">
      <h2>Open repairs</h2>
      <Table
        items={operations}
        step={10}
        columns={{
          Operation: ({ id }) => <code>{id}</code>,
          Stack: ({ stackPath }) => <Name text={stackPath} />,
          Place: placeOf,
          Phase: ({ phase, updatedAt }) => (
            <>
              {phase} <small>{fromNow(updatedAt)}</small>
            </>
          ),
          'Approved by': ({ approvers }) => <Name text={approvers.join(', ')} />,
        }}
      />
    </section>
  );
}
