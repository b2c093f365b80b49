import type { Coverage } from '../../../core/hub/scans/coverage.ts';
import { fromNow, moment, number, placeOf } from './format.ts';
import { Name, Table } from './parts.tsx';

const urgency = ({ gap, scannedAt = '' }: Coverage) => `${gap ? 0 : 1}${scannedAt}`;

export function CoverageTable({ coverage }: { coverage: Coverage[] }) {
  if (coverage.length === 0) return null;
  return (
    <section id="coverage">
      <h2>Coverage, gaps and oldest first</h2>
      <Table
        items={coverage.toSorted((a, b) => urgency(a).localeCompare(urgency(b)))}
        step={10}
        columns={{
          Place: placeOf,
          'Last whole scan': ({ scannedAt }) =>
            scannedAt ? (
              <span title={moment(scannedAt)}>{fromNow(scannedAt)}</span>
            ) : (
              <strong class="bad">never</strong>
            ),
          Stacks: ({ counts }) => counts && number(counts.stacks),
          Checked: ({ counts }) =>
            counts && (
              <>
                <progress value={counts.checked} max={counts.resources} /> {number(counts.checked)} of{' '}
                {number(counts.resources)}
              </>
            ),
          'Not checked': ({ gap, counts }) => (
            <>
              {gap && (
                <div>
                  <strong class="doubt">{gap.cause}</strong>{' '}
                  <Name text={[gap.detail, gap.cure].filter(Boolean).join(' ')} />
                </div>
              )}
              <small>
                {Object.entries(counts?.notChecked ?? {})
                  .map(([cause, count]) => `${number(count)} ${cause}`)
                  .join(', ')}
              </small>
            </>
          ),
        }}
      />
    </section>
  );
}
