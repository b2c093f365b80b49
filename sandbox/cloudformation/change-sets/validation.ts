import type { OperationEvent } from '@aws-sdk/client-cloudformation';
import { Failure } from '../failure.ts';
import type { ChangeSet } from '../model.ts';
import { member } from '../template/values.ts';
import { findLive } from '../types/live.ts';
import { typeSpec } from '../types/specs.ts';
import { importable } from './auto-import.ts';
import type { Plan } from './plan.ts';

/** Early validation fails a change set that adds a resource under a name in use. Only DescribeEvents says which. */
export function validateEarly(changeSet: ChangeSet, plan: Plan): void {
  const { region, id: StackId } = changeSet.stack;
  changeSet.validationErrors = [...plan.values()].flatMap(
    ({ action, logicalId, type, blueprint }): OperationEvent[] => {
      const [identifier = '', ...more] = typeSpec(type)?.primaryIdentifier ?? [];
      const name = member(blueprint?.symbolic.Properties, identifier);
      if (action !== 'Add' || more.length > 0 || typeof name !== 'string' || !findLive(region, type, name)) return [];
      if (changeSet.importsExisting && blueprint && importable(region, blueprint)) return [];
      return [
        {
          StackId,
          Timestamp: region.world.clock.now(),
          OperationType: 'CREATE_CHANGESET',
          EventType: 'VALIDATION_ERROR',
          LogicalResourceId: logicalId,
          ResourceType: type,
          ValidationName: 'NAME_CONFLICT_VALIDATION',
          ValidationFailureMode: 'FAIL',
          ValidationStatus: 'FAILED',
          ValidationStatusReason: `Resource of type '${type}' with identifier '${name}' already exists.`,
          ValidationPath: `/Resources/${logicalId}`,
        },
      ];
    },
  );
  if (changeSet.validationErrors.length === 0) return;
  throw new Failure(
    'The following hook(s)/validation failed: [AWS::EarlyValidation::ResourceExistenceCheck]. To troubleshoot Early Validation errors, use the DescribeEvents API for detailed failure information.',
  );
}
