import * as z from 'zod';
import { UnwedgeError } from '../model/errors.ts';

const positionSchema = z.object({
  /** The record that was read last. */
  id: z.string().regex(/^[ -~]{1,1024}$/),
  /** The last entry that was given out of that record, if the page ended inside it. */
  within: z.string().optional(),
});
/** Where a page of any list ended. */
export type Position = z.infer<typeof positionSchema>;

export const cursorAt = (position: Position): string => Buffer.from(JSON.stringify(position)).toString('base64url');

export function positionOf(cursor: string): Position {
  try {
    return positionSchema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch (cause) {
    throw new UnwedgeError('BadInput', 'The cursor is not one that Unwedge gave out.', { cause });
  }
}
