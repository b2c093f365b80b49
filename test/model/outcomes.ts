import { BRINGS_BACK, damageTo } from './damage.ts';

export const isApplied = ({ phase }) => phase === 'completed' || phase === 'flip-applied';
export const takesDeploy = ({ status }) => /^(CREATE|UPDATE|UPDATE_ROLLBACK)_COMPLETE$/.test(status);

/** The part of the judge that holds what is offered, and what is called done, against the sandbox. */
export function watchOutcomes(account, { breach, windows, readsLag }) {
  const { stack, deeds } = account;
  /** By operation: the template that it found, and how many deeds there were when it began and when its check did. */
  const seen = new Map();

  /** A stuck stack is itself the item, and for a nested stack's failure that is the root. */
  const stackNamed = (name) => account.stacks.find((one) => one.name === name);
  const stillStuck = (one) => (takesDeploy(one) ? undefined : `is ${one.status}`);

  function shortfalls({ items, converge }, { text, deedsAtStart }) {
    const found = items.flatMap(({ logicalId, verb }) => {
      if (stackNamed(logicalId)) return [[logicalId, stillStuck(stackNamed(logicalId))]];
      if (BRINGS_BACK.includes(verb)) return [[logicalId, damageTo(logicalId, verb, account)]];
      const isAsAsked = verb !== 'forget' || stack.resources.has(logicalId) === (converge === 'deploy');
      return [[logicalId, isAsAsked ? undefined : 'is not forgotten as asked']];
    });
    const mayDiffer =
      items.some(({ verb }) => verb === 'forget') || deeds.slice(deedsAtStart).some(({ kind }) => kind === 'release');
    if (!mayDiffer && stack.deployment.originalText !== text) found.push(['the template', 'is not the original']);
    return found.filter(([, fault]) => fault).map((pair) => pair.join(' '));
  }

  return {
    /** Judges an operation at the moment when its journal first says that it is done. */
    onJournal(operation) {
      const { id, phase } = operation;
      account.phase = phase;
      if (!seen.has(id)) seen.set(id, { text: stack.deployment.originalText, deedsAtStart: deeds.length });
      const state = seen.get(id);
      if (phase === 'verifying') state.deedsAtCheck ??= deeds.length;
      if (!isApplied(operation) || state.isJudged) return;
      state.isJudged = true;
      const found = shortfalls(operation, state);
      if (found.length === 0) return;
      const unseeable = deeds.slice(readsLag() ? state.deedsAtStart : (state.deedsAtCheck ?? deeds.length));
      if (unseeable.some(({ kind }) => kind === 'delete' || kind === 'release')) windows.add('the last check');
      else breach(11, `it is ${phase}, and ${found.join('; ')}`);
    },

    /** `accepted` are the consents that the product takes for this ticket, out of all that it could be given. */
    checkOffer({ items }, accepted) {
      for (const { logicalId, verbs, recommended } of items) {
        for (const verb of verbs.filter((one) => one !== 'abort' && one !== 'leave')) {
          if (!accepted.some((consent) => consent.verbs[logicalId] === verb))
            breach(10, `${verb} ${logicalId} is offered, and no consent to it is taken`);
        }
        const isRecoverable = account.precious.get(account.recordOf(logicalId))?.wasPending;
        if (recommended === 'forget' || (recommended === 'recreate' && isRecoverable))
          breach(6, `${recommended} is recommended for ${logicalId}`);
      }
    },

    /** Whatever a repair was to bring back or leave, and is not whole, must be among these findings. */
    checkFindings(where, findings, verbs) {
      for (const [logicalId, verb] of Object.entries(verbs)) {
        const ofResource = () => (verb === 'forget' ? undefined : damageTo(logicalId, verb, account));
        const damage = stackNamed(logicalId) ? stillStuck(stackNamed(logicalId)) : ofResource();
        const isOpen = findings.some((one) => one.logicalId === logicalId && one.verdict !== 'recovered');
        if (damage && !isOpen) breach(11, `${logicalId} ${damage}, and ${where} has no finding`);
      }
    },
  };
}
