import type { TakenConsent } from '../repairs/take-consent.ts';
import type { Card } from './ports.ts';

const notice = (title: string, ...lines: string[]): Card => ({ title, lead: [{ lines }] });

const refusal = (...lines: string[]): Card => notice('Nothing was changed', ...lines);

export const NOT_AN_APPROVER = refusal('You are not an approver. The hub lists them under slack.approvers.');

export const NOTHING_OPEN = notice('Nothing to review', 'The stack is resolved, or has a message of its own by now.');

export function outcomeNotice(outcome: TakenConsent): Card {
  switch (outcome.kind) {
    case 'accepted':
      return notice('The repair has begun', `The stack's message follows operation ${outcome.operation.id}.`);
    case 'awaiting-approver':
      return notice('One more approver is needed', 'Your consent is noted. Someone else must choose the same.');
    case 'declined':
      return notice('The ticket is declined', 'Nothing was changed. An approver can still consent to it later.');
    case 'forbidden':
      return NOT_AN_APPROVER;
    case 'unknown-ticket':
      return refusal('There is no such ticket any more.');
    case 'stale':
      return refusal(`The ticket is ${outcome.state}. If the stack still needs a repair, a scan offers it again.`);
    case 'barred':
      return refusal(outcome.barrier.detail, outcome.barrier.cure);
    case 'busy':
      return refusal(outcome.deferral.explanation, ...outcome.deferral.cure);
    case 'rejected': {
      const wrong = outcome.verdicts.filter(({ verdict }) => verdict !== 'accepted');
      const details = [
        ...wrong.map(({ name, detail }) => ({ lines: [`${name}: ${detail}`] })),
        ...outcome.problems.map(({ explanation, cure }) => ({ lines: [explanation, ...cure] })),
      ];
      return { ...refusal('These verbs cannot run as chosen.'), details };
    }
  }
}
