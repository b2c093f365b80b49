import { factsOf } from '../../core/catalog/facts.ts';
import { UNPROBEABLE_REASONS, type Unprobeable } from '../../core/catalog/unprobeable.ts';
import { hasCode } from '../../core/model/errors.ts';
import { parseTemplate } from '../../core/template/parse.ts';
import { templateFiles } from './template-files.ts';

interface Line {
  type: string;
  count: number;
  probe: 'own' | 'generic' | 'none';
}

// These resources exist and their service could be asked, so they count against the coverage.
const GAPS: (Unprobeable | undefined)[] = ['no-read-handler', 'secret-read'];

export function run(folder: string): Line[] {
  const counts = new Map<string, number>();
  for (const { file, text } of templateFiles(folder)) {
    for (const type of typesIn(file, text)) counts.set(type, (counts.get(type) ?? 0) + 1);
  }
  const lines = [...counts]
    .map(([type, count]) => ({ type, count, probe: factsOf(type).probe }))
    .sort((a, b) => b.count - a.count || a.type.localeCompare(b.type));
  console.error(summarize(lines).join('\n'));
  return lines;
}

function typesIn(file: string, text: string): string[] {
  try {
    return Object.values(parseTemplate(text).Resources).map((resource) => resource.Type);
  } catch (error) {
    if (!hasCode(error, 'BadTemplate', 'LimitExceeded')) throw error;
    console.error(`Not counted: ${file}. ${error.message}`);
    return [];
  }
}

function summarize(lines: Line[]): string[] {
  const total = (keep: (line: Line) => boolean) => lines.filter(keep).reduce((sum, line) => sum + line.count, 0);
  const own = total(({ probe }) => probe === 'own');
  const generic = total(({ probe }) => probe === 'generic');
  const probeable = own + generic + total(({ type }) => GAPS.includes(factsOf(type).unprobeable));
  const share = (count: number) => `${count} (${((100 * count) / Math.max(1, probeable)).toFixed(1)}%)`;
  const notProbed = (Object.entries(UNPROBEABLE_REASONS) as [Unprobeable, string][]).flatMap(([reason, text]) => {
    const count = total(({ type }) => factsOf(type).unprobeable === reason);
    return count === 0 ? [] : [`${GAPS.includes(reason) ? 'Counted as missed' : 'Left out'}: ${count}. ${text}.`];
  });
  return [
    `${total(() => true)} resources, of which ${probeable} can be probed at all.`,
    `Own probes: ${share(own)}. With Cloud Control: ${share(own + generic)}.`,
    ...notProbed,
  ];
}
