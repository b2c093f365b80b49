import * as z from 'zod';

/** A statement of an IAM policy that allows something. */
export const grantSchema = z.object({
  Effect: z.literal('Allow'),
  Action: z.array(z.string()),
  Resource: z.array(z.string()),
  Condition: z.record(z.string(), z.record(z.string(), z.union([z.string(), z.array(z.string())]))).optional(),
});
export type Grant = z.infer<typeof grantSchema>;

export const allow = (Action: string[], Resource: string[], Condition?: Grant['Condition']): Grant => ({
  Effect: 'Allow',
  Action,
  Resource,
  ...(Condition && { Condition }),
});

export const policyDocument = <Statement>(Statement: Statement[]) => ({ Version: '2012-10-17', Statement });

/** Holds only for a call that an AWS service makes on the caller's behalf. */
export const THROUGH_A_SERVICE = { Bool: { 'aws:ViaAWSService': 'true' } };
