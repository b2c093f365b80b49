import { own } from '../model/values.ts';

/** The statements of a policy that is given as an object or as JSON text. Undefined if they cannot be read. */
export function statementsOf(document: unknown): unknown[] | undefined {
  try {
    const statements = own(typeof document === 'string' ? JSON.parse(document) : document, 'Statement');
    return statements === undefined ? undefined : [statements].flat();
  } catch {
    return undefined;
  }
}

const mayHaveOtherThan = (effect: string) => (document: unknown) =>
  statementsOf(document)?.some((statement) => own(statement, 'Effect') !== effect) ?? true;

/** A document that cannot be read may do both. */
export const mayDeny = mayHaveOtherThan('Allow');
export const mayAllow = mayHaveOtherThan('Deny');
