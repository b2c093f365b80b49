import type { InputBlock, KnownBlock, ModalView } from '@slack/types';
import type { Confirmation } from '../../core/hub/chat/approval.ts';
import type { Form, Mistake, Question } from '../../core/hub/chat/form.ts';
import type { Screen } from '../../core/hub/chat/interact.ts';
import { DEFAULT_ACCEPT_DAYS, MAX_REASON_LENGTH } from '../../core/plans/consent/request.ts';
import { blocksOf, plain, section, wholeSections } from './blocks.ts';

export const ANSWER_ACTION = 'answer';
export const REMOVAL_BLOCK = 'removal';

export const MAX_OPTION = 75;
const MAX_LABEL = 2000;
const MAX_TITLE = 24;

export const fieldId = ({ field, index }: Pick<Mistake, 'field' | 'index'>): string => `${field}-${index}`;

function questionBlocks({ index, heading, lines, values, verbs, confirmation }: Question): KnownBlock[] {
  const options = verbs.map(({ verb }) => ({ text: plain(verb, MAX_OPTION), value: verb }));
  const verbInput: InputBlock = {
    type: 'input',
    block_id: fieldId({ field: 'verb', index }),
    label: plain(`Verb for ${heading}`, MAX_LABEL),
    element: { type: 'radio_buttons', action_id: ANSWER_ACTION, options },
  };
  const blocks = [
    section([heading, ...lines]),
    ...wholeSections(values),
    section(verbs.map(({ verb, steps }) => `${verb}: ${steps}`)),
    verbInput,
  ];
  if (!confirmation) return blocks;
  const nameInput: InputBlock = {
    type: 'input',
    block_id: fieldId({ field: 'name', index }),
    optional: true,
    label: plain(`To ${confirmation.verbs.join(' or ')}, type: ${confirmation.name}`, MAX_LABEL),
    element: { type: 'plain_text_input', action_id: ANSWER_ACTION },
  };
  return [...blocks, nameInput];
}

const REMOVAL_INPUT: InputBlock = {
  type: 'input',
  block_id: REMOVAL_BLOCK,
  optional: true,
  label: plain('Forgotten resources leave the stack with your next deploy, unless you tick this', MAX_LABEL),
  element: {
    type: 'checkboxes',
    action_id: ANSWER_ACTION,
    options: [{ text: plain('Remove them now', MAX_OPTION), value: 'now' }],
  },
};

const REASON_INPUT: InputBlock = {
  type: 'input',
  block_id: fieldId({ field: 'reason', index: 0 }),
  optional: true,
  label: plain(`Your reason. An accept needs one, and lasts ${DEFAULT_ACCEPT_DAYS} days`, MAX_LABEL),
  element: { type: 'plain_text_input', action_id: ANSWER_ACTION, max_length: MAX_REASON_LENGTH },
};

const dialog = (title: string, submit: string, draft: object, blocks: KnownBlock[]): ModalView => ({
  type: 'modal',
  title: plain(title, MAX_TITLE),
  submit: plain(submit, MAX_TITLE),
  close: plain('Cancel', MAX_TITLE),
  private_metadata: JSON.stringify(draft),
  blocks,
});

const formView = ({ draft, intro, questions, isLastPage, offersRemoval, asksReason }: Form): ModalView =>
  dialog('Consent to a repair', isLastPage ? 'Submit' : 'Next', draft, [
    ...wholeSections(intro),
    ...questions.flatMap(questionBlocks),
    ...(offersRemoval ? [REMOVAL_INPUT] : []),
    ...(asksReason ? [REASON_INPUT] : []),
  ]);

const confirmationView = ({ draft, intro, resources, isLastPage }: Confirmation): ModalView =>
  dialog('Approve this repair?', isLastPage ? 'Approve' : 'Next', draft, [intro, ...resources].flatMap(wholeSections));

export function viewOf(screen: Screen): ModalView {
  if ('form' in screen) return formView(screen.form);
  if ('confirmation' in screen) return confirmationView(screen.confirmation);
  const [title, close] = [plain('Unwedge', MAX_TITLE), plain('Close', MAX_TITLE)];
  return { type: 'modal', title, close, blocks: blocksOf(screen.notice) };
}
