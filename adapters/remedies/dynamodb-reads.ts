import { DescribeTableCommand, DynamoDBClient, type TableDescription } from '@aws-sdk/client-dynamodb';
import type { Fields } from '../../core/model/values.ts';
import { isResolved } from '../../core/template/unresolved.ts';
import { unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

export const describeTable = async (session: AwsSession, TableName: string) =>
  (
    await unlessError('dynamodb:DescribeTable', ['ResourceNotFoundException'], () =>
      session.client(DynamoDBClient).send(new DescribeTableCommand({ TableName })),
    )
  )?.Table;

/** Keys that cannot be resolved are not held against it. */
export function misfitsOf(live: TableDescription, declared: Fields): string[] {
  const { KeySchema, AttributeDefinitions } = declared;
  const keys = isResolved([KeySchema, AttributeDefinitions]) ? keysOf(declared) : keysOf(live);
  return [
    ...(keys === keysOf(live) ? [] : ['KeySchema']),
    ...(declared.StreamSpecification && !live.StreamSpecification?.StreamEnabled ? ['StreamSpecification'] : []),
  ];
}

function keysOf({
  KeySchema = [],
  AttributeDefinitions = [],
}: Pick<TableDescription, 'KeySchema' | 'AttributeDefinitions'>): string {
  const types = new Map(AttributeDefinitions.map(({ AttributeName, AttributeType }) => [AttributeName, AttributeType]));
  return JSON.stringify(KeySchema.map(({ KeyType, AttributeName: name }) => [KeyType, name, types.get(name)]).sort());
}
