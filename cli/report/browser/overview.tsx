import { someOf, staleWords } from '../../../core/model/phrases.ts';
import { isDrift } from '../../../core/model/verdict.ts';
import type { PageData, PageFinding, PageOperation } from '../data.ts';
import { FindingLink } from './filter.tsx';
import { fromNow, number, placeOf } from './format.ts';
import { List, Paged } from './paged.tsx';
import { Empty, Facts, Name, Steps } from './parts.tsx';

const plural = (count: number, noun: string) => (count === 1 ? noun : `${noun}s`);
const isStuck = ({ verdict }: PageFinding) => verdict === 'stuck';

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
        <div class="warning">
          These stored records could not be read, and are left out:
          <List items={damaged} step={5} line={(id) => <Name text={id} />} />
        </div>
      )}
    </>
  );
}

export function Glance({ data: { findings, coverage, operations } }: { data: PageData }) {
  const sum = (count: 'stacks' | 'checked' | 'resources') =>
    coverage.reduce((total, place) => total + (place.counts?.[count] ?? 0), 0);
  const deleted = findings.filter(({ verdict }) => verdict === 'confirmed').length;
  const stuck = findings.filter(isStuck).length;
  const drifted = findings.filter(({ verdict }) => isDrift(verdict));
  const stacks = new Set(drifted.map((finding) => `${placeOf(finding)}/${finding.stackPath}`)).size;
  const gaps = coverage.filter(({ gap }) => gap).length;
  const tiles: [value: number, label: string, tone: string][] = [
    [deleted, 'deleted, and still tracked', 'bad'],
    [stuck, `${plural(stuck, 'stack')} stuck`, 'bad'],
    [drifted.length - deleted - stuck, 'other drift', 'doubt'],
    [stacks, `${plural(stacks, 'stack')} affected, of ${number(Math.max(stacks, sum('stacks')))}`, 'bad'],
    [operations.length, `${plural(operations.length, 'repair')} open`, ''],
    [sum('checked'), `${plural(sum('checked'), 'resource')} checked, of ${number(sum('resources'))}`, ''],
    [gaps, `${plural(gaps, 'place')} with a gap, of ${number(coverage.length)}`, 'doubt'],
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

export function StuckStacks({ findings }: { findings: PageFinding[] }) {
  const stuck = findings.filter(isStuck);
  return (
    <section id="stuck">
      <h2>Stuck stacks</h2>
      {stuck.length === 0 && (
        <Empty>None is stored. A stack that only a deletion holds up is shown as that deletion.</Empty>
      )}
      <Paged
        items={stuck}
        step={5}
        item={(finding, landing) => (
          <article {...landing}>
            <h3>
              <FindingLink to={finding}>
                <Name text={finding.stackPath} />
              </FindingLink>{' '}
              <small>
                {placeOf(finding)} · first seen {fromNow(finding.firstSeenAt)}
              </small>
            </h3>
            <Facts
              facts={{
                Stale: finding.stale && staleWords(finding.stale),
                Reason: finding.evidence,
                Next: finding.steps.length > 0 && <Steps steps={finding.steps} />,
              }}
            />
          </article>
        )}
      />
    </section>
  );
}

export function OpenOperations({ operations }: { operations: PageOperation[] }) {
  return (
    <section id="operations">
      <h2>Open repairs</h2>
      {operations.length === 0 && <Empty>No repair is open.</Empty>}
      <Paged
        items={operations}
        step={5}
        item={(operation, landing) => (
          <article {...landing}>
            <h3>
              <Name text={operation.stackPath} />{' '}
              <small>
                {placeOf(operation)} · {operation.id} · last changed {fromNow(operation.updatedAt)}
              </small>
            </h3>
            <Facts
              facts={{
                State: operation.state,
                Reason: operation.reason,
                Plan: operation.plan.join(', '),
                'Approved by': operation.approvers.join(', '),
                ...operation.remarks,
                Next: <Steps steps={operation.steps} />,
              }}
            />
          </article>
        )}
      />
    </section>
  );
}
