import { descriptionOf, typesWith } from '../catalog/types.ts';
import { digestOf } from '../model/digest.ts';
import type { Reach } from '../model/reach.ts';
import { own } from '../model/values.ts';
import type { Template } from '../template/parse.ts';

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
