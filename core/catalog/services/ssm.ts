import * as z from 'zod';
import type { Types } from '../description.ts';
import { allowIn } from '../grants.ts';
import { optionals, tags, text } from '../property-values.ts';

export const holdData = 'AWS::SSM::Parameter';

const parameter = () =>
  optionals({
    Name: text,
    Description: text,
    AllowedPattern: text,
    DataType: text,
    Policies: text,
    Tier: z.enum(['Standard', 'Advanced', 'Intelligent-Tiering']),
    Tags: tags,
  }).extend({ Type: z.enum(['String', 'StringList']), Value: text });

export const types = {
  'AWS::SSM::Parameter': {
    name: /^\/?(.+)$/,
    arn: 'ssm:parameter/',
    recreate: {
      schema: parameter,
      grants: ({ arn }) => [allowIn('ssm', 'AddTagsToResource ListTagsForResource PutParameter', arn)],
    },
  },
} satisfies Types;
