import { UnwedgeError } from '../../model/errors.ts';
import type { Finding } from '../../model/finding.ts';
import { idsOf } from '../../model/operation.ts';
import type { Cloud } from '../../model/ports/cloud.ts';
import type { Stack } from '../../model/stack.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import { failedInRollback } from '../../stacks/failed-rollback.ts';
import { ownerOf } from '../../stacks/owners.ts';
import { cleanupOf, isHarmless } from '../../stacks/rollback-cleanup.ts';
import { readersOfMovedValues } from '../../stacks/ssm-references.ts';
import { ROLLBACK_FAILED } from '../../stacks/status.ts';
import { type TrueTexts, trueTextsOf } from '../../stacks/true-text.ts';
import { matchesDeployedText } from '../../template/deployed-text.ts';
import { parseTemplate, type Template } from '../../template/parse.ts';

/** What is true of a whole stack, and bears on the verbs of each of its findings. */
export interface Situation {
  deployed: DeployedStack;
  root: Stack;
  confirmed: Finding[];
  /** Those whose probe gave no answer this time. */
  unanswered: Finding[];
  namesakes: Finding[];
  missingDependencies: Finding[];
  /** The template before transforms: the one that an edit splices. */
  original: Template;
  originalText: string;
  /** The file that a person says is the deployed template. */
  givenText?: string;
  /** Both stages of the template, with each `?` settled as far as there is evidence. */
  texts: TrueTexts;
  templateBucket?: string;
  /** The live resources to which any update would give a new SSM value. */
  movedReaders: string[];
  /** Present when a repair can continue the failed rollback. */
  failedRollback?: string[];
}

export async function rootOf(stack: Stack, { stacks }: Cloud): Promise<Stack> {
  const root = stack.rootId ? await stacks.describeStack(stack.rootId) : stack;
  if (root) return root;
  throw new UnwedgeError('UnknownStack', `The root stack of ${stack.name} does not exist.`);
}

async function originalTextOf(
  { templateText, originalText, stack }: DeployedStack,
  { stacks }: Cloud,
): Promise<string> {
  if (originalText !== undefined) return originalText;
  // What a transform has processed always comes back as JSON.
  return templateText.trimStart().startsWith('{') ? stacks.getTemplate(stack.id, 'Original') : templateText;
}

/** A date that cannot be read must not hold up a restore. It is asked for again before each update. */
async function movedReadersIn(deployed: DeployedStack, confirmed: Finding[], { stacks }: Cloud): Promise<string[]> {
  if (!deployed.templateText.includes('resolve:ssm:')) return [];
  return readersOfMovedValues(deployed, (id) => !idsOf(confirmed).includes(id), stacks).catch((error) => {
    if (error instanceof UnwedgeError) return [];
    throw error;
  });
}

export async function readSituation(
  deployed: DeployedStack,
  findings: readonly Finding[],
  cloud: Cloud,
  givenText?: string,
) {
  const { stack, resources } = deployed;
  const confirmed = findings.filter(({ verdict }) => verdict === 'confirmed');
  const [root, originalText, rights, movedReaders] = await Promise.all([
    rootOf(stack, cloud),
    originalTextOf(deployed, cloud),
    cloud.repairRights?.(),
    movedReadersIn(deployed, confirmed, cloud),
  ]);
  const knownText = givenText !== undefined && matchesDeployedText(givenText, originalText) ? givenText : undefined;
  const situation: Situation = {
    deployed,
    root,
    original: originalText === deployed.templateText ? deployed.template : parseTemplate(originalText),
    originalText,
    givenText,
    texts: await trueTextsOf(deployed, originalText, knownText, cloud),
    templateBucket: rights?.templateBucket,
    movedReaders,
    confirmed,
    unanswered: findings.filter(({ verdict, doubt }) => verdict === 'unconfirmed' && doubt !== 'never-read'),
    namesakes: findings.filter(isNamesake),
    missingDependencies: findings.filter(({ verdict }) => verdict === 'dependency-missing'),
  };
  // Only a repair of deletions continues a rollback.
  if (confirmed.length === 0 || root.status !== ROLLBACK_FAILED || ownerOf(root) || dependencyInTheWay(situation))
    return situation;
  if (!isHarmless(await cleanupOf(root, cloud.stacks))) return situation;
  return { ...situation, failedRollback: idsOf(await failedInRollback(stack.id, resources, cloud.stacks)).sort() };
}

/** Something exists under the stack's name for it: a stranger's, or what a repair that has ended left half made. */
export const isNamesake = ({ verdict, canBeAdopted }: Finding): boolean =>
  verdict === 'replaced' || canBeAdopted === true;

/** Something outside the stack without which an update, or the rest of its rollback, would fail. */
export function dependencyInTheWay({ missingDependencies, confirmed, root }: Situation): Finding | undefined {
  const deleted = new Set(idsOf(confirmed));
  return missingDependencies.find(({ missing, logicalId }) => {
    if (missing?.kind === 'service-role') return true;
    if (deleted.has(logicalId)) return false;
    return (
      missing?.kind === 'dynamic-reference' || (missing?.kind === 'rollback-code' && root.status === ROLLBACK_FAILED)
    );
  });
}
