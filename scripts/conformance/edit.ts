import { hasCode } from '../../core/model/errors.ts';
import { retain, withMarker } from '../../core/template/edit.ts';
import { parseTemplate } from '../../core/template/parse.ts';
import { referenceGraph } from '../../core/template/references.ts';
import { templateFiles } from './template-files.ts';

const OPERATION_ID = 'conformance';

/** Retains the first and the last resource of each template, one at a time. */
export function* run(folder: string): Iterable<object> {
  const counts = { files: 0, edited: 0, refused: 0 };
  for (const { file, text } of templateFiles(folder)) {
    counts.files++;
    for (const line of editsOf(text)) {
      counts['refused' in line ? 'refused' : 'edited']++;
      yield { file, ...line };
    }
  }
  console.error(`${counts.files} templates: ${counts.edited} edits made, ${counts.refused} refused`);
}

function editsOf(text: string): object[] {
  try {
    const template = parseTemplate(text);
    const graph = referenceGraph(template);
    const logicalIds = Object.keys(template.Resources);
    if (logicalIds.length === 0) return [{ logicalId: null, refused: 'resource-not-in-text' }];
    return [...new Set([...logicalIds.slice(0, 1), ...logicalIds.slice(-1)])].map((logicalId) => {
      const retained = retain(text, [logicalId]);
      const result =
        'text' in retained ? withMarker(retained.text, { Id: OPERATION_ID, Retained: [logicalId] }) : retained;
      if ('refused' in result) return { logicalId, ...result };
      const resources = graph.dependantsOf(logicalId).filter(({ section }) => section === 'Resources');
      return { logicalId, dependants: [...new Set(resources.map((use) => use.logicalId))], retained: result.text };
    });
  } catch (error) {
    if (hasCode(error, 'BadTemplate', 'LimitExceeded')) return [{ logicalId: null, refused: error.message }];
    throw error;
  }
}
