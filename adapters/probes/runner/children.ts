import { allOf } from '../../aws/paging.ts';
import { type ProbeAnswer, presentIf } from './answer.ts';
import type { ProbedResource } from './probed-resource.ts';

/** A single read that looks for `subject.id` among all the children of its parent, read once for every sibling. */
export function amongChildren<Client, Page>(
  parentOf: (subject: ProbedResource) => string,
  pagesOf: (aws: Client, parent: string) => AsyncIterable<Page>,
  idsOf: (page: Page) => (string | undefined)[] | undefined,
): (aws: Client, subject: ProbedResource) => Promise<ProbeAnswer> {
  const childrenOf = (aws: Client, parent: string) => allOf(pagesOf(aws, parent), idsOf);
  return async (aws, subject) =>
    presentIf((await subject.share(aws, childrenOf, parentOf(subject))).includes(subject.id));
}
