import * as z from 'zod';

export const reachSchema = z.object({
  /** The catalog that this was derived under. Another version of Unwedge can know more kinds of attachment. */
  catalog: z.string(),
  /** The types of its attachments that name something outside it. */
  attaches: z.array(z.string()),
  /** Whether it holds a dynamic reference to Parameter Store. */
  readsParameters: z.boolean(),
});
/** How a template can bear on other stacks' resources. Most do not, and a search of the place need not read those. */
export type Reach = z.infer<typeof reachSchema>;
