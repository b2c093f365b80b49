/** Starts the work at the first call, and gives every call its one result. */
export function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= work();
    return result;
  };
}

/** Does the work once for each key, which is the argument itself unless `keyOf` gives another. */
export function memoized<In, Out>(work: (input: In) => Out, keyOf = (input: In): unknown => input): (input: In) => Out {
  const results = new Map<unknown, Out>();
  return (input) => {
    const key = keyOf(input);
    return (results.has(key) ? results : results.set(key, work(input))).get(key) as Out;
  };
}
