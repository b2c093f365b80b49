import {
  type CallAs,
  CloudFormationClient,
  DescribeStackDriftDetectionStatusCommand,
  DescribeStackSetOperationCommand,
  DetectStackDriftCommand,
  DetectStackSetDriftCommand,
  paginateDescribeStackResourceDrifts,
  paginateListStackInstances,
  type StackInstanceSummary,
  type StackResourceDrift,
} from '@aws-sdk/client-cloudformation';
import { parsedJson } from '../../core/model/parsed-json.ts';
import type { NativeDrift, NativeRow, StackSetInstance } from '../../core/model/ports/native-drift.ts';
import { type Fields, isFields } from '../../core/model/values.ts';
import { callAws, isAwsError } from '../aws/errors.ts';
import { allOf } from '../aws/paging.ts';
import type { AwsSession } from '../aws/session.ts';

// With no start time, no row can be shown to belong to the detection.
const NEVER = '9999-12-31T00:00:00.000Z';

export function awsNativeDrift(session: AwsSession): NativeDrift {
  const call = <T>(action: string, send: (client: CloudFormationClient) => Promise<T>) =>
    callAws(`cloudformation:${action}`, () => send(session.client(CloudFormationClient)));
  const callsAs = new Map<string, CallAs>();

  return {
    start: (StackName) =>
      call('DetectStackDrift', async (client) => {
        const reply = await client.send(new DetectStackDriftCommand({ StackName }));
        return reply.StackDriftDetectionId ?? '';
      }),
    status: (StackDriftDetectionId) =>
      call('DescribeStackDriftDetectionStatus', async (client) => {
        const reply = await client.send(new DescribeStackDriftDetectionStatusCommand({ StackDriftDetectionId }));
        const startedAt = reply.Timestamp?.toISOString() ?? NEVER;
        return { detectionStatus: reply.DetectionStatus ?? 'UNKNOWN', stackStatus: reply.StackDriftStatus, startedAt };
      }),
    rows: (StackName) =>
      call('DescribeStackResourceDrifts', (client) =>
        allOf(paginateDescribeStackResourceDrifts({ client }, { StackName }), (page) =>
          page.StackResourceDrifts?.map(toRow),
        ),
      ),
    startSet: (StackSetName, { concurrency, failureTolerancePercent }) =>
      call('DetectStackSetDrift', async (client) => {
        const OperationPreferences = {
          MaxConcurrentCount: concurrency,
          FailureTolerancePercentage: failureTolerancePercent,
          // In the strict mode, the tolerance also caps the concurrency.
          ConcurrencyMode: 'SOFT_FAILURE_TOLERANCE',
        } as const;
        async function startAs(CallAs: CallAs): Promise<string> {
          const reply = await client.send(
            new DetectStackSetDriftCommand({ StackSetName, OperationPreferences, CallAs }),
          );
          callsAs.set(StackSetName, CallAs);
          return reply.OperationId ?? '';
        }
        return startAs('SELF').catch((notFound: unknown) => {
          if (!isAwsError(notFound, 'StackSetNotFoundException')) throw notFound;
          // A delegated administrator's sets live in the management account. Any other caller gets a ValidationError.
          return startAs('DELEGATED_ADMIN').catch((error: unknown) => {
            throw isAwsError(error, 'ValidationError') ? notFound : error;
          });
        });
      }),
    setStatus: (StackSetName, OperationId) =>
      call('DescribeStackSetOperation', async (client) => {
        const command = new DescribeStackSetOperationCommand({
          StackSetName,
          OperationId,
          CallAs: callsAs.get(StackSetName),
        });
        const { StackSetOperation: operation } = await client.send(command);
        return {
          operationStatus: operation?.Status ?? 'UNKNOWN',
          detectionStatus: operation?.StackSetDriftDetectionDetails?.DriftDetectionStatus,
          startedAt: operation?.CreationTimestamp?.toISOString() ?? NEVER,
        };
      }),
    instances: (StackSetName) =>
      call('ListStackInstances', (client) =>
        allOf(paginateListStackInstances({ client }, { StackSetName, CallAs: callsAs.get(StackSetName) }), (page) =>
          page.Summaries?.map(toInstance),
        ),
      ),
  };
}

function fieldsOf(text: string | undefined): Fields {
  const value = parsedJson(text);
  return isFields(value) ? value : {};
}

function toRow(drift: StackResourceDrift): NativeRow {
  return {
    logicalId: drift.LogicalResourceId ?? '',
    physicalId: drift.PhysicalResourceId,
    status: drift.StackResourceDriftStatus ?? 'UNKNOWN',
    checkedAt: drift.Timestamp?.toISOString() ?? '',
    expected: fieldsOf(drift.ExpectedProperties),
    actual: fieldsOf(drift.ActualProperties),
    differences: (drift.PropertyDifferences ?? []).map((one) => ({
      path: one.PropertyPath ?? '',
      type: one.DifferenceType ?? '',
    })),
  };
}

function toInstance(summary: StackInstanceSummary): StackSetInstance {
  return {
    account: summary.Account ?? '',
    region: summary.Region ?? '',
    stackId: summary.StackId,
    status: summary.DriftStatus ?? 'NOT_CHECKED',
    checkedAt: summary.LastDriftCheckTimestamp?.toISOString(),
  };
}
