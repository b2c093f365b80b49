/** Matches the whole of a text against any of the patterns, which white space separates. */
export function anyOf(patterns: string): RegExp {
  return new RegExp(`^(${patterns.trim().split(/\s+/).join('|')})$`);
}
