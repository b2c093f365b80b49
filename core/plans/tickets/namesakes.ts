import { defer, repairCommand } from '../../model/deferrals.ts';
import type { Difference, Finding } from '../../model/finding.ts';
import type { Deferral, ItemFacts } from '../../model/ticket.ts';
import { compareStack } from '../../properties/compare-stack.ts';
import { MOST_DIFFERENCES } from '../../properties/fingerprint.ts';
import { openSources } from '../../properties/sources.ts';
import { schemaCache } from '../../records/schemas.ts';
import type { DeployedStack } from '../../stacks/deployed.ts';
import type { ScanPorts } from '../../stacks/scan-request.ts';

type Namesake = Pick<Finding, 'logicalId' | 'resourceType' | 'physicalId'>;

interface Examined {
  /** Undefined if it could not be compared. */
  differences?: Difference[];
  caution?: ItemFacts['caution'];
  /** Why it can never serve as the stack's own, as it stands. */
  obstacle?: Deferral;
}

const TRUST = 'AssumeRolePolicyDocument';

/** Holds a namesake against the template: for its ticket, and again as it is adopted. */
export async function examineNamesake(
  namesake: Namesake,
  { ofNewAttributes }: Pick<ItemFacts, 'ofNewAttributes'>,
  deployed: DeployedStack,
  ports: ScanPorts,
): Promise<Examined> {
  const { logicalId, resourceType: type, physicalId } = namesake;
  const properties = deployed.resolver.propertiesOf(logicalId);
  const sources = openSources({ properties: true }, ports);
  const [misfits, [compared]] = await Promise.all([
    ports.cloud.properties.misfits({ type, physicalId, properties }),
    compareStack([{ logicalId, type, physicalId }], deployed, sources, schemaCache(ports)),
  ]);
  const differences = compared?.source && compared.differences;

  // Whoever made the role chose who may assume it, and the stack goes on attaching its policies to it.
  const isTrustUnread = !differences || compared.unread.some(({ detail }) => detail?.includes(TRUST));
  const isTrustDoubted =
    type === 'AWS::IAM::Role' && (isTrustUnread || differences.some(({ path }) => path.startsWith(TRUST)));

  const subject = { ...namesake, stackId: deployed.stack.id, verb: 'adopt' as const };
  let obstacle: Deferral | undefined;
  if (misfits.includes('KeySchema')) {
    const explanation = `${physicalId} has other keys than ${logicalId} declares, and those are fixed at creation.`;
    const cure = ['Move its data and delete it. Then:', repairCommand(subject)];
    obstacle = defer(subject, 'needs-replacement', explanation, cure);
  } else if (misfits.includes('StreamSpecification') && ofNewAttributes) {
    const explanation = `${physicalId} lacks the stream that ${logicalId} declares, and the stack reads that stream's ARN.`;
    const cure = ['Enable the stream, with the view type that the template declares. Then:', repairCommand(subject)];
    obstacle = defer(subject, 'live-dependants', explanation, cure);
  }
  return {
    differences: differences?.slice(0, MOST_DIFFERENCES),
    caution: isTrustDoubted ? 'other-trust' : undefined,
    obstacle,
  };
}
