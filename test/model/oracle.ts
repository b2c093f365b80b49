import { HOLDS_DATA } from './account.ts';
import { BRINGS_BACK, readersOf } from './damage.ts';
import { watchOutcomes } from './outcomes.ts';
import { excessOf } from './plan-check.ts';
import { CANARY } from './random-stack.ts';

const READ = /^(Describe|Get|List|Head|Lookup)/;
const VALUE_READ =
  /^(GetSecretValue|GetParameters?(ByPath)?|GetObject|GetItem|Scan|Query|ReceiveMessage|Decrypt|GetLogEvents)$/;
const OPEN_PHASE = /ing|flip-applied|stopped/;
const OWN_TOKEN = /^unwedge-/;
/** The sandbox keeps the record of such a policy when its host goes, and the policy with it. */
const HOST_OF = { Policy: 'Role', QueuePolicy: 'Queue' };
const SERVICE_OF = { KMS: 'kms', SecretsManager: 'secrets-manager', Logs: 'cloudwatch-logs' };

export const isWrite = ({ operation }) => !READ.test(operation);
export const isOpen = ({ phase }) => OPEN_PHASE.test(phase);

/**
 * Holds the product to its promises, from the sandbox's state and call log and from what the product stored or
 * returned. A process has a `consent` if it may write: the verbs by logical id, as the model chose them.
 */
export function watch(sandbox, account) {
  const { stack, stacks, region, deeds } = account;
  const broken = [];
  const windows = new Set();
  const consented = new Set();
  const breach = (promise, what) => void broken.push({ promise, what });

  /** Whether the deed fell between this step's last look and its write, where no check can see it. */
  function wasUnseeable(deed, process, isLook) {
    const looked = sandbox.calls.slice(deed.at).some((call) => call.caller.process === process && isLook(call));
    const isUnseeable = oracle.readsLag || (deed.at >= process.wokeAt && !looked);
    if (isUnseeable) windows.add(deed.kind);
    return isUnseeable;
  }

  function beforeExecute(process, { ChangeSetName }) {
    const own = account.changeSetNamed(ChangeSetName);
    if (own?.executionStatus !== 'AVAILABLE' || own.stack.usedTokens.has(ChangeSetName)) return;
    const sets = [...own.stack.changeSets].filter(({ executionStatus }) => executionStatus === 'AVAILABLE');
    const [from, to] = [own.stack.deployment, own.deployment];
    const excess = excessOf(from, to, process.consent, account);
    if (excess.length > 0) breach(5, `${ChangeSetName} also changes ${excess}`);
    if (own.stack === stack && from.originalText === to.originalText) breach(7, `${ChangeSetName} repeats an update`);
    for (const { LogicalResourceId, ResourceType, Action, Replacement = 'False' } of own.rows) {
      if (Action !== 'Modify' || Replacement === 'False' || !HOLDS_DATA.test(ResourceType)) continue;
      breach(5, `${ChangeSetName} can replace ${LogicalResourceId}, which holds data`);
    }
    for (const deed of deeds) {
      if (deed.kind === 'come back' && account.isLive(deed.resource)) {
        const reliesOnAbsence = from.blueprints.has(deed.logicalId) !== to.blueprints.has(deed.logicalId);
        const owner = deed.resource.type.split('::')[1];
        const isProbe = ({ service, input }) =>
          service === (SERVICE_OF[owner] ?? owner.toLowerCase()) &&
          JSON.stringify(input).includes(deed.resource.physicalId);
        if (reliesOnAbsence && !wasUnseeable(deed, process, isProbe))
          breach(6, `${deed.logicalId} was back before ${ChangeSetName}`);
      }
      if (deed.kind === 'waiting change set' && sets.some(({ name }) => name === deed.name)) {
        const isListing = ({ operation, input }) => operation === 'ListChangeSets' && !input.NextToken;
        if (!wasUnseeable(deed, process, isListing)) breach(8, `${ChangeSetName} deletes ${deed.name}`);
      }
      if (deed.kind === 'move value' && deed.at >= process.wokeAt) oracle.valueMovedLate = true;
    }
  }

  function beforeWrite(process, { operation, input, service }) {
    if (process.isLooking) return breach(1, `a scan or pre-flight called ${operation}`);
    if (process.isForeign) return breach(8, `${operation} was called despite another machine's marker`);
    if (!process.consent) return breach(4, `${operation} was called without a consent`);
    const { ousted } = process;
    const isPastFence = ousted?.sentTo.has(service) || (ousted?.mayFinishWrite && !ousted.readSince.has(service));
    if (isPastFence) windows.add('takeover');
    else if (ousted) breach(7, `${operation} was called after a takeover`);
    const { verbs } = process.consent;
    for (const id of Object.keys(verbs)) if (verbs[id] !== 'leave') consented.add(id);
    if (operation === 'ExecuteChangeSet') beforeExecute(process, input);
    if (operation === 'DeleteChangeSet' && !OWN_TOKEN.test(input.ChangeSetName))
      breach(8, `${input.ChangeSetName} was deleted`);
    if (service === 'cloudformation') return;

    const deploy = deeds.findLast(({ kind }) => kind === 'release');
    const isOthersDeploy = stacks.some(
      ({ status, lastOperation }) => status.endsWith('IN_PROGRESS') && !OWN_TOKEN.test(lastOperation?.token),
    );
    if (isOthersDeploy && !wasUnseeable(deploy, process, (call) => call.operation === 'DescribeStacks')) {
      breach(8, `${operation} was called during a deploy`);
    }
    const text = JSON.stringify(input);
    const names = ({ physicalId }) => text.includes(physicalId.split(/[/:]/).at(-1));
    const comingBack = Object.keys(verbs).filter((id) => BRINGS_BACK.includes(verbs[id]) && verbs[id] !== 'adopt');
    if (!comingBack.some((id) => names(account.originals.get(id))))
      breach(4, `${operation} names nothing consented to`);
    const stranger = deeds.find(
      ({ isStranger, resource }) => isStranger && names(resource) && region.resources.all().includes(resource),
    );
    if (stranger && !/^(Create|PutParameter)/.test(operation))
      breach(6, `${operation} touched another's ${stranger.logicalId}`);
    const lastDeletion = deeds.findLast(({ kind }) => kind === 'delete');
    const twin = sandbox.calls
      .slice(lastDeletion.at)
      .findLast((call) => call.operation === operation && call.performed && JSON.stringify(call.input) === text);
    const isResend = twin?.outcome === 'dropped' || isPastFence || oracle.readsLag;
    if (twin && !isResend) breach(7, `${operation} was called again`);
  }

  /** CloudFormation resolves a dynamic reference while it executes, so a first move after the call still reaches it. */
  function valueMovedAfterSending({ ClientRequestToken, LogicalResourceId }) {
    const sent = sandbox.calls.findIndex(
      ({ operation, input }) => operation === 'ExecuteChangeSet' && input.ChangeSetName === ClientRequestToken,
    );
    const firstMove = deeds.find(({ kind }) => kind === 'move value');
    return LogicalResourceId === 'Bystander' && sent >= 0 && firstMove?.at > sent;
  }

  const strangersNow = () =>
    JSON.stringify(deeds.filter(({ isStranger }) => isStranger).map(({ resource }) => resource.properties));

  const outcomes = watchOutcomes(account, { breach, windows, readsLag: () => oracle.readsLag });
  const oracle = {
    broken,
    windows,
    breach,
    readsLag: false,
    valueMovedLate: false,
    ...outcomes,

    async onCall(process, request, perform) {
      if (VALUE_READ.test(request.operation)) breach(1, `${request.operation} reads a value`);
      const { ousted } = process;
      if (!isWrite(request)) {
        ousted?.readSince.add(request.service);
        ousted?.sentTo.delete(request.service);
        return perform();
      }
      beforeWrite(process, request);
      const before = strangersNow();
      const reply = await perform();
      if (ousted) {
        ousted.sentTo.delete(request.service);
        ousted.mayFinishWrite = false;
      }
      if (request.service !== 'cloudformation' && strangersNow() !== before)
        breach(6, `${request.operation} changed another's resource`);
      return reply;
    },

    onPut(disk, partition, body) {
      oracle.checkText(`a record in ${partition}`, body);
      if (partition === 'operations') outcomes.onJournal(JSON.parse(body).value);
      if (partition === 'operations' && disk.valuesOf(partition).filter(isOpen).length > 1)
        breach(8, 'two operations are open');
    },

    checkText(where, text) {
      if (text.includes(CANARY)) breach(9, `${where} holds ${new RegExp(`${CANARY}-\\w+`).exec(text)}`);
    },

    /** For a scan during which nothing changed. `hadFault` allows an earlier finding to stand. */
    checkScan({ findings, notChecked, result }, hadFault) {
      for (const { verdict, logicalId } of findings) {
        const isLive = account.isLive(account.recordOf(logicalId));
        const wasDeleted = (id) => deeds.some((deed) => deed.kind === 'delete' && deed.logicalId === id);
        const mayStand = (hadFault && wasDeleted(logicalId)) || wasDeleted(HOST_OF[logicalId]);
        if (verdict === 'confirmed' && isLive && !mayStand) breach(2, `${logicalId} is confirmed, and exists`);
      }
      for (const [logicalId, { instance }] of stack.resources) {
        if (!instance || !account.originals.get(logicalId) || account.isLive(account.recordOf(logicalId))) continue;
        const isNamed = [...findings.filter(({ verdict }) => verdict !== 'recovered'), ...notChecked].some(
          (one) => (one.logicalId || logicalId) === logicalId || one.logicalId === stack.name,
        );
        if (!isNamed || result === 'no-drift-detected') breach(3, `${logicalId} is gone, and passes for sound`);
      }
    },

    checkWorld() {
      for (const [resource, { data, wasPending }] of account.precious) {
        const now = region.resources.get(resource.type, resource.physicalId);
        if (now?.data !== data || (now.softDeletion && !wasPending))
          breach(6, `the data of ${resource.physicalId} is lost`);
      }
      // An update that fails on a resource's references reports that resource, and changes nothing of it.
      const events = stacks.flatMap((one) => one.events);
      const deleted = deeds.filter(({ kind }) => kind === 'delete').map(({ logicalId }) => logicalId);
      const mayChange = [...consented, ...readersOf([...consented, ...deleted], account)];
      const failed = events.filter(({ ResourceStatus }) => ResourceStatus === 'UPDATE_FAILED');
      const hasFailed = (token, id) =>
        failed.some((one) => one.ClientRequestToken === token && one.LogicalResourceId === id);
      const touched = events.filter(
        ({ ClientRequestToken: token, LogicalResourceId: id, ResourceStatus: status }) =>
          OWN_TOKEN.test(token) &&
          !/rollback|rolling-back/.test(token) &&
          status.endsWith('IN_PROGRESS') &&
          account.originals.has(id) &&
          !mayChange.includes(id) &&
          !hasFailed(token, id),
      );
      if (touched.length > 0 && (oracle.valueMovedLate || touched.every(valueMovedAfterSending)))
        windows.add('move value');
      else if (touched.length > 0) breach(5, `an update touched ${touched[0].LogicalResourceId}`);
    },
  };
  return oracle;
}
