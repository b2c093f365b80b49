import type { Finding, Missing } from './finding.ts';
import type { Verdict } from './verdict.ts';

export const MISSING_WORDS: Record<Missing['kind'], string> = {
  'service-role': 'service role',
  provider: 'custom resource provider',
  'dynamic-reference': 'parameter or secret',
  'rollback-code': 'code archive',
  external: 'outside resource',
};

const VERDICT_WORDS: Partial<Record<Verdict, string>> = {
  confirmed: 'deleted',
  unfinished: 'not fully repaired',
  'dependency-missing': 'lacking a dependency',
  'stack-missing': 'stack deleted',
};

/** A finding in a word or three. */
export const stateOf = ({ verdict, reversal }: Pick<Finding, 'verdict' | 'reversal'>): string =>
  reversal ? 'pending deletion' : (VERDICT_WORDS[verdict] ?? verdict);
