import type { ChatHub } from '../../core/hub/chat/ports.ts';
import { openHub } from './hub.ts';

export function openChatHub(): ChatHub {
  const hub = openHub();
  if (!hub.config.slack) throw new Error('Slack is not configured.');
  return { ...hub, slack: hub.config.slack };
}
