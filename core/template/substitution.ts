import { type Fields, isFields, listOf } from '../model/values.ts';

export type SubPart = string | { variable: string };

/** The literal text and variables of an `Fn::Sub`, and its own variable map. */
export function readSub(argument: unknown): { parts: SubPart[]; variables: Fields } | undefined {
  const [text, variables = {}] = listOf(argument);
  if (typeof text !== 'string' || !isFields(variables)) return undefined;
  const parts = text.split(/\$\{(!|[^${}]*\})/).map((piece, index): SubPart => {
    if (index % 2 === 0) return piece;
    return piece === '!' ? '${' : { variable: piece.slice(0, -1).trim() };
  });
  return { parts, variables };
}

/** `Name.Attribute`, where the attribute may hold more dots. */
export function splitAttribute(name: string): [string, string?] {
  const dot = name.indexOf('.');
  return dot < 0 ? [name] : [name.slice(0, dot), name.slice(dot + 1)];
}
