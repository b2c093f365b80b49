import type { ProbeAnswer } from './answer.ts';

/** A key that a bulk read showed, alone or with what it said of that resource. */
export type ListedEntry = string | undefined | readonly [key: string | undefined, reading: ProbeAnswer];

/** Everything of one kind in the place, or under one parent. */
export interface List<Client> {
  call: string;
  pages(aws: Client, parent: string): AsyncIterable<ListedEntry[]>;
}

/** One call about up to `size` given keys. A key that does not exist must not fail it. */
export interface Batch<Client> {
  call: string;
  size: number;
  read(aws: Client, keys: string[], parent: string): Promise<ListedEntry[]>;
}

export function listOf<Client, Page>(
  call: string,
  pagesOf: (aws: Client, parent: string) => AsyncIterable<Page>,
  sightings: (page: Page) => ListedEntry[] | undefined,
): List<Client> {
  return {
    call,
    async *pages(aws, parent) {
      for await (const page of pagesOf(aws, parent)) yield sightings(page) ?? [];
    },
  };
}
