import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { preflight } from '../../core/preview/preflight/preflight.ts';
import { scratchFolder } from '../support/product.ts';

/** The pre-flight of whole templates by stack path, with each note as `reason path/subject`. */
export async function check(aws, templates, request = {}) {
  const texts = new Map(Object.entries(templates).map(([path, template]) => [path, JSON.stringify(template)]));
  const report = await preflight({ templates: texts, ...request }, aws.ports);
  const brief = (notes) => notes.map((note) => `${note.reason} ${note.stackPath}/${note.logicalId ?? note.exportName}`);
  const said = [...report.blockers, ...report.warnings].flatMap((note) => [note.explanation, ...note.cure]).join('\n');
  return { ...report, blocks: brief(report.blockers), warns: brief(report.warnings), said };
}

/** A cloud assembly of these stacks, beside some further files. */
export function assemblyOf(stacks, files = {}) {
  const folder = scratchFolder();
  const artifactOf = (name) => [
    name,
    { type: 'aws:cloudformation:stack', properties: { templateFile: `${name}.json` } },
  ];
  const manifest = { version: '48.0.0', artifacts: Object.fromEntries(Object.keys(stacks).map(artifactOf)) };
  for (const [name, content] of Object.entries({ ...stacks, ...files, manifest })) {
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(content));
  }
  return folder;
}

export const exporting = (Value, Name = 'jobs') => ({ Outputs: { Jobs: { Value, Export: { Name } } } });
