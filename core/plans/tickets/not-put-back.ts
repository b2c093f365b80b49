import { descriptionOf } from '../../catalog/types.ts';
import type { Finding } from '../../model/finding.ts';
import { isCustomResource } from '../../model/stack.ts';
import { own } from '../../model/values.ts';
import { type DeployedStack, isTracked } from '../../stacks/deployed.ts';
import { referencesIn } from '../../template/references.ts';

/** What `recreate` leaves undone in the resource's own stack, each as a phrase. `putBack` are logical ids. */
export function notPutBack(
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
