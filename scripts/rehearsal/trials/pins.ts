import { ABSENCE, failedFor, parameter, rowOf, topic } from '../resources.ts';
import { Inconclusive, type Trial } from '../trial.ts';
import { withTopicGone } from './deleted-resources.ts';

/** The reader is deleted, so a call of its handler shows as a failure. */
export const pins: Trial = {
  name: 'a reference that gives way to its value',
  observes: ['pinShowsRow', 'pinCallsHandler'],
  async run({ lab, observe }) {
    const Source = parameter('value');
    const Gone = topic({ DisplayName: { 'Fn::GetAtt': ['Source', 'Value'] } });
    const stack = await withTopicGone(lab, 'pins', { Source, Gone, Other: parameter('first') });
    // The second edit makes it a change whether or not a pin is one.
    const pinned = { Resources: { Source, Gone: topic({ DisplayName: 'value' }), Other: parameter('second') } };
    await observe('pinShowsRow', async () => {
      const changeSet = await stack.preview(pinned);
      if (!changeSet) throw new Inconclusive('CloudFormation saw no change.');
      return rowOf(changeSet, 'Gone') !== undefined;
    });
    await observe('pinCallsHandler', async () => failedFor(ABSENCE, await stack.update(pinned)));
  },
};
