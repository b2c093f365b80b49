import type { ApiClient } from '../../adapters/api/client.ts';
import { requireDeclared } from '../../core/preview/diff/parameters.ts';
import type { PreflightRequest } from '../../core/preview/preflight/preflight.ts';
import { emptyReport, type PreflightReport, resultOf } from '../../core/preview/preflight/report.ts';
import { PATH_SEPARATOR } from '../../core/stacks/tree.ts';
import { parseTemplate } from '../../core/template/parse.ts';
import { declaredIn, nestedIn } from '../deploy-inputs.ts';
import type { ServicePlace } from './service-scan.ts';

export async function preflightThroughService(
  api: ApiClient,
  place: ServicePlace,
  request: PreflightRequest,
): Promise<PreflightReport> {
  const { targets, stacks, templateText, templates, parameters = [] } = request;
  const common = { ...place, importExistingResources: request.importsExisting };
  if (!templates) {
    return api('preflight', {
      body: { ...common, targets, stacks, template: templateText, parameters: [...parameters] },
    });
  }
  const roots = [...templates].filter(([path]) => !path.includes(PATH_SEPARATOR));
  requireDeclared(
    parameters,
    roots.map(([, text]) => parseTemplate(text)),
  );

  function ask(chosen: typeof roots) {
    const texts = Object.fromEntries([
      ...chosen,
      ...chosen.flatMap(([name]) => [...nestedIn(name, templates ?? new Map())]),
    ]);
    const declared = new Set(chosen.flatMap(([, text]) => declaredIn(text, parameters)));
    return api('preflight', { body: { ...common, templates: texts, parameters: [...declared] } });
  }

  // A request is limited in size and time, so an assembly's stacks go one by one.
  const whole = emptyReport({ account: place.account ?? '', region: place.region ?? '' });
  for (const root of roots) {
    const { result: _, account, region, ...lists } = await ask([root]);
    // Another stack of the assembly may let go of what blocks this one. A nested stack's name starts with its root's.
    const others = lists.blockers.flatMap(({ otherStacks = [] }) => otherStacks);
    const involved = roots.filter((one) => one !== root && others.some((name) => `${name}-`.startsWith(`${one[0]}-`)));
    if (involved.length > 0) {
      const together = await ask([root, ...involved]);
      const isOurs = ({ stackPath }: { stackPath: string }) => stackPath.split(PATH_SEPARATOR)[0] === root[0];
      if (together.unread.length === 0) {
        Object.assign(lists, {
          blockers: together.blockers.filter(isOurs),
          warnings: together.warnings.filter(isOurs),
        });
      }
    }
    Object.assign(whole, { account, region });
    for (const [list, entries] of Object.entries(lists))
      (whole[list as keyof typeof lists] as unknown[]).push(...entries);
  }
  return { ...whole, result: resultOf(whole) };
}
