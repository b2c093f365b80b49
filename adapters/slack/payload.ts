import * as z from 'zod';
import { approvalDraftSchema } from '../../core/hub/chat/approval.ts';
import { type Answers, draftSchema } from '../../core/hub/chat/form.ts';
import { ANSWER_ACTION, fieldId, REMOVAL_BLOCK } from './views.ts';

const digest = z.hash('sha256');

const jsonOf = <Schema extends z.ZodType>(schema: Schema) =>
  z
    .string()
    .transform((text): unknown => {
      try {
        return JSON.parse(text);
      } catch {
        return undefined;
      }
    })
    .pipe(schema);

const sender = z.object({
  team: z.object({ id: z.string() }).nullish(),
  /** In a shared channel, `team` is the app's workspace and `team_id` the person's own. */
  user: z.object({ id: z.string(), team_id: z.string().optional() }),
});

const button = z
  .object({
    value: jsonOf(
      z.union([
        z.object({ digest, approve: z.literal(true).optional() }),
        z.object({ groupKey: digest, memberId: digest }),
      ]),
    ),
  })
  .transform(({ value }) => value);

const menuChoice = z
  .object({ block_id: digest, selected_option: z.object({ value: digest }) })
  .transform(({ block_id, selected_option }) => ({ groupKey: block_id, memberId: selected_option.value }));

const option = z.object({ value: z.string() });
const input = z.object({
  value: z.string().nullish(),
  selected_option: option.nullish(),
  selected_options: z.array(option).nullish(),
});
const inputs = z.record(z.string(), z.record(z.string(), input));

const payloadSchema = jsonOf(
  z.discriminatedUnion('type', [
    sender.extend({
      type: z.literal('block_actions'),
      trigger_id: z.string(),
      actions: z.tuple([z.union([button, menuChoice])]),
    }),
    sender.extend({ type: z.literal('block_suggestion'), block_id: digest, value: z.string() }),
    sender.extend({
      type: z.literal('view_submission'),
      view: z.object({
        private_metadata: jsonOf(z.union([draftSchema, approvalDraftSchema])),
        state: z.object({ values: inputs }),
      }),
    }),
  ]),
);
export type Payload = z.infer<typeof payloadSchema>;

/** Undefined for anything that Unwedge's own buttons, menus and dialogs do not send. */
export const parsePayload = (body: Buffer): Payload | undefined =>
  payloadSchema.safeParse(new URLSearchParams(body.toString()).get('payload')).data;

export function answersOf(values: z.infer<typeof inputs>): Answers {
  const answerIn = (blockId: string) => values[blockId]?.[ANSWER_ACTION];
  return {
    verbAt: (index) => answerIn(fieldId({ field: 'verb', index }))?.selected_option?.value,
    nameAt: (index) => answerIn(fieldId({ field: 'name', index }))?.value ?? undefined,
    reason: answerIn(fieldId({ field: 'reason', index: 0 }))?.value ?? undefined,
    removeNow: Boolean(answerIn(REMOVAL_BLOCK)?.selected_options?.length),
  };
}
