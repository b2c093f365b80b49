import { useState } from 'preact/hooks';
import { staleWords } from '../../../core/model/phrases.ts';
import type { Verdict } from '../../../core/model/verdict.ts';
import type { PageFinding } from '../data.ts';
import { DependantsPicture } from './dependants-picture.tsx';
import { fromNow, moment, placeOf, shortType } from './format.ts';
import { Name, Table } from './parts.tsx';

const TONES: Record<Verdict, string> = {
  confirmed: 'bad',
  'dependency-missing': 'bad',
  'stack-missing': 'bad',
  unfinished: 'bad',
  stuck: 'bad',
  replaced: 'doubt',
  modified: 'doubt',
  unconfirmed: '',
  recovered: '',
};

export function FindingCard({ finding, startsOpen }: { finding: PageFinding; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span class={`verdict ${TONES[finding.verdict]}`}>{finding.verdict}</span>
        {finding.stale && <span class="verdict doubt">stale</span>}
        <strong>
          <Name
            text={finding.verdict === 'stuck' ? finding.stackPath : `${finding.stackPath} › ${finding.logicalId}`}
          />
        </strong>
        <small>
          <Name text={shortType(finding.resourceType)} /> · {placeOf(finding)} · first seen{' '}
          {fromNow(finding.firstSeenAt)}
        </small>
      </summary>
      {isOpen && <Detail finding={finding} />}
    </details>
  );
}

function Detail({ finding }: { finding: PageFinding }) {
  const { deletedBy, deletedAt, recoverableUntil, snoozedUntil, differences, missing } = finding;
  const facts = {
    Stale: finding.stale && staleWords(finding.stale),
    Name: finding.physicalId,
    Missing: missing && `${missing.kind} ${missing.id}`,
    Evidence: finding.evidence,
    Deleted: [deletedBy && `by ${deletedBy}`, deletedAt && `at ${moment(deletedAt)}`].filter(Boolean).join(' '),
    'Recoverable until': recoverableUntil && moment(recoverableUntil),
    'Snoozed until': snoozedUntil && moment(snoozedUntil),
    Construct: finding.constructPath,
    Cure: finding.cure,
  };
  const value = (text?: string) => (text === undefined ? <small>not shown</small> : <Name text={text} />);
  return (
    <div class="detail">
      <dl>
        {Object.entries(facts).map(
          ([label, text]) =>
            text && (
              <>
                <dt>{label}</dt>
                <dd>
                  <Name text={text} />
                </dd>
              </>
            ),
        )}
      </dl>
      {differences && (
        <div>
          <Table
            items={differences}
            step={10}
            columns={{
              Path: ({ path }) => <Name text={path} />,
              Declared: ({ kind, declared }) => (kind === 'added' ? <small>nothing</small> : value(declared)),
              Live: ({ kind, live }) => (kind === 'missing' ? <small>nothing</small> : value(live)),
            }}
          />
        </div>
      )}
      {finding.verdict === 'confirmed' && <Dependants finding={finding} />}
    </div>
  );
}

function Dependants({ finding }: { finding: PageFinding }) {
  const { dependants, dependantsUnknown } = finding;
  if (dependants.length === 0 && !dependantsUnknown) return <p>Nothing in the stack or its exports depends on it.</p>;
  return (
    <div>
      {dependantsUnknown && <p class="warning">The last scan could not read what depends on it.</p>}
      {dependants.length > 0 && <DependantsPicture finding={finding} />}
    </div>
  );
}
