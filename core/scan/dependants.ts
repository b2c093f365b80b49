import type { Dependant, Finding } from '../model/finding.ts';
import type { StackReader } from '../model/ports/stack-reader.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { constructPathOf } from '../template/parse.ts';

/** The finding with its construct path and its dependants in the stack. */
export function placeInTemplate(finding: Finding, { stack, template, graph }: DeployedStack): Finding {
  if (finding.verdict === 'stuck') return finding;
  const uses = finding.missing ? [] : graph.dependantsOf(finding.logicalId);
  const distinct = new Map(uses.map((use) => [`${use.section} ${use.logicalId}`, use]));
  const dependants = [...distinct.values()].map(({ section, logicalId: name }): Dependant => {
    if (section === 'Resources') return { kind: 'resource', name, resourceType: template.Resources[name]?.Type };
    return { kind: 'output', name, exportName: stack.outputs.find(({ key }) => key === name)?.exportName };
  });
  return { ...finding, dependants, constructPath: constructPathOf(template.Resources[finding.logicalId]) };
}

/** Importers come and go with no change to this stack, so they are asked for on every scan. */
export async function withImporters(findings: Finding[], stacks: StackReader): Promise<Finding[]> {
  const exportsOf = (finding: Finding) =>
    finding.dependants.flatMap(({ kind, exportName }) => (kind === 'output' && exportName ? [exportName] : []));
  const entries = [...new Set(findings.flatMap(exportsOf))].map(async (exportName) => {
    const names = (await stacks.listImporters(exportName)).toSorted();
    return [exportName, names.map((name): Dependant => ({ kind: 'importer', name, exportName }))] as const;
  });
  const importers = new Map(await Promise.all(entries));
  return findings.map((finding) => ({
    ...finding,
    dependants: [
      ...finding.dependants.filter(({ kind }) => kind !== 'importer'),
      ...exportsOf(finding).flatMap((exportName) => importers.get(exportName) ?? []),
    ],
  }));
}
