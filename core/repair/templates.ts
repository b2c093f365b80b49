import { needsBucket, tooLargeHalt, undamaged } from '../plans/tickets/template-obstacles.ts';
import { type DeployedStack, loadDeployed } from '../stacks/deployed.ts';
import { type TrueTexts, trueTextsOf } from '../stacks/true-text.ts';
import { matchesDeployedText } from '../template/deployed-text.ts';
import { idleStack, loadForensic, stackChanged } from './evidence.ts';
import type { Step } from './step.ts';

export const GIVEN_TEMPLATE = 'given.template';
/** The true text at the time of the consent, from which a redeploy starts. */
export const BASE_TEMPLATE = 'base.template';
export const BASE_PROCESSED = 'base.processed.template';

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
  return deployedText.includes('?') ? undamaged(step.operation, (await currentTexts(step)).original) : deployedText;
}

/** Both stages of the deployed template, settled as for the ticket. */
export async function currentTexts(step: Step, known?: DeployedStack): Promise<TrueTexts> {
  const { cloud, operation } = step;
  const deployed = known ?? (await loadDeployed((await idleStack(step)).stack, cloud));
  const originalText = await cloud.stacks.getTemplate(operation.stackId, 'Original');
  return trueTextsOf(deployed, originalText, await trustedText(step, originalText), cloud);
}

/** The true text of what a transform made. */
export async function processedText(step: Step, returnedText: string): Promise<string> {
  if (!returnedText.includes('?')) return returnedText;
  const saved = await step.forensics.load(step.operation.id, BASE_PROCESSED);
  if (saved && matchesDeployedText(saved, returnedText)) return saved;
  const { text, doubts } = (await currentTexts(step)).processed;
  if (!matchesDeployedText(text, returnedText)) throw stackChanged(step);
  return undamaged(step.operation, { text, doubts });
}

/** The stack with the trusted text in place of one that may have lost characters. */
export async function withTrustedText(step: Step, deployed: DeployedStack): Promise<DeployedStack> {
  const templateText = deployed.templateText.includes('?') && (await trustedText(step, deployed.templateText));
  return templateText
    ? loadDeployed(deployed.stack, step.cloud, { resources: deployed.resources, templateText })
    : deployed;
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
