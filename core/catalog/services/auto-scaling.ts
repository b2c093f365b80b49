import type { Types } from '../description.ts';

// Deleting a group terminates its instances.
export const holdData = 'AWS::AutoScaling::AutoScalingGroup';
export const holdNoData = `
  AWS::ApplicationAutoScaling::(ScalableTarget|ScalingPolicy)
  AWS::AutoScaling::(LaunchConfiguration|LifecycleHook|ScalingPolicy|ScheduledAction)`;

export const types = {
  'AWS::AutoScaling::AutoScalingGroup': { safeReverts: { upwards: 'MinSize MaxSize DesiredCapacity' } },
  'AWS::AutoScaling::ScheduledAction': {
    deletedByAws: ({ Recurrence, EndTime }) =>
      (Recurrence === undefined || EndTime !== undefined) &&
      'Auto Scaling itself deletes a scheduled action that has run for the last time. If it has, take it out of the template',
  },
} satisfies Types;
