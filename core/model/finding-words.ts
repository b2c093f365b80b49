import type { Finding } from './finding.ts';
import type { Verdict } from './verdict.ts';

const VERDICT_WORDS: Partial<Record<Verdict, string>> = {
  confirmed: 'deleted',
  unfinished: 'not fully repaired',
  'dependency-missing': 'lacking a dependency',
  'stack-missing': 'stack deleted',
};

/** A finding in a word or three. */
export const stateOf = ({ verdict, reversal }: Pick<Finding, 'verdict' | 'reversal'>): string =>
  reversal ? 'pending deletion' : (VERDICT_WORDS[verdict] ?? verdict);
