import { useContext, useState } from 'preact/hooks';
import type { Dependant } from '../../../core/model/finding.ts';
import { staleWords } from '../../../core/model/phrases.ts';
import type { Verdict } from '../../../core/model/verdict.ts';
import type { PageFinding } from '../data.ts';
import { DependantsPicture } from './dependants-picture.tsx';
import { dependantKind, fromNow, moment, nameOf, placeOf, shortType } from './format.ts';
import { type Landing, List, Printing, Table } from './paged.tsx';
import { Facts, Name, Steps, Value } from './parts.tsx';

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

interface CardProps {
  finding: PageFinding;
  startsOpen: boolean;
  summaryRef: Landing['ref'];
}

export function FindingCard({ finding, startsOpen, summaryRef }: CardProps) {
  const [wasOpened, setOpened] = useState(startsOpen);
  const isPrinting = useContext(Printing);
  const isOpen = wasOpened || isPrinting;
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => isPrinting || setOpened(currentTarget.open)}>
      <summary ref={summaryRef}>
        <span class={`verdict ${TONES[finding.verdict]}`}>{finding.verdict}</span>
        {finding.stale && <span class="verdict doubt">stale</span>}
        <strong>
          <Name text={nameOf(finding)} />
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
    Cure: finding.steps.length > 0 && <Steps steps={finding.steps} />,
  };
  const value = (text?: string) => (text === undefined ? <small>not shown</small> : <Value text={text} />);
  return (
    <div class="detail">
      <Facts facts={facts} />
      {differences && (
        <div class="differences">
          <Table
            items={differences}
            step={10}
            columns={{
              Path: ({ path }) => <Value text={path} />,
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
    <div class="dependants">
      <h3>What depends on it</h3>
      {dependantsUnknown && <p class="warning">The last scan could not read what depends on it.</p>}
      {dependants.length > 0 && <DependantsPicture finding={finding} />}
      <List items={dependants} step={20} line={dependantLine} />
    </div>
  );
}

const dependantLine = (dependant: Dependant) => (
  <>
    <Name text={dependant.name} />{' '}
    <small>
      <Name text={[dependantKind(dependant), dependant.exportName].filter(Boolean).join(' · ')} />
    </small>
  </>
);
