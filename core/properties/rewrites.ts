import * as z from 'zod';
import type { TypeSchema } from '../catalog/schema.ts';
import { parsedJson } from '../model/parsed-json.ts';
import type { Store } from '../model/ports/store.ts';
import { lastChangedAt } from '../model/stack.ts';
import { collection, readWhole } from '../records/collection.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import type { ScanPorts } from '../stacks/scan-request.ts';
import type { ValueDifference } from './compare/comparison.ts';
import { returnsWhatItIsGiven } from './compare/service-habits.ts';
import { isTagsProperty } from './compare/tags.ts';
import type { ComparedResource } from './compare-resource.ts';
import type { Compared } from './compare-stack.ts';
import { exceptionId } from './ignore/exceptions.ts';

// Long enough for a pipeline's next step or a stack's event to start the read.
const JUST_AFTER_MS = 2 * 60_000;

/** The fingerprints of what was learnt of one physical resource. */
export const rewriteRecords = (store: Store) => collection(store, 'rewrites', z.array(z.string()));

const lettersOf = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, '');

/**
 * Whether a service could have made the live value of the declared one. Someone can also edit a new resource, so the
 * value must be one that nobody can edit, or the declared text with something put round it or taken off.
 */
export function looksRewritten({ path, property, declared, live }: ValueDifference, type: string, schema: TypeSchema) {
  if (typeof declared !== 'string' || typeof live !== 'string' || returnsWhatItIsGiven(type)) return false;
  if (schema.createOnly.some((fixed) => `${path}.`.startsWith(`${fixed}.`))) return true;
  const [shorter = '', longer = ''] = [declared, live].map(lettersOf).sort((a, b) => a.length - b.length);
  // One more statement in a document, or a longer name in an ARN, is another thing altogether.
  const isExact = parsedJson(live) !== live || declared.startsWith('arn:') || property.some(isTagsProperty);
  return /[a-z]{3}/.test(shorter) && longer.includes(shorter) && !isExact;
}

/** Whether the stack's last deploy made the resource, and has only just ended. */
function isJustMade({ logicalId }: ComparedResource, { stack, resources }: DeployedStack, now: number): boolean {
  const resource = resources.find((one) => one.logicalId === logicalId);
  if (resource?.status !== 'CREATE_COMPLETE' || resource.updatedAt < lastChangedAt(stack)) return false;
  const endedAt = Math.max(...resources.map(({ updatedAt }) => Date.parse(updatedAt)));
  return now - endedAt <= JUST_AFTER_MS;
}

/** Moves what the service rewrote on creation from the differences to the gaps, until either value changes. */
export async function withoutRewrites(
  compared: Compared,
  deployed: DeployedStack,
  { store, clock }: ScanPorts,
): Promise<Compared> {
  const { possibleRewrites = [] } = compared;
  if (possibleRewrites.length === 0) return compared;
  const records = rewriteRecords(store);
  const id = exceptionId({ ...compared, stackId: deployed.stack.id });
  let learnt = await readWhole(records, id);
  if (!learnt && isJustMade(compared, deployed, clock.now())) {
    learnt = possibleRewrites;
    await records.put(id, learnt);
  }
  const rewritten = compared.differences.filter(({ fingerprint }) => learnt?.includes(fingerprint));
  if (rewritten.length === 0) return compared;
  return {
    ...compared,
    differences: compared.differences.filter((one) => !rewritten.includes(one)),
    unread: [...compared.unread, { cause: 'rewritten', detail: rewritten.map(({ path }) => path).join(', ') }],
  };
}
