import type { SlackConfig } from './ports.ts';

const SLACK_APPROVER = /^slack:[A-Z0-9]+\/([A-Z0-9]+)$/;

/** How the journal names a Slack user. No IAM caller's ARN has this form. */
export const slackApprover = (workspace: string, user: string): string => `slack:${workspace}/${user}`;

export const slackUserOf = (approver: string): string | undefined => SLACK_APPROVER.exec(approver)?.[1];

export const isSlackApprover = ({ workspace, approvers }: SlackConfig, approver: string): boolean =>
  approvers.some((user) => slackApprover(workspace, user) === approver);
