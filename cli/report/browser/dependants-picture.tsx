import type { Dependant } from '../../../core/model/finding.ts';
import { printable } from '../../../core/model/printable.ts';
import type { PageFinding } from '../data.ts';
import { dependantKind, number, shortType } from './format.ts';

const BOX = { width: 176, height: 40 };
const COLUMN = BOX.width + 44;
const ROW = BOX.height + 8;
const MOST_ROWS = 8;
const MOST_CHARACTERS = 23;

interface Box {
  column: number;
  row: number;
  title: string;
  subtitle: string;
  /** What it depends on. */
  needs?: Box;
}

/** One column of boxes. Those that do not fit become one box that counts them. */
function columnOf(dependants: Dependant[], column: number, needs: (dependant?: Dependant) => Box): Box[] {
  const shown = dependants.length > MOST_ROWS ? dependants.slice(0, MOST_ROWS - 1) : dependants;
  const boxes = shown.map((one, row) => ({
    column,
    row,
    title: one.name,
    subtitle: dependantKind(one),
    needs: needs(one),
  }));
  const rest = dependants.slice(shown.length);
  if (rest.length === 0) return boxes;
  return [
    ...boxes,
    { column, row: shown.length, title: `${number(rest.length)} more`, subtitle: 'in the list', needs: needs(rest[0]) },
  ];
}

function layOut({ logicalId, resourceType, dependants }: PageFinding): Box[] {
  // Exports come first, so that their importers have a box to point at.
  const direct = dependants
    .filter(({ kind }) => kind !== 'importer')
    .sort((a, b) => Number(!a.exportName) - Number(!b.exportName));
  const row = Math.max(0, Math.min(direct.length, MOST_ROWS) - 1) / 2;
  const dead: Box = { column: 0, row, title: logicalId, subtitle: `${shortType(resourceType)}, deleted` };
  const middle = columnOf(direct, 1, () => dead);
  const exportOf = (importer?: Dependant) =>
    middle.at(
      Math.min(
        direct.findIndex(({ exportName }) => exportName === importer?.exportName),
        middle.length - 1,
      ),
    ) ?? dead;
  return [
    dead,
    ...middle,
    ...columnOf(
      dependants.filter(({ kind }) => kind === 'importer'),
      2,
      exportOf,
    ),
  ];
}

/** Names that a construct makes share their start and differ at the end. */
function clipped(text: string, most: number): string {
  const characters = [...printable(text)];
  if (characters.length <= most) return characters.join('');
  const kept = Math.floor((most - 1) / 2);
  return [...characters.slice(0, kept), '…', ...characters.slice(-kept)].join('');
}

function edge(from: Box, to: Box): string {
  const [x1, x2] = [from.column * COLUMN + BOX.width, to.column * COLUMN];
  const [y1, y2] = [from.row * ROW + BOX.height / 2, to.row * ROW + BOX.height / 2];
  return `M${x1} ${y1}C${x1 + 22} ${y1} ${x2 - 22} ${y2} ${x2} ${y2}`;
}

const labelOf = (title: string) => clipped(title, MOST_CHARACTERS - 4);

/** Left out where two names would read the same. The list beside it has each in full. */
export function DependantsPicture({ finding }: { finding: PageFinding }) {
  const boxes = layOut(finding);
  const titles = new Set(boxes.map(({ title }) => title));
  if (new Set([...titles].map(labelOf)).size < titles.size) return null;
  const width = Math.max(...boxes.map(({ column }) => column)) * COLUMN + BOX.width + 2;
  const height = Math.max(...boxes.map(({ row }) => row)) * ROW + BOX.height + 2;
  return (
    <figure>
      <svg role="img" aria-label="What depends on it" width={width} viewBox={`-1 -1 ${width} ${height}`}>
        {boxes.map((box) => box.needs && <path d={edge(box.needs, box)} />)}
        {boxes.map(({ column, row, title, subtitle, needs }) => (
          <g class={needs ? '' : 'dead'} transform={`translate(${column * COLUMN} ${row * ROW})`}>
            <title>{printable(`${title} (${subtitle})`)}</title>
            <rect {...BOX} rx="6" />
            <text x="10" y="17">
              {labelOf(title)}
            </text>
            <text x="10" y="32" class="subtitle">
              {clipped(subtitle, MOST_CHARACTERS + 5)}
            </text>
          </g>
        ))}
      </svg>
    </figure>
  );
}
