type Properties = Record<string, unknown>;

const CONFIRMED_AT_ONCE = ['application', 'firehose', 'lambda', 'sms', 'sqs'];

/** What AWS deletes with nobody asking. Whoever does not know that looks for a culprit, or repairs it in vain. */
const NOTES = new Map<string, (properties: Properties) => string | false>([
  [
    'AWS::AutoScaling::ScheduledAction',
    ({ Recurrence, EndTime }) =>
      (Recurrence === undefined || EndTime !== undefined) &&
      'Auto Scaling itself deletes a scheduled action that has run for the last time. If it has, take it out of the template',
  ],
  [
    'AWS::SNS::Subscription',
    ({ Protocol }) =>
      !CONFIRMED_AT_ONCE.includes(String(Protocol).toLowerCase()) &&
      'SNS itself deletes a subscription that its endpoint does not confirm within a few days',
  ],
]);

/** The evidence of an absence, and beside it that AWS may have done the deleting. */
export function withSelfDeletion(evidence: string, { type, properties }: { type: string; properties: Properties }) {
  const note = NOTES.get(type)?.(properties);
  return note ? `${evidence}. ${note}` : evidence;
}
