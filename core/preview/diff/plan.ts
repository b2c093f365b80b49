import { factsOf } from '../../catalog/facts.ts';
import type { TypeSchema } from '../../catalog/schema.ts';
import { NESTED_STACK_TYPE } from '../../model/stack.ts';
import { type DeployedStack, isTracked } from '../../stacks/deployed.ts';
import type { TemplateResource } from '../../template/parse.ts';
import { type Reference, referencesIn } from '../../template/references.ts';
import { type Edit, editsBetween, type Moves } from './edits.ts';
import { replacementBy } from './replacement.ts';
import type { Action, Caveat, Change } from './report.ts';
import { likeness, withItsInputs } from './sameness.ts';
import type { Stage } from './sides.ts';
import { isServerless } from './transforms.ts';

export type PlannedEdit = Edit & Pick<Change, 'replaces' | 'isAttribute'>;

/** What the deploy does to one resource, as far as the two templates tell. */
export interface Planned {
  logicalId: string;
  resourceType: string;
  physicalId?: string;
  /** The type of what the stack holds under this logical id, if it holds anything. */
  heldType?: string;
  action: Action;
  edits: PlannedEdit[];
  notes: string[];
}

type Outcome = Partial<Planned> & { action: Action };

/** An update in place leaves these attributes as they are, and a replacement changes them. */
const IDENTITY = /^(?!Stream|Latest|Default|Outputs\.)\w*(Arn|Id|Name|Url)$/i;
const NO_FIXED_PROPERTIES = [NESTED_STACK_TYPE, 'AWS::CDK::Metadata'];

const ATTRIBUTES = ['Metadata', 'DeletionPolicy', 'UpdateReplacePolicy', 'UpdatePolicy', 'CreationPolicy'] as const;
const attributesOf = (resource: TemplateResource) =>
  Object.fromEntries(ATTRIBUTES.map((name) => [name, resource[name]]));

/** Plans each resource after those that it refers to, so that a replacement knocks on through every reference. */
export async function planDeploy(
  stage: Stage,
  schemaOf: (type: string) => Promise<TypeSchema | undefined>,
  caveats: Caveat[],
) {
  const { deployed, before, after, transforms, unsettled } = stage;
  const held = new Map(deployed.resources.filter(isTracked).map((resource) => [resource.logicalId, resource]));
  const plans = new Map<string, Planned>();
  const begun = new Set<string>();

  const moves: Moves = ({ logicalId, attribute }: Reference) => {
    if (unsettled.has(logicalId)) return 'maybe';
    const { action = 'none', edits = [], resourceType = '' } = plans.get(logicalId) ?? {};
    const isIdentity = attribute === undefined || IDENTITY.test(attribute);
    if (action === 'add' || action === 'replace') return isIdentity || action === 'add' ? 'yes' : 'maybe';
    if (action === 'unknown' || action === 'may-replace') return 'maybe';
    const isUpdated = edits.some(({ isAttribute }) => !isAttribute);
    return isUpdated && (!isIdentity || factsOf(resourceType).unprobeable === 'custom') ? 'maybe' : 'no';
  };

  async function plan(logicalId: string): Promise<void> {
    const next = after.template.Resources[logicalId];
    const resource = held.get(logicalId);
    const resourceType = (next && !isServerless(next.Type) ? next.Type : resource?.type) ?? next?.Type;
    if (begun.has(logicalId) || resourceType === undefined) return;
    begun.add(logicalId);
    for (const reference of referencesIn(next, after.resolver.isTrue)) await plan(reference.logicalId);
    const outcome = next ? await ofDeclared(logicalId, next) : ofUndeclared(logicalId);
    plans.set(logicalId, {
      logicalId,
      resourceType,
      physicalId: resource?.physicalId,
      heldType: resource?.type,
      edits: [],
      notes: [],
      ...outcome,
    });
  }

  function ofUndeclared(logicalId: string): Outcome {
    const fate = transforms?.fateOf(logicalId) ?? 'removed';
    if (fate === 'unknown') return { action: 'unknown', notes: ['A transform decides what becomes of it.'] };
    return { action: fate === 'kept' ? 'none' : 'remove' };
  }

  async function ofDeclared(logicalId: string, next: TemplateResource): Promise<Outcome> {
    // What a transform used to generate has no original to go by.
    const side = logicalId in before.template.Resources ? before : deployed;
    const old = side.template.Resources[logicalId];
    const exists = held.has(logicalId);
    const isWanted = willExist(next, old, side, exists);
    if (isWanted === undefined) {
      return { action: 'unknown', notes: [`Its condition ${next.Condition} cannot be decided before the deploy.`] };
    }
    if (!isWanted) return { action: exists ? 'remove' : 'none' };
    // Some Serverless types, such as a layer, leave no resource under their own logical id.
    if (!old || !(exists || (isServerless(next.Type) && side.resolver.isActive(logicalId)))) return { action: 'add' };
    if (old.Type !== next.Type && !isServerless(old.Type) && !isServerless(next.Type)) {
      return { action: 'replace', notes: [`It is a ${old.Type} now, and CloudFormation refuses a change of type.`] };
    }

    const sides = { ...stage, before: side };
    const { edits, lostText } = editsBetween(old.Properties ?? {}, next.Properties ?? {}, sides, moves);
    const ofAttributes = editsBetween(attributesOf(old), attributesOf(next), sides, moves).edits;
    if (lostText.length > 0) {
      const explanation = `CloudFormation shows non-ASCII text as "?", so ${lostText.join(', ')} is taken to be unchanged.`;
      caveats.push({ logicalId, explanation });
    }
    const all = [...edits, ...ofAttributes.map((edit) => ({ ...edit, isAttribute: true }))];
    const isGenerated = isServerless(next.Type) || isServerless(old.Type);
    if (isGenerated && (edits.length > 0 || old.Type !== next.Type || !transforms?.keepsSettings)) {
      return { action: 'unknown', edits: all, notes: ['The Serverless transform decides what this changes.'] };
    }
    if (edits.length > 0 && !NO_FIXED_PROPERTIES.includes(next.Type)) {
      const schema = await schemaOf(next.Type);
      for (const edit of edits) Object.assign(edit, { replaces: replacementBy(edit, schema) });
    }
    return { action: actionOf(all), edits: all };
  }

  function willExist(next: TemplateResource, old: TemplateResource | undefined, side: DeployedStack, exists: boolean) {
    const truth = next.Condition === undefined || after.resolver.isTrue(next.Condition);
    if (truth !== undefined) return truth;
    const ours = withItsInputs({ Condition: old?.Condition }, side.template);
    const theirs = withItsInputs({ Condition: next.Condition }, after.template);
    const mayTurn = referencesIn(theirs).some(({ logicalId }) => unsettled.has(logicalId));
    return mayTurn || likeness(ours, theirs) === 'different' ? undefined : exists;
  }

  for (const logicalId of [...Object.keys(after.template.Resources), ...held.keys()]) await plan(logicalId);
  return { plans: [...plans.values()], moves };
}

function actionOf(edits: PlannedEdit[]): Action {
  if (edits.some(({ replaces }) => replaces === 'always')) return 'replace';
  if (edits.some(({ replaces }) => replaces === 'maybe')) return 'may-replace';
  if (edits.length === 0) return 'none';
  return edits.some(({ isCertain }) => isCertain) ? 'update' : 'may-update';
}
