import { placeOfStack } from '../model/place.ts';
import { someOf } from '../phrases.ts';
import { differingPlaces, matchesDeployedText } from '../template/deployed-text.ts';
import { readDocument } from '../template/document.ts';
import { MAX_BODY_BYTES } from '../template/limits.ts';
import type { Subject } from './deferrals.ts';
import { defer, repairCommand } from './deferrals.ts';
import { loadForensic, stackChanged } from './evidence.ts';
import { Halt } from './halt.ts';
import { doubtfulPlaces } from './lost-text.ts';
import type { Step } from './step.ts';

export const GIVEN_TEMPLATE = 'given.template';
/** The true text at the time of the consent, from which a redeploy starts. */
export const BASE_TEMPLATE = 'base.template';

export const nonAsciiHalt = (operation: Subject, places: readonly string[]): Halt =>
  new Halt(
    'end',
    defer(
      operation,
      'non-ascii-template',
      `CloudFormation shows non-ASCII characters as "?", and there is a "?" in ${places.slice(0, 5).join(', ')}.`,
      [
        'Give the template file that was deployed. It is used only if it matches:',
        repairCommand(operation, '--template', 'FILE'),
      ],
    ),
  );

/** The file that the person supplied or the operation last deployed, if that is what the stack has now. */
export async function trustedText(step: Step, deployedText: string): Promise<string | undefined> {
  const { trustedTemplate } = step.operation;
  const text = trustedTemplate && (await loadForensic(step, trustedTemplate));
  return text && matchesDeployedText(text, deployedText) ? text : undefined;
}

/** The text as GetTemplate gave it, provided that it cannot have lost a character. */
export function undamaged(operation: Subject, deployedText: string): string {
  const places = doubtfulPlaces(readDocument(deployedText).value);
  if (places.length > 0) throw nonAsciiHalt(operation, places);
  return deployedText;
}

/** The deployed template's true text. */
export async function currentText(step: Step): Promise<string> {
  const deployedText = await step.cloud.stacks.getTemplate(step.operation.stackId, 'Original');
  const text = await trustedText(step, deployedText);
  if (text) return text;
  // Until an operation has rested, the only template that its consent covers is the one it knows.
  if (!step.operation.history.some(({ phase }) => phase === 'flip-applied')) throw stackChanged(step);
  return undamaged(step.operation, deployedText);
}

/** The bucket that a template of this size has to go through, or undefined if it fits in the request. */
export async function bucketFor(step: Step, text: string): Promise<string | undefined> {
  if (!needsBucket(text)) return undefined;
  const usable = await usableBucket(step);
  if (usable) return usable;
  throw tooLargeHalt(step.operation, namedBucket(step));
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

const namedBucket = ({ operation, cloud }: Pick<Step, 'operation' | 'cloud'>) =>
  operation.templateBucket ?? cloud.options.templateBucket;

export async function usableBucket(step: Pick<Step, 'operation' | 'cloud'>): Promise<string | undefined> {
  const bucket = namedBucket(step);
  return bucket && (await step.cloud.writer.canStageIn(bucket)) ? bucket : undefined;
}
