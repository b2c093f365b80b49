import { randomBytes } from 'node:crypto';
import { type Command, stepText } from '../../model/cure.ts';
import { cloudFormationCommand } from '../../model/deferrals.ts';
import { hasCode, safeTextOf, UnwedgeError } from '../../model/errors.ts';
import type { Clock } from '../../model/ports/clock.ts';
import type { ChangeSet, StackWriter } from '../../model/ports/stack-writer.ts';
import { TOKEN_PREFIX } from '../../model/tokens.ts';
import { withoutBom } from '../../template/document.ts';
import { MAX_BODY_BYTES } from '../../template/limits.ts';
import { holdAgainst, type OwnView } from './native-rows.ts';
import type { NativePreview } from './report.ts';

export interface NativeAccess {
  /** It has no way to execute a change set. */
  writer: Pick<
    StackWriter,
    'createChangeSet' | 'describeChangeSet' | 'deleteChangeSet' | 'stageTemplate' | 'unstageTemplate'
  >;
  templateBucket?: string;
  /** Asked for when the user interrupts. The change set is still deleted. */
  signal?: AbortSignal;
}

const PATIENCE_MS = 10 * 60_000;
/** CloudFormation may refuse to delete a change set that it is still working out. */
const DELETE_PATIENCE_MS = 2 * 60_000;
const POLL_MS = 1000;
const CAPABILITIES = ['CAPABILITY_IAM', 'CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'];

const isPending = (changeSet: ChangeSet | undefined): boolean => /PENDING|IN_PROGRESS/.test(changeSet?.status ?? '');

/** Creates CloudFormation's drift-aware change set, reads it, and deletes it whatever happens. */
export async function previewNatively(own: OwnView, access: NativeAccess, clock: Clock): Promise<NativePreview> {
  const { writer, templateBucket, signal } = access;
  const { stack, templateText, template } = own.stage.after;
  const name = `${TOKEN_PREFIX}diff-${randomBytes(6).toString('hex')}`;
  const without = (problem: string): NativePreview => ({ changeSetName: name, problem, rows: [], omitted: [] });
  const body = withoutBom(templateText);
  const isLarge = Buffer.byteLength(body) > MAX_BODY_BYTES;
  const bucket = isLarge ? templateBucket : undefined;
  if (isLarge && !bucket) return without('A template over 51,200 bytes needs --template-bucket.');
  if (stack.parentId) return without('A nested stack is deployed through its root, so no change set was made for it.');

  async function settled(patienceMs: number, interrupted?: AbortSignal): Promise<ChangeSet | undefined> {
    for (const until = clock.now() + patienceMs; ; await clock.sleep(POLL_MS)) {
      const changeSet = await writer.describeChangeSet(stack.id, name);
      if (!isPending(changeSet) || interrupted?.aborted || clock.now() > until) return changeSet;
    }
  }

  let isRefused = false;
  async function preview(): Promise<NativePreview> {
    const kept = own.stage.deployed.stack.parameters.filter(({ key }) => key in template.Parameters);
    await writer
      .createChangeSet({
        stack: { ...stack, parameters: kept, capabilities: CAPABILITIES },
        name,
        template: bucket ? { url: await writer.stageTemplate(bucket, name, body) } : { body },
        includeNested: false,
        isDriftAware: true,
      })
      .catch((error: unknown) => {
        isRefused = hasCode(error, 'AccessDenied');
        throw error;
      });
    const changeSet = await settled(PATIENCE_MS, signal);
    const reason = changeSet?.statusReason ?? '';
    if (changeSet?.status === 'CREATE_COMPLETE' || changeSet?.isEmpty) {
      return { changeSetName: name, ...holdAgainst(changeSet.rows, own) };
    }
    if (isPending(changeSet)) return without('CloudFormation had not finished the change set.');
    return without(
      /replacement of drifted/.test(reason)
        ? 'CloudFormation makes no such change set while a property that takes a replacement has drifted.'
        : 'CloudFormation could not make the change set. Its reason can quote a secret, and is not shown.',
    );
  }

  async function cleanUp(): Promise<Command | undefined> {
    const remove = async () => isRefused || writer.deleteChangeSet(stack.id, name);
    const commandLeft = await remove()
      .catch(() => settled(DELETE_PATIENCE_MS).then((changeSet) => changeSet && remove()))
      .then(
        () => undefined,
        () => cloudFormationCommand({ stackId: stack.id }, 'delete-change-set', '--change-set-name', name),
      );
    if (bucket) await writer.unstageTemplate(bucket, name);
    return commandLeft;
  }

  let left: Command | undefined;
  const result = await preview()
    .catch((error: unknown) => {
      if (!(error instanceof UnwedgeError)) throw error;
      return without([safeTextOf(error), error.cure].filter(Boolean).join(' '));
    })
    .finally(async () => {
      left = await cleanUp();
    });
  return { ...result, leftBehind: left && stepText(left), leftBehindSteps: left && [left] };
}
