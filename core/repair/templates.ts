import { needsBucket, tooLargeHalt, undamaged } from '../plans/tickets/template-obstacles.ts';
import { matchesDeployedText } from '../template/deployed-text.ts';
import { loadForensic, stackChanged } from './evidence.ts';
import type { Step } from './step.ts';

export const GIVEN_TEMPLATE = 'given.template';
/** The true text at the time of the consent, from which a redeploy starts. */
export const BASE_TEMPLATE = 'base.template';

/** The file that the person supplied or the operation last deployed, if that is what the stack has now. */
export async function trustedText(step: Step, deployedText: string): Promise<string | undefined> {
  const { trustedTemplate } = step.operation;
  const text = trustedTemplate && (await loadForensic(step, trustedTemplate));
  return text && matchesDeployedText(text, deployedText) ? text : undefined;
}

/** The deployed template's true text. */
export async function currentText(step: Step): Promise<string> {
  const deployedText = await step.cloud.stacks.getTemplate(step.operation.stackId, 'Original');
  const text = await trustedText(step, deployedText);
  if (text) return text;
  const { trustedTemplate, history } = step.operation;
  // Until an operation has rested, the only template that its consent covers is the one it knows, if it knows one.
  if (trustedTemplate && !history.some(({ phase }) => phase === 'flip-applied')) throw stackChanged(step);
  return undamaged(step.operation, deployedText);
}

/** The bucket that a template of this size has to go through, or undefined if it fits in the request. */
export async function bucketFor(step: Step, text: string): Promise<string | undefined> {
  if (!needsBucket(text)) return undefined;
  const usable = await usableBucket(step);
  if (usable) return usable;
  throw tooLargeHalt(step.operation, namedBucket(step));
}

const namedBucket = ({ operation, cloud }: Pick<Step, 'operation' | 'cloud'>) =>
  operation.templateBucket ?? cloud.options.templateBucket;

export async function usableBucket(step: Pick<Step, 'operation' | 'cloud'>): Promise<string | undefined> {
  const bucket = namedBucket(step);
  return bucket && (await step.cloud.writer.canStageIn(bucket)) ? bucket : undefined;
}
