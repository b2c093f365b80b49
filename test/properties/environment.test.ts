import { describe, expect, it } from 'vitest';
import { scan } from '../../core/scan/scan.ts';
import { operatorWith, POLICY_NAMES } from '../support/operator-roles.ts';
import { openProduct } from '../support/product.ts';
import { gapsOf, pathsOf, role, useChangingAccount, verdictsOf, worker } from './account.ts';

const aws = useChangingAccount();
const cloudControl = POLICY_NAMES.filter((name) => name.startsWith('cloud-control-'));

async function compareUnderDenial() {
  const env = await operatorWith(aws.sandbox, 'read', 'no-values', ...cloudControl);
  const credentials = {
    accessKeyId: env.AWS_ACCESS_KEY_ID,
    secretAccessKey: env.AWS_SECRET_ACCESS_KEY,
    sessionToken: env.AWS_SESSION_TOKEN,
  };
  const ports = await openProduct(aws.sandbox, { store: aws.ports.store, connection: { credentials } });
  return scan({ stacks: ['App'], properties: true }, ports);
}

describe.each([false, true])('under the Deny on kms:Decrypt (Environment left out: %s)', (isLeftOut) => {
  async function deployAndEdit(properties) {
    aws.sandbox.world.switches.set('hiddenEnvironmentIsLeftOut', isLeftOut);
    await aws.deploy('App', {
      Role: role(),
      Worker: worker({ Timeout: 5, Environment: { Variables: { STAGE: 'live' } } }),
    });
    aws.edit('App', 'Worker', properties);
  }

  it("a function's variables are a gap, and the rest of it is compared", async () => {
    await deployAndEdit({ Timeout: 9 });
    const report = await compareUnderDenial();
    expect(pathsOf(report)).toEqual(['Worker Timeout']);
    expect(gapsOf(report)).toContain('withheld-right App/Worker');
  });

  it('variables that were really removed are drift', async () => {
    await deployAndEdit({ Environment: undefined });
    expect(pathsOf(await compareUnderDenial())).toEqual(['Worker Environment']);
  });

  it('a change that another caller found is not closed', async () => {
    await deployAndEdit({ Environment: { Variables: { STAGE: 'test' } } });
    await aws.scan({ properties: true });
    expect(verdictsOf(await compareUnderDenial())).toEqual(['unconfirmed App/Worker']);
  });
});
