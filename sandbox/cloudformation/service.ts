import { defineService } from '../service.ts';
import { changeSetOperations } from './api/change-sets.ts';
import { driftOperations } from './api/drift.ts';
import { stackReads } from './api/stack-reads.ts';
import { stackSetOperations } from './api/stack-sets.ts';
import { stackWrites } from './api/stack-writes.ts';
import { templateReads } from './api/templates.ts';
import { typeOperations } from './api/types.ts';

// Where this departs from CloudFormation:
// - No resource is ever cancelled, and a property that only sometimes forces a replacement never does.
// - Rules, AllowedPattern, rollback triggers, wait conditions and snapshots are ignored.
// - Drift detection needs no permission on the underlying service.
// - A child that is added or removed gets no nested change set. ImportExistingResources serves a root, in rows of Add.
// - Early validation looks only for a taken name that is the type's whole identifier.
// - Express mode only turns rollback off and refuses RollbackStack.
// - There are no IMPORT change sets, CancelUpdateStack or resource hooks, and StackSets are served only in part.
// - AWS::Serverless expands only a function without events.
// - A code archive is checked only if its bucket is here. A custom resource with no runnable code succeeds.
// - GetTemplate gives the earlier template once an update starts to roll back, which no recording shows.
// - Every EventId is a UUID. A NoEcho value is masked only where it stands unchanged, so not after Fn::Base64.
// - Error texts that no recording or public report gives are approximate.

export const cloudFormation = defineService({
  name: 'cloudformation',
  sdk: () => import('@aws-sdk/client-cloudformation'),
  operations: {
    ...stackReads,
    ...stackWrites,
    ...templateReads,
    ...changeSetOperations,
    ...driftOperations,
    ...stackSetOperations,
    ...typeOperations,
  },
});
