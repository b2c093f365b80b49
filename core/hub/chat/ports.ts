import { UnwedgeError } from '../../model/errors.ts';
import type { Config } from '../config/schema.ts';
import type { Hub } from '../ports.ts';

export type SlackConfig = NonNullable<Config['slack']>;

/** What a button or a menu opens: one exact ticket, to review or to approve, or whatever is open now for a stack in a summary. */
export type Target = { digest: string; approve?: true } | { groupKey: string; memberId: string };

/** Every string is plain text, and may hold anything that a user can name a resource. */
export type Part =
  | { lines: string[]; button?: { label: string; target: Target } }
  | { people: string[]; text: string }
  | { menuOfGroup: string };

/** A message, apart from any chat's markup. */
export interface Card {
  title: string;
  /** Always shown. */
  lead: Part[];
  /** Shown for as long as they fit. */
  details?: Part[];
  /** Where to find the details that do not fit. */
  elsewhere?: string;
  /** Its story is over. Whatever happens next needs a new message, because an edit alerts nobody. */
  isFinal?: boolean;
}

export interface Chat {
  /** Gives the message's id. `mark` is kept in the message, for `find`. */
  post(channel: string, card: Card, mark: string): Promise<string>;
  update(channel: string, messageId: string, card: Card): Promise<void>;
  find(channel: string, mark: string, sinceMs: number): Promise<string | undefined>;
}

export interface ChatHub extends Hub {
  slack: SlackConfig;
}

export interface NotifierPorts extends ChatHub {
  chat: Chat;
  /** Hears of a fault that was worked around. */
  warn(error: UnwedgeError): void;
}

/** `closed`: this channel or message cannot be written. `passing`: try again after `waitSeconds`. */
type Trouble = 'closed' | 'passing' | 'refused';

export class ChatError extends UnwedgeError {
  readonly trouble: Trouble;
  readonly waitSeconds: number;

  constructor(trouble: Trouble, message: string, waitSeconds = 1) {
    super(trouble === 'passing' ? 'Unreachable' : 'AccessDenied', message);
    this.trouble = trouble;
    this.waitSeconds = waitSeconds;
  }
}

export const hasTrouble = (error: unknown, trouble: Trouble): error is ChatError =>
  error instanceof ChatError && error.trouble === trouble;
