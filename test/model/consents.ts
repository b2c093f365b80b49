export const APPROVER = 'approver';

const consentOf = (ticket, verbs, converge) => ({
  verbs,
  converge,
  remediate: ticket.items.map(({ logicalId, consentName }) => ({ name: consentName, verb: verbs[logicalId] })),
  digest: ticket.digest,
  approver: APPROVER,
});

/** Every way to give each item a verb that it offers. `verbs` has them by logical id. */
export function allConsents(ticket) {
  const choices = ticket.items.reduce(
    (partial, { logicalId, verbs }) =>
      verbs.filter((verb) => verb !== 'abort').flatMap((verb) => partial.map((one) => ({ ...one, [logicalId]: verb }))),
    [{}],
  );
  return ['deploy', 'now'].flatMap((converge) => choices.map((verbs) => consentOf(ticket, verbs, converge)));
}

export function approvalOf(ticket, converge) {
  const verbs = Object.fromEntries(ticket.items.map(({ logicalId, recommended }) => [logicalId, recommended]));
  return { ...consentOf(ticket, verbs, converge), approve: true };
}

const LIKINGS = {
  forget: { forget: 2, restore: 1, recreate: 1, adopt: 1 },
  back: { restore: 3, recreate: 2, adopt: 2, forget: 1 },
  any: {},
};

/** The one of these consents that best suits the case. */
export function favourite(dice, consents, { liking, converge }) {
  const scoreOf = (consent) =>
    Object.values(consent.verbs).reduce((sum, verb) => sum + (LIKINGS[liking]?.[verb] ?? 0), 0) +
    Number(consent.converge === converge) / 2;
  return dice.some(consents, consents.length).sort((a, b) => scoreOf(b) - scoreOf(a))[0];
}

/** The consent with one thing wrong. A stale one is right in itself: the stack moves on before it is given. */
export function spoilt(consent, how, ticket) {
  const [first, ...rest] = consent.remediate;
  const illegal = ['restore', 'recreate', 'delete'].find((verb) => !ticket.items[0].verbs.includes(verb));
  const remediate = {
    missing: rest,
    misspelt: [{ ...first, name: first.name.slice(0, -1) }, ...rest],
    surplus: [first, ...rest, { name: 'something-else', verb: 'forget' }],
    illegal: [{ ...first, verb: illegal }, ...rest],
    duplicate: [first, first, ...rest],
    abort: [{ ...first, verb: 'abort' }, ...rest],
  }[how];
  const wrong = remediate ? { remediate, approve: false } : {};
  return { ...consent, ...wrong, approver: how === 'stranger' ? how : APPROVER };
}

/** As the API does: the stored ticket decides, with no scan. Without `drive`, no worker is started. */
export async function submit(product, consent, ports, { drive = true } = {}) {
  const remediate = consent.approve ? [] : consent.remediate;
  const outcome = await product.submitConsent(
    { ...consent, remediate },
    { ...ports, isApprover: (name) => name === APPROVER },
  );
  if (outcome.kind !== 'accepted') return { ...outcome, deferrals: outcome.problems };
  return drive ? { operation: await product.drive(outcome.operation, ports) } : outcome;
}
