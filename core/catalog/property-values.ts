import * as z from 'zod';

// CloudFormation hands every scalar to a service as text, so templates spell numbers and booleans both ways.
export const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
export const count = z.union([z.number(), z.string().regex(/^-?\d+$/)]).transform(Number);
export const flag = z.union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })]);
export const texts = z.array(text);
export const textMap = z.record(z.string(), text);

/** A policy or other document, declared as an object or as JSON text. */
export const jsonText = z.union([z.string(), z.record(z.string(), z.unknown()).transform((v) => JSON.stringify(v))]);

const tagList = z.array(z.strictObject({ Key: text, Value: text.default('') }));

/** Declared as a list or, for an SSM parameter, as a map. */
export const tags = z.union([
  tagList.transform((list) => Object.fromEntries(list.map((t) => [t.Key, t.Value]))),
  textMap,
]);

/** A property that the schema does not know is an error, because leaving it out would bring back something else. */
export function optionals<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape).partial();
}

/** A bucket, queue or topic has one policy, which each attachment of this shape overwrites. */
export const resourcePolicy = () => z.object({ PolicyDocument: jsonText });
