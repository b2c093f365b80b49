import { tags as tagsSchema } from '../../core/catalog/property-values.ts';
import type { PropertiesOf, RecreatableType } from '../../core/catalog/remedies.ts';
import { isMadeByCloudControl, isRecreatableByName, isRestorable, OPERATION_TAG } from '../../core/catalog/remedies.ts';
import type { Blueprint, Fence, Remedies, RestoreJournal } from '../../core/model/ports/remedies.ts';
import type { AwsSession } from '../aws/session.ts';
import { awsServiceReads } from '../cloudcontrol/service-reads.ts';
import type { Recreator, Setting, Work } from './recreator.ts';
import { fencedWrite, NotYet, parse, unsupported } from './recreator.ts';
import { RECREATORS, RESTORERS } from './registry.generated.ts';

// Service Catalog puts such tags on its stacks, and nobody but AWS may set one.
const RESERVED_TAG = /^aws:/i;

const tagsFor = (blueprint: Blueprint, operationId: string) => ({
  ...declaredTags(blueprint),
  [OPERATION_TAG]: operationId,
});

const byCloudControl = () => import('./cloud-control.ts');

const readOnly: Fence = () => Promise.reject(new Error('A check must not write.'));

const declaredTags = ({ stackTags = {}, properties }: Blueprint) => ({
  ...Object.fromEntries(Object.entries(stackTags).filter(([key]) => !RESERVED_TAG.test(key))),
  ...tagsSchema.parse(properties.Tags ?? {}),
});

async function setAll(settings: Iterable<Setting> = []): Promise<'done'> {
  for (const setting of settings) {
    if (!(await setting.isSet())) await setting.set();
  }
  return 'done';
}

export function awsRemedies(session: AwsSession): Remedies {
  function workOn<Properties>(blueprint: Blueprint, properties: Properties, fence: Fence): Work<Properties> {
    const { type, physicalId: id, attachments = [] } = blueprint;
    const livePolicy = () => awsServiceReads(session).policyOf(type, id);
    return { session, id, properties, attachments, livePolicy, write: fencedWrite(fence) };
  }

  async function prepare<Type extends RecreatableType>(type: Type, blueprint: Blueprint, fence: Fence) {
    const recreator: Recreator<Type> = await RECREATORS[type]();
    return { recreator, work: workOn(blueprint, parse<PropertiesOf<Type>>(blueprint), fence) };
  }

  async function recreate(type: RecreatableType, blueprint: Blueprint, operationId: string, fence: Fence) {
    const { recreator, work } = await prepare(type, blueprint, fence);
    const ownTags = tagsFor(blueprint, operationId);
    let tags = await recreator.tags(work, ownTags);
    if (!tags) {
      await recreator.create(work, ownTags);
      // SQS and SNS answer a create with someone else's resource if its settings match, so only the tag proves ours.
      tags = await recreator.tags(work, ownTags);
    }
    if (!tags) return 'not-yet';
    if (tags[OPERATION_TAG] !== operationId) return 'untagged';
    return setAll(await recreator.settings?.(work));
  }

  async function restoreBackup(
    type: RecreatableType,
    blueprint: Blueprint,
    operationId: string,
    journal: RestoreJournal,
    fence: Fence,
  ) {
    const { recreator, work } = await prepare(type, blueprint, fence);
    const { fromBackup } = recreator;
    if (!fromBackup || !blueprint.backup) throw unsupported(`${type} from a backup`);
    const tags = tagsFor(blueprint, operationId);
    return (await fromBackup.restore(work, blueprint.backup, journal)) ?? setAll(await fromBackup.settings(work, tags));
  }

  /** Undefined if the resource is not there. */
  async function lacks(blueprint: Blueprint): Promise<string[] | undefined> {
    const { type, properties } = blueprint;
    if (isRestorable(type)) return (await RESTORERS[type]()).lacks(workOn(blueprint, properties, readOnly));
    if (isMadeByCloudControl(type)) return (await byCloudControl()).lacks(session, blueprint);
    if (!isRecreatableByName(type)) throw unsupported(type);
    const { recreator, work } = await prepare(type, blueprint, readOnly);
    if (!(await recreator.tags(work, {}))) return undefined;
    const names = new Set<string>();
    const settings = blueprint.backup
      ? recreator.fromBackup?.settings(work, declaredTags(blueprint))
      : recreator.settings?.(work);
    for (const setting of (await settings) ?? []) {
      if ((await setting.isSet()) === false) names.add(setting.name);
    }
    return [...names];
  }

  return {
    async restore(blueprint, fence) {
      if (!isRestorable(blueprint.type)) throw unsupported(blueprint.type);
      const { restore } = await RESTORERS[blueprint.type]();
      const work = workOn(blueprint, blueprint.properties, fence);
      return restore(work).then((exists) => (exists ? 'done' : 'gone'), notYet);
    },
    async recreate(blueprint, operationId, fence, note) {
      if (isMadeByCloudControl(blueprint.type)) {
        const request = { session, blueprint, tags: tagsFor(blueprint, operationId), write: fencedWrite(fence), note };
        return (await byCloudControl()).create(request).catch(notYet);
      }
      if (!isRecreatableByName(blueprint.type)) throw unsupported(blueprint.type);
      return recreate(blueprint.type, blueprint, operationId, fence).catch(notYet);
    },
    async restoreBackup(blueprint, operationId, journal, fence) {
      if (!isRecreatableByName(blueprint.type)) throw unsupported(blueprint.type);
      return restoreBackup(blueprint.type, blueprint, operationId, journal, fence).catch(notYet);
    },
    async unfinished(blueprint) {
      const names = await lacks(blueprint).catch(notYet);
      return Array.isArray(names) ? names : ['the resource itself'];
    },
  };
}

function notYet(error: unknown): 'not-yet' {
  if (error instanceof NotYet) return 'not-yet';
  throw error;
}
