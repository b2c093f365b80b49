import pMap from 'p-map';
import { factsOf } from '../../catalog/facts.ts';
import { isRestorable } from '../../catalog/remedies.ts';
import { descriptionOf, isNewAttribute } from '../../catalog/types.ts';
import type { Finding } from '../../model/finding.ts';
import { idsOf } from '../../model/operation.ts';
import { isCustomResource } from '../../model/stack.ts';
import type { Deferral, ItemFacts, TicketItem } from '../../model/ticket.ts';
import { ticketItemSchema } from '../../model/ticket.ts';
import { own } from '../../model/values.ts';
import type { Verb } from '../../model/verbs.ts';
import { type DeployedStack, isTracked } from '../../stacks/deployed.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';
import { referencesIn } from '../../template/references.ts';
import { blueprintsOf, withRecordedValues } from './blueprints.ts';
import { forgetObstacle } from './edit-obstacle.ts';
import { leftBehindBy } from './left-behind.ts';
import { examineNamesake } from './namesakes.ts';
import type { newIdTracer } from './new-id.ts';
import { EVERY_VALUE } from './new-id.ts';
import type { Pinning } from './pins.ts';
import { usesIn } from './pins.ts';
import { attachmentsOf, recreationOf, whyNotByName } from './recreation.ts';
import { restorationOf } from './restoration.ts';
import type { Situation } from './situation.ts';
import { whatIsLost } from './steps.ts';

/** What a ticket's items are worked out from, beside the situation. */
export interface ItemSources extends ScanPorts {
  pinning: Pinning;
  trace: ReturnType<typeof newIdTracer>;
}

/** An item for each confirmed deletion, with the verbs that suit it taken by itself. It may have none. */
export async function deletedItems(situation: Situation, sources: ItemSources): Promise<TicketItem[]> {
  const { cloud, pinning, trace } = sources;
  const { deployed, confirmed } = situation;
  const declared = blueprintsOf(deployed);
  const attachments = new Map(idsOf(confirmed).map((id) => [id, attachmentsOf(id, declared, deployed)]));
  const hanging = new Set([...attachments.values()].flat());
  const deleted = idsOf(confirmed);
  const blueprints = await withRecordedValues(
    declared,
    { wanted: [...deleted, ...hanging], deleted },
    deployed,
    cloud.stacks,
  );
  const usesOf = usesIn(deployed, pinning);

  async function itemOf(finding: Finding): Promise<TicketItem> {
    const { logicalId, resourceType, dependants } = finding;
    const context = { situation, blueprints, attachments: attachments.get(logicalId) ?? [] };
    const { obstacle, unused } = await leftBehindBy(finding, cloud);
    const recreation =
      obstacle ?? (await recreationOf(finding, { ...context, hasDeletedHost: hanging.has(logicalId) }, cloud));
    const fromBackup = () => recreationOf(finding, { ...context, hasDeletedHost: false, isFromBackup: true }, cloud);
    const hasBackup = typeof recreation === 'object' && recreation.reason === 'backup-exists';
    const restoration = hasBackup ? await restorationOf(finding, deployed, sources, fromBackup) : {};
    const noForget = forgetObstacle(situation, finding);
    const undone =
      typeof recreation === 'string'
        ? [...notPutBack(finding, recreation === 'by-name' ? context.attachments : [], deployed), ...unused]
        : [];
    const facts: ItemFacts = {
      retained: deployed.resolver.isRetained(logicalId),
      recoverable: finding.reversal !== undefined,
      removalRisks: removalRisks(finding),
      usedBy: usesOf(logicalId),
      importers: dependants.filter(({ kind }) => kind === 'importer').map(({ name }) => name),
      recreation: typeof recreation === 'string' ? recreation : undefined,
      attachments: context.attachments,
      notPutBack: undone.length > 0 ? undone : undefined,
      ofNewId: await trace(logicalId, EVERY_VALUE),
      ofNewAttributes: await ofNewAttributes(finding, trace),
      ...restoration.facts,
    };
    const verbs: Verb[] = [];
    if (facts.backup || (facts.recoverable && isRestorable(resourceType))) verbs.push('restore');
    if (facts.recreation) verbs.push('recreate');
    if (!noForget) verbs.push('forget');
    const notByName = recreation === 'redeploy' ? whyNotByName(finding, context) : undefined;
    const withheld = [restoration.withheld, notByName ?? recreation, noForget].filter(
      (one): one is Deferral => typeof one === 'object',
    );
    return {
      ...itemFor(finding, verbs, facts),
      whatIsLost: restoration.whatIsLost ?? whatIsLost({ resourceType, facts }),
      withheld,
    };
  }
  return Promise.all(confirmed.map(itemOf));
}

/** An item for each resource that exists under the stack's name for it, and is not known to be the stack's own. */
export function namesakeItems({ deployed, namesakes }: Situation, sources: ItemSources): Promise<TicketItem[]> {
  const { pinning, trace } = sources;
  const usesOf = usesIn(deployed, pinning);
  return pMap(
    namesakes,
    async (finding) => {
      const usedBy = usesOf(finding.logicalId);
      const facts = { ...NO_FACTS, usedBy, ofNewAttributes: await ofNewAttributes(finding, trace) };
      const whatIsLost = 'Nothing now. Once it is adopted, a deploy that removes it deletes it.';
      const { differences, caution, obstacle } = await examineNamesake(finding, facts, deployed, sources);
      const item = itemFor(finding, obstacle ? [] : ['adopt'], { ...facts, caution });
      return { ...item, differences, whatIsLost, withheld: obstacle ? [obstacle] : [] };
    },
    { concurrency: 10 },
  );
}

/** Of a resource that exists, and that no verb takes out of the stack. */
export const NO_FACTS: ItemFacts = {
  retained: false,
  recoverable: false,
  removalRisks: 'nothing',
  usedBy: [],
  importers: [],
  attachments: [],
  isPresent: true,
};

export function itemFor(finding: Finding, verbs: Verb[], facts: ItemFacts): Omit<TicketItem, 'whatIsLost'> {
  const { logicalId, resourceType, physicalId, evidence, recoverableUntil, dependants, differences } = finding;
  return {
    logicalId,
    resourceType,
    physicalId,
    consentName: physicalId,
    verdict: ticketItemSchema.shape.verdict.parse(finding.verdict),
    evidence,
    recoverableUntil: recoverableUntil ?? facts.backup?.expiresAt,
    dependants,
    differences,
    verbs: ['abort', ...verbs, 'leave'],
    recommended: 'leave',
    steps: {},
    withheld: [],
    facts,
  };
}

async function ofNewAttributes({ logicalId, resourceType }: Finding, trace: ItemSources['trace']) {
  const consequences = await trace(logicalId, (reference) => isNewAttribute(resourceType, reference));
  return consequences.isRead ? consequences : undefined;
}

export function removalRisks({ resourceType, reversal }: Finding): ItemFacts['removalRisks'] {
  // CloudFormation deletes a secret without a recovery window, even one that is in its window already.
  if (reversal) return resourceType === 'AWS::KMS::Key' ? 'what-comes-back' : 'what-is-recoverable';
  const { holdsData, idIsNeverReissued } = factsOf(resourceType);
  return !holdsData || idIsNeverReissued ? 'nothing' : 'what-comes-back';
}

/** What `recreate` leaves undone in the resource's own stack, each as a phrase. `putBack` are logical ids. */
function notPutBack(
  { logicalId, physicalId, resourceType }: Finding,
  putBack: readonly string[],
  { resources, template, resolver }: DeployedStack,
): string[] {
  return resources
    .filter(isTracked)
    .flatMap(({ logicalId: id, type }) => {
      const written = template.Resources[id]?.Properties;
      if (!written || putBack.includes(id)) return [];
      if (isCustomResource(type)) {
        const { ServiceToken: _provider, ...inputs } = written;
        const reads = referencesIn(inputs, resolver.isTrue).some((reference) => reference.logicalId === logicalId);
        const names = () => Object.values(inputs).some((input) => resolver.resolve(input) === physicalId);
        // Log retention names a function only to find its log group, which outlives it.
        const { actsOnlyOnDelete, hangsOn } = descriptionOf(type);
        const mayHaveActed = !actsOnlyOnDelete && (hangsOn?.host ?? resourceType) === resourceType;
        return mayHaveActed && (reads || names())
          ? [`whatever ${id} (${type}) had done to it, unless a new id invokes that`]
          : [];
      }
      const bucket = own(own(written, 'Code') ?? own(written, 'Content'), 'S3Bucket');
      const heldArchive = resourceType === 'AWS::S3::Bucket' && resolver.resolve(bucket) === physicalId;
      return heldArchive ? [`the code archive of ${id}`] : [];
    })
    .sort();
}
