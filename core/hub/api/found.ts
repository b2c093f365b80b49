import { ApiProblem } from './problem.ts';

export function found<T>(kind: 'Ticket' | 'Operation' | 'Scan', value: T | undefined): T {
  if (value === undefined) throw new ApiProblem(404, `Unknown${kind}`, `There is no such ${kind.toLowerCase()}.`);
  return value;
}
