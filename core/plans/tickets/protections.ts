import { mayDeny } from '../../catalog/policy-effects.ts';
import { jsonText } from '../../catalog/property-values.ts';
import { isIamType, isResourcePolicy } from '../../catalog/remedies.ts';
import { someOf } from '../../model/phrases.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { Attachment, Blueprint } from '../../model/ports/remedies.ts';
import type { TicketItem } from '../../model/ticket.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { type Elsewhere, searchOtherStacks, takesAttachments } from './other-stacks.ts';

const searches = new WeakMap<DeployedStack, ReturnType<typeof searchOtherStacks>>();

/** One reading of a stack shares one search, among its items and between deciding and describing. */
export function attachedElsewhere(host: Blueprint, deployed: DeployedStack, { stacks }: Cloud): Promise<Elsewhere> {
  const search = searches.get(deployed) ?? searchOtherStacks(deployed.stack.id, stacks);
  searches.set(deployed, search);
  return search(host);
}

export const isProtection = ({ properties }: Blueprint): boolean =>
  'PolicyDocument' in properties && mayDeny(properties.PolicyDocument);

export const namesOf = (attachments: readonly Attachment[]): string => someOf(attachments.map(({ name }) => name));

/** Policies that overwrite each other leave no sign of which was in force. That matters if one of them denies. */
export function rivalPolicies(attachments: readonly Attachment[]): string[] {
  const slotOf = ({ type, properties }: Attachment) => (isResourcePolicy(type) ? '' : properties.PolicyName);
  const textOf = ({ properties }: Attachment) => jsonText.safeParse(properties.PolicyDocument).data;
  const slots = new Set(attachments.filter(isProtection).map(slotOf));
  return [...slots].flatMap((slot) => {
    const rivals = attachments.filter((one) => slot !== undefined && slotOf(one) === slot);
    if (new Set(rivals.map(textOf)).size < 2) return [];
    return [`${namesOf(rivals)} overwrite each other, and it is not known which was in force.`];
  });
}

/** The item, saying what `recreate` puts back for other stacks, and where Unwedge could not look for more. */
export async function withOtherStacks(item: TicketItem, deployed: DeployedStack, cloud: Cloud): Promise<TicketItem> {
  const { resourceType: type, physicalId, steps } = item;
  if (!steps.recreate || !takesAttachments(type)) return item;
  const { attachments, unread } = await attachedElsewhere({ type, physicalId, properties: {} }, deployed, cloud);
  const beyond = isIamType(type) ? 'other regions' : 'other regions or accounts';
  const unseen = unread.length > 0 ? ` Unwedge could not read ${someOf(unread)}, so the same goes for that.` : '';
  const [first = '', ...rest] = steps.recreate;
  const putBack = `Put back what other stacks had attached: ${namesOf(attachments)}.`;
  return {
    ...item,
    whatIsLost: `${item.whatIsLost} Policies attached by hand or from ${beyond} cannot be found, and do not come back.${unseen}`,
    steps: attachments.length > 0 ? { ...steps, recreate: [first, putBack, ...rest] } : steps,
  };
}
