export interface StoredItem {
  id: string;
  /** The record's text, unparsed. */
  body: string;
  /** Changes with every write. */
  revision: string;
}

export interface Page<T> {
  items: T[];
  /** The id to pass as `after` for the next page. */
  next?: string;
}

export interface ListOptions {
  prefix?: string;
  after?: string;
  limit?: number;
}

export interface WriteOptions {
  /** The revision that must be stored now, or null for "no such item". Left out, the write is unconditional. */
  expect?: string | null;
  /** From then on the store may drop the item. It can still be read for days, so readers check times themselves. */
  expiresAt?: string;
}

/** Single items with conditional writes. Reads are strongly consistent, and lists come in order of id. */
export interface Store {
  get(partition: string, id: string): Promise<StoredItem | undefined>;
  /** The new revision, or undefined if the expectation failed. */
  put(partition: string, id: string, body: string, options?: WriteOptions): Promise<string | undefined>;
  /** False if another revision is stored. Deleting what is not there succeeds. */
  delete(partition: string, id: string, expect?: string): Promise<boolean>;
  list(partition: string, options?: ListOptions): Promise<Page<StoredItem>>;
}

/** A scan notes what it sees. Through this it notes nothing. */
export const discardingWrites = (store: Store): Store => ({
  ...store,
  put: async () => 'discarded',
  delete: async () => true,
});
