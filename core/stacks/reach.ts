import * as z from 'zod';
import { descriptionOf, typesWith } from '../catalog/types.ts';
import { digestOf } from '../model/digest.ts';
import { own } from '../model/values.ts';
import type { Template } from '../template/parse.ts';

export const reachSchema = z.object({
  /** The catalog that this was derived under. Another version of Unwedge can know more kinds of attachment. */
  catalog: z.string(),
  /** The types of its attachments that name something outside it. */
  attaches: z.array(z.string()),
  /** Whether it holds a dynamic reference to Parameter Store. */
  readsParameters: z.boolean(),
});
/** How a template can bear on other stacks' resources. Most do not, and a search of the place need not read those. */
export type Reach = z.infer<typeof reachSchema>;

export const SSM_REFERENCE = 'resolve:ssm:';

let catalog: string | undefined;

function thisCatalog(): string {
  catalog ??= digestOf(typesWith('hangsOn').map((type) => [type, descriptionOf(type).hangsOn])).slice(0, 8);
  return catalog;
}

export const isOfThisCatalog = (reach: Reach): boolean => reach.catalog === thisCatalog();

export function reachOf({ Resources }: Template, templateText: string): Reach {
  const attaches = Object.values(Resources).flatMap(({ Type, Properties }) => {
    const { via, host } = descriptionOf(Type).hangsOn ?? {};
    if (!via) return [];
    const isOwn = (name: unknown) => own(own(Resources, String(own(name, 'Ref'))), 'Type') === host;
    return [own(Properties, via)].flat().every(isOwn) ? [] : [Type];
  });
  return {
    catalog: thisCatalog(),
    attaches: [...new Set(attaches)],
    readsParameters: templateText.includes(SSM_REFERENCE),
  };
}
