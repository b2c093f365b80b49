import { readDeployedConfig } from '../../adapters/config/deployed-config.ts';
import { dynamoStore } from '../../adapters/store/dynamo-store.ts';
import { systemClock } from '../../adapters/system-clock.ts';
import type { EnvironmentName } from '../../core/hub/names.ts';
import type { Hub } from '../../core/hub/ports.ts';

export function environment(name: EnvironmentName | 'AWS_REGION' | 'LAMBDA_TASK_ROOT'): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}

export function openHub(): Hub {
  return {
    place: {
      partition: environment('HUB_PARTITION'),
      account: environment('HUB_ACCOUNT'),
      region: environment('AWS_REGION'),
    },
    config: readDeployedConfig(environment('LAMBDA_TASK_ROOT')),
    store: dynamoStore(environment('TABLE_NAME')),
    clock: systemClock,
  };
}
