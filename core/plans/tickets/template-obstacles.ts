import type { Subject } from '../../model/deferrals.ts';
import { defer, repairCommand } from '../../model/deferrals.ts';
import { someOf } from '../../model/phrases.ts';
import { placeOfStack } from '../../model/place.ts';
import type { TrueText } from '../../stacks/true-text.ts';
import { differingPlaces } from '../../template/deployed-text.ts';
import { MAX_BODY_BYTES } from '../../template/limits.ts';
import { Halt } from '../halt.ts';

export const nonAsciiHalt = (operation: Subject, places: readonly string[]): Halt =>
  new Halt(
    'end',
    defer(
      operation,
      'non-ascii-template',
      `CloudFormation shows non-ASCII characters as "?", and nothing shows what the "?" in ${places.slice(0, 5).join(', ')} stands for.`,
      [
        'Give the template file or cloud assembly that was deployed. It is used only if it matches:',
        repairCommand(operation, '--template', 'FILE'),
        'If the "?" comes from a parameter, an import or a stack tag, create the resource by hand under its old name.',
      ],
    ),
  );

/** The text, provided that no `?` is left in it that may be a lost character. */
export function undamaged(operation: Subject, { text, doubts }: TrueText): string {
  if (doubts.length > 0) throw nonAsciiHalt(operation, doubts);
  return text;
}

export function movedValueHalt(subject: Subject, names: readonly string[]): Halt {
  const explanation = `The SSM value behind ${names.join(', ')} has changed since the last deploy, and any update would apply it.`;
  const cure = [
    'Deploy the new value on purpose, or name the old version in the template. Then:',
    repairCommand(subject),
  ];
  return new Halt('end', defer(subject, 'ssm-value-moved', explanation, cure));
}

export function tooLargeHalt(subject: Subject, bucket: string | undefined): Halt {
  const { account, region } = placeOfStack(subject.stackId);
  const lack = bucket ? `${bucket} is no bucket that Unwedge can use there` : 'none was given';
  const explanation = `A template over 51,200 bytes goes through a bucket of account ${account} in ${region}, and ${lack}.`;
  const cure = ['Name such a bucket:', repairCommand(subject, '--template-bucket', 'BUCKET')];
  return new Halt('end', defer(subject, 'template-too-large', explanation, cure));
}

export function mismatchHalt(subject: Subject, fileText: string, deployedText: string): Halt {
  const places = someOf(differingPlaces(fileText, deployedText));
  const explanation = `The file given with --template is not the template that is deployed. It differs in ${places}.`;
  const cure = ['Give the file of the last successful deploy:', repairCommand(subject, '--template', 'FILE')];
  return new Halt('end', defer(subject, 'template-mismatch', explanation, cure));
}

export const needsBucket = (text: string): boolean => Buffer.byteLength(text) > MAX_BODY_BYTES;
