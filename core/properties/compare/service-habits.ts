import { type Fields, textOf } from '../../model/values.ts';
import { anyOf } from '../../model/word-list.ts';
import { fullNameOf, type Position, shapeOf } from './position.ts';

// Schemas often fail to mark these write-only: credentials, and instructions for one create, update or delete.
const UNMARKED_WRITE_ONLY = anyOf(`
  \\w*(Password|Passphrase|PrivateKey|SecretKey|ClientSecret|SecretAccessKey|AuthToken|ClientToken)
  ApplyImmediately AllowMajorVersionUpgrade DeleteAutomatedBackups Force\\w+ Skip\\w+ \\w*Final\\w*Snapshot\\w*
`);
const UNMARKED_BY_TYPE = anyOf(
  'AWS::Glue::Table.OpenTableFormatInput AWS::Budgets::Budget.NotificationsWithSubscribers',
);

export const isNeverReturned = (at: Position): boolean =>
  UNMARKED_WRITE_ONLY.test(at.name) || UNMARKED_BY_TYPE.test(fullNameOf(at));

// The handlers of these return every plain value that is set, as it was given.
const FAITHFUL_TYPES = anyOf(`
  AWS::(IAM|SQS|SNS|S3|Logs|KMS|ECR|StepFunctions)::(Role|User|Group|Queue|Topic|Bucket|LogGroup|Key|Repository|StateMachine)
  AWS::Lambda::(Function|Permission|Url) AWS::DynamoDB::Table AWS::Events::Rule AWS::CloudWatch::Alarm
  AWS::EC2::SecurityGroup\\w*
`);
// Taking one of these away opens a resource up, and every type that has one returns it.
const GUARDS = anyOf('PermissionsBoundary WebACLId AuthorizerId \\w*DeletionProtection\\w*');

export const returnsWhatItIsGiven = (type: string): boolean => FAITHFUL_TYPES.test(type);

/** Whether anything shows that a read returns this value when it is set. Many handlers leave one out and do not say so. */
export function isKnownToBeReturned(at: Position): boolean {
  const { type, returned = [] } = at.around;
  return (
    returnsWhatItIsGiven(type) ||
    GUARDS.test(at.name) ||
    returned.includes(shapeOf(at)) ||
    returned.includes(at.path.join('.'))
  );
}

/** A database that may upgrade itself moves to later minor versions of its engine. */
export function automaticChanges(declared: Fields, live: Fields): string[] {
  const [before, after] = [textOf(declared.EngineVersion), textOf(live.EngineVersion)];
  if (textOf(live.AutoMinorVersionUpgrade) !== 'true' || before === undefined || after === undefined) return [];
  const lineOf = (version: string) => version.replace(/\.\d+$/, '.');
  const isLater = after.localeCompare(before, 'en', { numeric: true }) > 0;
  return isLater && lineOf(before) === lineOf(after) ? ['EngineVersion'] : [];
}
