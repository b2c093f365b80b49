import { CloudControlClient, CreateResourceCommand, GetResourceCommand } from '@aws-sdk/client-cloudcontrol';
import { cloudControlIdentifier, OPERATION_TAG } from '../../core/catalog/remedies.ts';
import { definitionOf } from '../../core/catalog/schema.ts';
import { descriptionOf, nameOf } from '../../core/catalog/types.ts';
import { digestOf } from '../../core/model/digest.ts';
import { UnwedgeError } from '../../core/model/errors.ts';
import type { Blueprint, Note } from '../../core/model/ports/remedies.ts';
import { type Fields, isFields, listOf, own } from '../../core/model/values.ts';
import { unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';
import { cloudControlUpdater } from '../cloudcontrol/updater.ts';
import { describeTypeSchema } from '../cloudformation/type-schemas.ts';
import { type Tags, toTagList, type Work } from './recreator.ts';

interface Creation {
  session: AwsSession;
  blueprint: Blueprint;
  tags: Tags;
  write: Work<unknown>['write'];
  note: Note;
}

/** A token replays its failure for 36 hours, so each attempt has its own. */
interface Attempt {
  number: number;
  requestId?: string;
  /** The code with which the attempt before it failed. */
  after?: string;
}

async function read(session: AwsSession, blueprint: Blueprint): Promise<Fields | undefined> {
  const Identifier = cloudControlIdentifier(blueprint, session.place);
  const reply = await unlessError('cloudformation:GetResource', ['ResourceNotFoundException'], () =>
    session.client(CloudControlClient).send(new GetResourceCommand({ TypeName: blueprint.type, Identifier })),
  );
  return reply && JSON.parse(reply.ResourceDescription?.Properties ?? '{}');
}

function missingFrom(live: Fields, { type, properties }: Blueprint): string[] {
  const isThere = (declared: unknown, found: unknown) =>
    Array.isArray(declared) ? listOf(found).length >= declared.length : `${declared}` === `${found}`;
  const later = descriptionOf(type).cloudControl?.setLater ?? [];
  return later.filter((name) => properties[name] !== undefined && !isThere(properties[name], live[name]));
}

/** Undefined if it is not there. */
export async function lacks(session: AwsSession, blueprint: Blueprint): Promise<string[] | undefined> {
  const live = await read(session, blueprint);
  return live && missingFrom(live, blueprint);
}

/** What exists decides, and not what a request reports: a failed one can have succeeded, or have stopped half way. */
export async function create(creation: Creation): Promise<'done' | 'not-yet' | 'untagged'> {
  const { session, blueprint, tags, note } = creation;
  const attempt: Attempt = JSON.parse((await note.load()) ?? '{"number":0}');
  const progress = attempt.requestId
    ? await cloudControlUpdater(session).progressOf(blueprint.type, attempt.requestId)
    : undefined;
  if (progress?.state === 'running') return 'not-yet';
  const failure = progress?.state === 'failed' ? progress : undefined;
  if (attempt.requestId) await note.save(JSON.stringify({ number: attempt.number + 1, after: failure?.code }));

  const live = await read(session, blueprint);
  if (!live) {
    if (failure) {
      // A role that was made seconds ago is refused for a while.
      const code = /assum/i.test(failure.reason ?? '') ? 'UnknownPrincipal' : 'AwsFailure';
      const message = `Cloud Control could not create ${blueprint.physicalId} (${failure.code}).`;
      throw new UnwedgeError(code, message, { cause: new Error(failure.reason) });
    }
    if (!attempt.requestId) await start(creation, attempt.number);
    return 'not-yet';
  }
  const isOurs = (tag: unknown) => own(tag, 'Key') === OPERATION_TAG && own(tag, 'Value') === tags[OPERATION_TAG];
  if (!listOf(live.Tags).some(isOurs)) return 'untagged';
  const missing = missingFrom(live, blueprint);
  if (missing.length === 0) return 'done';
  const code = failure?.code ?? attempt.after;
  if (!code) return 'not-yet';
  const message = `Cloud Control made ${blueprint.physicalId} without ${missing.join(', ')} (${code}). Set that by hand.`;
  throw new UnwedgeError('AwsFailure', message, { cause: new Error(failure?.reason) });
}

async function start({ session, blueprint, tags, write, note }: Creation, number: number): Promise<void> {
  const { type, physicalId, properties } = blueprint;
  const { nameProperty = '' } = descriptionOf(type).cloudControl ?? {};
  const schema = await describeTypeSchema(session, type);
  const model = { ...properties, [nameProperty]: nameOf(type, physicalId), Tags: toTagList(tags) };
  const command = new CreateResourceCommand({
    TypeName: type,
    DesiredState: JSON.stringify(typed(model, schema, schema)),
    ClientToken: digestOf([tags[OPERATION_TAG], type, physicalId, number]),
  });
  let requestId: string | undefined;
  const send = async () => {
    requestId = (await session.client(CloudControlClient).send(command)).ProgressEvent?.RequestToken;
  };
  await write('cloudformation:CreateResource', send, 'ConcurrentOperationException', 'AlreadyExistsException');
  await note.save(JSON.stringify({ number, requestId }));
}

/** CloudFormation gives each scalar the type that the schema asks for. Cloud Control refuses one that has another. */
function typed(value: unknown, reference: unknown, schema: unknown): unknown {
  const node = definitionOf(reference, schema);
  if (Array.isArray(value)) return value.map((item) => typed(item, node.items, schema));
  if (isFields(value)) {
    const [anyKey] = Object.values(node.patternProperties ?? {});
    const given = Object.entries(value).filter(([, one]) => one !== null || !node.properties);
    return Object.fromEntries(
      given.map(([key, one]) => [key, typed(one, own(node.properties, key) ?? anyKey, schema)]),
    );
  }
  const text = String(value);
  if (node.type === 'string') return text;
  if (node.type === 'boolean' && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return (node.type === 'integer' || node.type === 'number') && Number.isFinite(Number.parseFloat(text))
    ? Number(text)
    : value;
}
