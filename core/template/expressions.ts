import { intrinsicOf, isFields, listOf, own } from '../model/values.ts';
import type { Template } from './parse.ts';
import type { Reference } from './references.ts';
import { referencesIn } from './references.ts';

export type Path = (string | number)[];

/** An outermost function call in a resource or an Output, such as a whole `Fn::Join`. */
export interface Expression {
  section: 'Resources' | 'Outputs';
  /** A logical id, or an Output's key. */
  name: string;
  /** From the resource or Output down, as in `['Properties', 'Layers', 0]`. */
  path: Path;
  value: unknown;
}

/** Every such call in the template's text, in force or not. */
export function expressionsOf(template: Template): Expression[] {
  const found: Expression[] = [];
  for (const section of ['Resources', 'Outputs'] as const) {
    const walk = (name: string, value: unknown, path: Path): void => {
      if (intrinsicOf(value)) found.push({ section, name, path, value });
      else if (Array.isArray(value)) value.forEach((item, index) => void walk(name, item, [...path, index]));
      else if (isFields(value)) for (const [key, child] of Object.entries(value)) walk(name, child, [...path, key]);
    };
    for (const [name, entry] of Object.entries(template[section])) walk(name, entry, []);
  }
  return found;
}

/** What a change set calls the place of an expression: a top-level property, or an attribute such as `Metadata`. */
export const propertyAt = ({ path: [first, second] }: Pick<Expression, 'path'>): string =>
  String(first === 'Properties' ? (second ?? first) : first);

/** The same expression with a text in place of each Ref and GetAtt for which `textFor` gives one. */
export function substituted(value: unknown, textFor: (reference: Reference) => string | undefined): unknown {
  const { name, argument } = intrinsicOf(value) ?? {};
  const inside = (child: unknown) => substituted(child, textFor);
  if (name === 'Ref' || name === 'Fn::GetAtt') {
    const [reference] = referencesIn(value);
    const text = reference && textFor(reference);
    if (text !== undefined) return text;
  }
  if (name === 'Fn::Sub') {
    const [text, variables] = listOf(argument);
    const filled = String(text).replace(/\$\{([^!${}][^${}]*)\}/g, (whole, variable: string) => {
      const [reference] = own(variables, variable.trim()) === undefined ? referencesIn({ [name]: whole }) : [];
      return (reference && textFor(reference)?.replaceAll('${', '${!')) ?? whole;
    });
    if (typeof text === 'string') return { [name]: variables === undefined ? filled : [filled, inside(variables)] };
  }
  if (Array.isArray(value)) return value.map(inside);
  return isFields(value) ? Object.fromEntries(Object.entries(value).map(([key, one]) => [key, inside(one)])) : value;
}
