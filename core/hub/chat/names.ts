export const SLACK_PATH = '/slack/interactions';

/** One group for all, so that one notifier runs at a time: no two race to post, and one wait serves a rate limit. */
export const SLACK_QUEUE_GROUP = 'slack';
