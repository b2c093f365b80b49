import { FUNCTION_TYPE, isFunctionSetting } from '../catalog/function-settings.ts';
import type { TypeSchema } from '../catalog/schema.ts';
import { type DeferralReason, defer, type Subject } from '../model/deferrals.ts';
import type { Deferral } from '../model/ticket.ts';
import type { Fields } from '../model/values.ts';
import { isPolicyStatement } from '../properties/access.ts';
import { holdsMask } from '../properties/compare/scalars.ts';
import { mayLoseData, type Reversal } from '../properties/data-safety.ts';
import { hasDoubtfulText } from '../template/lost-text.ts';
import { valuesAt } from '../template/paths.ts';
import { isResolved } from '../template/unresolved.ts';

/** Write-only, but read by CloudFormation's delete alone, from its own record. No service holds them. */
const HELD_BY_NO_SERVICE = new Set(['AWS::ECR::Repository.EmptyOnDelete', 'AWS::KMS::Key.PendingWindowInDays']);

export const BY_HAND = 'Accept the change, put it in the template and deploy, or set it back with the service itself.';

export interface RevertCase {
  subject: Subject & { logicalId: string; resourceType: string };
  reversals: readonly Reversal[];
  /** All of the resource's declared properties, resolved. */
  declared: Fields;
  schema: TypeSchema;
  /** The live properties, which a ticket does not have. */
  model?: Fields;
}

/** Whether a difference's path lies on, above or below a schema's path, as far as that has no list. */
function meets(path: string, schemaPath: string): boolean {
  const [ours, theirs] = [`${path}.`, `${schemaPath.split('.*')[0]}.`];
  return ours.startsWith(theirs) || theirs.startsWith(ours);
}

/** Why these paths may not be patched back, if they may not. It is asked for the ticket, and again before the write. */
export function revertObstacle({ subject, reversals, declared, schema, model = {} }: RevertCase): Deferral | undefined {
  const { resourceType: type } = subject;
  const pathsWhere = (test: (reversal: Reversal) => boolean) => reversals.filter(test).map(({ path }) => path);
  const fixed = [...schema.createOnly, ...schema.conditionalCreateOnly];
  const bypassesCloudControl = reversals.every(({ path }) => isFunctionSetting(type, path));
  // Cloud Control patches what it can read, and hands the handler a model without the rest.
  const writeOnly = (bypassesCloudControl ? [] : schema.writeOnly)
    .filter((path) => !schema.createOnly.includes(path) && !HELD_BY_NO_SERVICE.has(`${type}.${path}`))
    .filter((path) => valuesAt(declared, path.split('.')).length > 0);

  const masked = Object.keys(bypassesCloudControl ? {} : model).filter(
    (name) => holdsMask(model[name]) && !holdsMask(declared[name]),
  );
  const checks: [DeferralReason, string[], (paths: string) => string][] = [
    [
      'unsupported-property',
      pathsWhere(isPolicyStatement).slice(0, 1),
      () => 'Unwedge does not edit a policy that the template does not give the resource.',
    ],
    [
      'needs-replacement',
      pathsWhere(({ path }) => fixed.some((one) => meets(path, one))),
      (paths) => `Setting ${paths} back can take a new resource.`,
    ],
    [
      'could-lose-data',
      pathsWhere((reversal) => mayLoseData(type, reversal)),
      (paths) => `Setting ${paths} back is not known to leave all data in place.`,
    ],
    ['write-only-values', writeOnly, (paths) => `The service never returns ${paths}, which an update would drop.`],
    [
      'write-only-values',
      masked,
      (paths) => `The service masks a value in ${paths}, and an update could store the mask.`,
    ],
    [
      'unsupported-property',
      pathsWhere(({ path }) => type === FUNCTION_TYPE && !isFunctionSetting(type, path)),
      (paths) => `Unwedge does not set ${paths} of a function.`,
    ],
    [
      'unresolved-property',
      pathsWhere(({ values }) => !isResolved(values?.declared)),
      (paths) => `Unwedge cannot know the whole value of ${paths}: a part is secret, or set by AWS.`,
    ],
    [
      'non-ascii-template',
      pathsWhere(({ path, values }) => hasDoubtfulText([path, values?.declared])),
      (paths) => `CloudFormation shows non-ASCII characters as "?", and there is a "?" in ${paths}.`,
    ],
  ];
  const [reason, paths = [], explain] = checks.find(([, found]) => found.length > 0) ?? [];
  return reason && explain && defer({ ...subject, verb: 'revert' }, reason, explain(paths.join(', ')), [BY_HAND]);
}
