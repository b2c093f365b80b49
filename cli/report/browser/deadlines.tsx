import { useMemo } from 'preact/hooks';
import { groupBy } from '../../../core/model/group-by.ts';
import type { PageFinding } from '../data.ts';
import { FindingLink } from './filter.tsx';
import { fromNow, moment, nameOf, placeOf, shortType } from './format.ts';
import { List, Table } from './paged.tsx';
import { Empty, Name } from './parts.tsx';

/** One key or secret that is pending deletion. It has no `owner` if no stack that holds it has reported it. */
interface Loss {
  first: PageFinding;
  owner?: PageFinding;
  readers: PageFinding[];
}

const idOf = ({ missing, physicalId }: PageFinding) => missing?.id ?? physicalId;
const withoutArn = (id: string) => id.replace(/^arn:.*?:(secret:|key\/)/, '');

/** A reader can name a secret by its name, by its ARN, or by its ARN without the six random characters at the end. */
function byThing(findings: PageFinding[]): [PageFinding, ...PageFinding[]][] {
  const inArns = findings.map(idOf).flatMap((id) => (id.startsWith('arn:') ? withoutArn(id) : []));
  const fullNames = new Map(inArns.map((name) => [name.replace(/-\w{6}$/, ''), name]));
  const fullName = (name: string) => fullNames.get(name) ?? name;
  return [...groupBy(findings, (finding) => fullName(withoutArn(idOf(finding)))).values()];
}

/** In the order of the findings, which puts the nearest deadline first. */
function lossesOf(findings: PageFinding[]): Loss[] {
  const pending = findings.filter(({ reversal }) => reversal);
  const alike = groupBy(pending, (one) => [placeOf(one), one.reversal, one.recoverableUntil].join());
  return [...alike.values()].flatMap(byThing).map((group) => {
    const owner = group.find(({ missing }) => !missing);
    return { first: owner ?? group[0], owner, readers: group.filter((one) => one !== owner) };
  });
}

const Thing = ({ first, owner, readers }: Loss) => (
  <>
    <FindingLink to={first}>
      <Name text={owner ? nameOf(owner) : idOf(first)} />
    </FindingLink>{' '}
    <small>{owner ? <Name text={shortType(owner.resourceType)} /> : 'known only from what needs it'}</small>
    {readers.length > 0 && (
      <div class="readers">
        <small>Needed by</small>
        <List
          items={readers}
          step={3}
          line={(reader) => (
            <FindingLink to={reader}>
              <Name text={nameOf(reader)} />
            </FindingLink>
          )}
        />
      </div>
    )}
  </>
);

const When = ({ first: { recoverableUntil: until } }: Loss) =>
  until ? (
    <>
      <strong class="bad">{fromNow(until)}</strong> <small class="word">{moment(until)}</small>
    </>
  ) : (
    <>at a time that AWS does not give</>
  );

const LossTable = ({ losses, step }: { losses: Loss[]; step: number }) => (
  <Table
    items={losses}
    step={step}
    columns={{
      Deadline: When,
      Resource: Thing,
      Place: ({ first }) => placeOf(first),
      'Undone by': ({ first }) => first.reversal,
    }}
  />
);

export function Deadlines({ findings }: { findings: PageFinding[] }) {
  const losses = useMemo(() => lossesOf(findings), [findings]);
  const now = Date.now();
  const isPast = ({ first: { recoverableUntil: until } }: Loss) => until !== undefined && Date.parse(until) <= now;
  const [past, ahead] = [losses.filter(isPast), losses.filter((loss) => !isPast(loss))];
  return (
    <>
      <section id="deadlines">
        <h2>Still recoverable, nearest deadline first</h2>
        {ahead.length > 0 ? <LossTable losses={ahead} step={200} /> : <Empty>No stored deadline lies ahead.</Empty>}
      </section>
      {past.length > 0 && (
        <section id="expired">
          <h2>Past their deadline</h2>
          <p>These may be gone for good. A secret can outlast its date, so scan again before you give one up.</p>
          <LossTable losses={past} step={5} />
        </section>
      )}
    </>
  );
}
