import { isCreatedByPut, isImportedByName } from '../../catalog/custom-names.ts';
import { factsOf } from '../../catalog/facts.ts';
import { descriptionOf } from '../../catalog/types.ts';
import { commandIn } from '../../model/cure.ts';
import { UnwedgeError } from '../../model/errors.ts';
import type { Presence } from '../../model/ports/prober.ts';
import { PATH_SEPARATOR } from '../../stacks/tree.ts';
import type { DeployEffect } from './foresee.ts';
import { type Holder, holderOf } from './name-holder.ts';
import type { Note } from './notes.ts';
import { isChanging, type Outlook } from './outlook.ts';
import { type Ruling, rule } from './rules.ts';
import { type WantedName, wantedNames } from './wanted-names.ts';

const rootOf = (path: string) => path.split(PATH_SEPARATOR)[0];

/** What can come back under its old name is identified by that name. Other types may share one, as APIs do. */
function isSameName(a: WantedName, b: WantedName): boolean {
  const { recreate, cloudControl, hangsOn } = descriptionOf(a.type);
  const isUnique = Boolean(recreate ?? cloudControl) && !hangsOn && !isCreatedByPut(a.type);
  return isUnique && a.type === b.type && a.name === b.name;
}

/** The names that the deploy of one stack needs and that something has already. */
export async function takenNames(effect: DeployEffect, outlook: Outlook): Promise<Note[]> {
  const { cloud } = outlook;
  const survey = cloud.prober.survey();
  const all = wantedNames(effect, cloud.place);
  const notes = all.map(async (wanted): Promise<Note[]> => {
    const { logicalId, type, name, ids, properties } = wanted;
    const where = { stackName: effect.deployed.stack.name, stackPath: effect.path, logicalId, resourceType: type };
    const first = all.find((one) => isSameName(one, wanted)) ?? wanted;
    if (first !== wanted) {
      const explanation = `${first.logicalId} and ${logicalId} both need the name ${name}.`;
      return [{ ...where, ...rule('blockers', 'name-taken', explanation, [`Give ${logicalId} another name.`]) }];
    }
    for (const physicalId of factsOf(type).probe === 'own' ? ids : ids.slice(0, 1)) {
      const [presence] = await survey.check([{ type, physicalId, properties, singly: true }]);
      if (!presence || presence.state === 'not-read') continue;
      const ruling = await ruleOnName(wanted, physicalId, presence, effect, outlook);
      return ruling ? [{ ...where, physicalId, ...ruling }] : [];
    }
    return [];
  });
  return (await Promise.all(notes)).flat();
}

async function ruleOnName(wanted: WantedName, id: string, presence: Presence, effect: DeployEffect, outlook: Outlook) {
  const { logicalId, type, name } = wanted;
  if (presence.state === 'unknown') {
    // Cloud Control also fails where a type is not identified by its name.
    if (presence.cause === 'ambiguous' && factsOf(type).probe === 'generic') return undefined;
    return rule('warnings', 'cannot-tell', `It is not known whether the name ${name} is free: ${presence.evidence}`);
  }
  if (presence.state === 'gone' && presence.reversal) {
    const restore = commandIn(
      outlook.cloud.place.region,
      'aws',
      'secretsmanager',
      'restore-secret',
      '--secret-id',
      name,
    );
    return rule('blockers', 'name-taken', `A secret keeps the name ${name} until its recovery window ends.`, [
      `Give ${logicalId} another name. Or restore the secret, and import it with cdk import or an IMPORT change set:`,
      restore,
    ]);
  }
  if (presence.state !== 'present') return undefined;
  if (wanted.isHeldByItself) {
    const explanation = `This deploy replaces ${logicalId} and keeps its name, ${name}, which CloudFormation refuses.`;
    return rule('blockers', 'name-taken', explanation, [`Give ${logicalId} another name, or undo what replaces it.`]);
  }
  const holder = await holderOf(wanted, id, outlook).catch((error: unknown) => {
    if (error instanceof UnwedgeError) return 'unknown' as const;
    throw error;
  });
  if (typeof holder === 'object') return ruleOnHeld(wanted, holder, effect, outlook);
  const whose = holder === 'none' ? 'no stack in this region holds it' : 'it is not known whether a stack holds it';
  return ruleOnLoose(
    wanted,
    `${logicalId} needs the name ${name}, which exists already, and ${whose}.`,
    effect,
    outlook,
  );
}

async function ruleOnHeld(wanted: WantedName, holder: Holder, effect: DeployEffect, outlook: Outlook): Promise<Ruling> {
  const { logicalId, name } = wanted;
  const theirs = outlook.effects.get(holder.stack.id);
  const path = theirs?.path ?? holder.stack.name;
  const taken = `${logicalId} needs the name ${name}, which the stack ${path} holds as ${holder.logicalId}.`;
  const rename = `Give ${logicalId} another name.`;
  const move = `To move the resource: deploy ${holder.logicalId} with DeletionPolicy: Retain, remove it from ${path} in the next deploy, and then import it as ${logicalId}.`;
  if (theirs && rootOf(theirs.path) === rootOf(effect.path)) {
    const cure =
      theirs === effect ? `Keep the logical id ${holder.logicalId}, or give ${logicalId} another name.` : rename;
    return rule('blockers', 'name-taken', `${taken} CloudFormation creates before it deletes.`, [cure, move]);
  }
  const { fate, danger } = theirs?.prospects.get(holder.logicalId) ?? {};
  const isLetGo = fate === 'removed' || fate === 'replaced';
  if (isLetGo && !danger) {
    return ruleOnLoose(wanted, `${taken} Deploy ${path} first, which lets go of it and retains it.`, effect, outlook);
  }
  if (theirs ? fate !== 'kept' : await isChanging(holder.stack, outlook)) {
    const explanation = `${taken} The deploy of that stack ${isLetGo ? 'deletes' : 'may delete'} it.`;
    return rule('warnings', 'deploy-order', explanation, [`Deploy ${path} first, and let it finish.`]);
  }
  return { ...rule('blockers', 'name-taken', taken, [rename, move]), otherStacks: [holder.stack.name] };
}

/** For a resource that no stack will hold. */
function ruleOnLoose(wanted: WantedName, taken: string, effect: DeployEffect, { importsExisting }: Outlook): Ruling {
  const { logicalId, type, isLiteral, isRetained } = wanted;
  if (isCreatedByPut(type)) {
    return rule('warnings', 'name-taken', `${taken} The deploy either overwrites it or fails.`);
  }
  const rename = `Give ${logicalId} another name.`;
  if (effect.plans?.some((planned) => planned.logicalId === logicalId && planned.action !== 'add')) {
    return rule('blockers', 'name-taken', `${taken} A replacement cannot import it.`, [rename]);
  }
  const isAutomatic = isImportedByName(type);
  const steps = [
    !isRetained && `Give ${logicalId} DeletionPolicy: Retain.`,
    isAutomatic && !isLiteral && 'Write its name as plain text, with no Ref or other function.',
    isAutomatic
      ? 'Deploy with --import-existing-resources (cdk deploy takes it, and so does create-change-set).'
      : 'Import it with cdk import or an IMPORT change set: a deploy cannot import this type by its name.',
  ].flatMap((step) => step || []);
  if (importsExisting && isRetained) {
    const isReady = isAutomatic && isLiteral;
    return rule('warnings', 'imports-existing', `${taken} It is to be imported.`, isReady ? [] : steps);
  }
  const tell = importsExisting || !isAutomatic ? [] : ['Pass --import-existing-resources to the pre-flight too.'];
  return rule('blockers', 'name-taken', taken, [`${rename} Or, to import what exists:`, ...steps, ...tell]);
}
