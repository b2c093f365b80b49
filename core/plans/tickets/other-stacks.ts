import pLimit from 'p-limit';
import { hangsOn, unsupportedProperties } from '../../catalog/remedies.ts';
import { descriptionOf, typesWith } from '../../catalog/types.ts';
import { hasCode, UnwedgeError } from '../../model/errors.ts';
import { memoized } from '../../model/once.ts';
import type { Attachment, Blueprint } from '../../model/ports/remedies.ts';
import type { StackReader } from '../../model/ports/stack-reader.ts';
import type { Stack } from '../../model/stack.ts';
import { type DeployedStack, isTracked } from '../../stacks/deployed.ts';
import { knownTo } from '../../stacks/known-stacks.ts';
import { hasDoubtfulText } from '../../template/lost-text.ts';
import { isResolved } from '../../template/unresolved.ts';

/** What the region's other stacks had attached to one resource. */
export interface Elsewhere {
  attachments: Attachment[];
  /** Why the resource cannot be given all that it had, each as a sentence. */
  obstacles: string[];
  /** What could not be read, and may or may not have hung on it. */
  unread: string[];
}

/** A subscription gets a new ARN, which only its own stack's repair can record. It protects nothing. */
const hangsOnType = (type: string, hostType: string): boolean =>
  type !== 'AWS::SNS::Subscription' && descriptionOf(type).hangsOn?.host === hostType;

export const takesAttachments = (hostType: string): boolean =>
  typesWith('hangsOn').some((type) => hangsOnType(type, hostType));

/** These exist by themselves, and are attached by their id. */
const ATTACHED_BY_ID = ['AWS::IAM::InstanceProfile', 'AWS::IAM::ManagedPolicy'];

const STACKS_AT_ONCE = 8;

function findIn({ stack, resources, resolver, template }: DeployedStack, host: Blueprint): Elsewhere {
  const found: Elsewhere = { attachments: [], obstacles: [], unread: [] };
  for (const { logicalId, type, physicalId } of resources.filter(isTracked)) {
    const via = descriptionOf(type).hangsOn?.via;
    if (!via || !hangsOnType(type, host.type) || !Object.hasOwn(template.Resources, logicalId)) continue;
    const name = `${stack.name}/${logicalId}`;
    const declared = resolver.propertiesOf(logicalId);
    const hosts = [declared[via] ?? []].flat();
    const known = hosts.filter(isResolved);
    if (!hangsOn({ type, properties: { [via]: known } }, host)) {
      if (!isResolved(via in declared ? hosts : Object.values(declared).slice(0, 1))) found.unread.push(name);
      continue;
    }
    const all = { ...declared, [via]: Array.isArray(declared[via]) ? known : declared[via] };
    const isKnown =
      isResolved(all) && !hasDoubtfulText(all) && unsupportedProperties({ type, properties: all }).length === 0;
    if (isKnown || ATTACHED_BY_ID.includes(type)) {
      found.attachments.push({ name, type, physicalId, stackId: stack.id, properties: isKnown ? all : {} });
    } else {
      found.obstacles.push(`${name} hung on it, and Unwedge cannot know all that it declares.`);
    }
  }
  return found;
}

/** What will pass by itself is waited for. What will not is named on the ticket, unless it is known to matter. */
function unreadable(what: string, error: unknown, isKnownToMatter: boolean): Partial<Elsewhere> {
  if (!(error instanceof UnwedgeError)) throw error;
  const isPassing = hasCode(error, 'Throttled') || hasCode(error, 'Unreachable') || hasCode(error, 'AwsFailure');
  if (!isPassing && !isKnownToMatter) return { unread: [what] };
  return { obstacles: [`Something may have hung on it from ${what}, which could not be read (${error.name}).`] };
}

/** Searches every other stack of the region, nested ones too. Its reads are shared by all the hosts it is asked about. */
export function searchOtherStacks(stackId: string, stacks: StackReader): (host: Blueprint) => Promise<Elsewhere> {
  const limit = pLimit(STACKS_AT_ONCE);
  const known = knownTo(stacks);
  const reachOf = memoized((stack: Stack) => limit(() => known.reachOf(stack)));
  const resourcesOf = memoized((stack: Stack) => limit(() => known.resourcesOf(stack)));
  const load = memoized(async (stack: Stack) => {
    const resources = await resourcesOf(stack);
    return limit(() => known.load(stack, resources));
  });

  async function search(stack: Stack, host: Blueprint): Promise<Partial<Elsewhere>> {
    const isRelevant = (type: string) => hangsOnType(type, host.type);
    try {
      return (await reachOf(stack)).attaches.some(isRelevant) ? findIn(await load(stack), host) : {};
    } catch (error) {
      const resources = await resourcesOf(stack).catch(() => undefined);
      if (resources?.every(({ type }) => !isRelevant(type))) return {};
      return unreadable(`the stack ${stack.name}`, error, resources !== undefined);
    }
  }

  return async (host) => {
    const isOther = ({ id }: Stack) => id !== stackId;
    const parts = takesAttachments(host.type)
      ? await known.toSearch(stackId).then(
          (all) => Promise.all(all.filter(isOther).map((stack) => search(stack, host))),
          (error) => [unreadable("the region's other stacks", error, false)],
        )
      : [];
    return {
      attachments: parts.flatMap((part) => part.attachments ?? []).sort((a, b) => a.name.localeCompare(b.name, 'en')),
      obstacles: parts.flatMap((part) => part.obstacles ?? []).sort(),
      unread: parts.flatMap((part) => part.unread ?? []).sort(),
    };
  };
}
