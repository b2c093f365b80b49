import { diff } from '../../core/preview/diff/diff.ts';
import { STACK } from '../support/repair/scenarios.ts';

/** Deploys and breaks a stack as a repair scenario would, and gives the means to preview a template on it. */
export async function previewing(bench, scenario) {
  const wedged = await bench.wedge(scenario);
  async function preview(template, request = {}) {
    const templateText = typeof template === 'string' ? template : JSON.stringify(template);
    const report = await diff({ stack: STACK, templateText, ...request }, wedged.ports);
    const by = (pick) => Object.fromEntries(report.rows.map((row) => [row.logicalId, pick(row)]));
    const doubts = report.cannotTell.map(({ explanation }) => explanation).join('\n');
    return { ...report, row: by((row) => row), actions: by(({ action }) => action), doubts };
  }
  return { ...wedged, preview };
}
