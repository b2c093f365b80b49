import { SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { HUB_NAMES } from '../../core/hub/names.ts';
import type { Workflows } from '../../core/hub/ports.ts';
import { digestOf } from '../../core/model/digest.ts';
import { arnIn, type Place } from '../../core/model/place.ts';
import { unlessError } from '../aws/errors.ts';
import { clientConfig } from '../aws/session.ts';

/** An execution's name can be used once, which is what makes a repeated start harmless. */
export function awsWorkflows(place: Place): Workflows {
  const client = new SFNClient(clientConfig());
  async function start(machine: string, name: string, input: object): Promise<void> {
    const stateMachineArn = arnIn(place, 'states', `stateMachine:${machine}`);
    const command = new StartExecutionCommand({ stateMachineArn, name, input: JSON.stringify(input) });
    await unlessError('states:StartExecution', ['ExecutionAlreadyExists'], () => client.send(command));
  }
  return {
    startScan: (scanId) => start(HUB_NAMES.scanMachine, scanId, {}),
    startRepair: (operationId, occasion) =>
      start(HUB_NAMES.repairMachine, `${operationId}-${digestOf(occasion).slice(0, 12)}`, { operationId }),
  };
}
