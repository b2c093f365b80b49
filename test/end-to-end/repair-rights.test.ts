import { describe, expect, it } from 'vitest';
import { lazySimulator } from '../../adapters/doctor/lazy-simulator.ts';
import { submitConsent } from '../../core/plans/consent/submit.ts';
import { advance } from '../../core/repair/advance.ts';
import { trusting } from '../detect/resources.ts';
import { CLOUD_CONTROL, OPERATOR, operatorWith } from '../support/operator-roles.ts';
import { openProduct } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { driverOn } from '../support/repair/driver.ts';
import { arrange, consentFor, expectRepaired, SCENARIOS, STACK, scenarioNamed } from '../support/repair/scenarios.ts';
import * as t from '../support/repair/templates.ts';
import { deploy, putParameter, stackOf, uploadTemplate } from '../support/stacks.ts';

const bench = useRepairBench();
const HUB = { repair: { scopedRole: true, allowIam: false } };
const PUBLISHED = ['read', 'repair', 'repair-iam', 'repair-revert', ...CLOUD_CONTROL, 'no-values-beside-repair'];
const needsHandlers = ({ phases }) =>
  phases.includes('continuing-rollback') || phases.includes('rolling-back') || phases.includes('redeploying');

function withheldIn({ tickets, deferrals }, reason = 'no-service-role') {
  const items = tickets.flatMap((ticket) => ticket.items);
  const withheld = [...deferrals, ...items.flatMap((item) => item.withheld)].filter((one) => one.reason === reason);
  for (const { logicalId, verb } of withheld) {
    expect(items.find((item) => item.logicalId === logicalId)?.verbs ?? []).not.toContain(verb);
  }
  return withheld;
}

/** As the CLI opens them, for a role with just these policies. */
async function driverWith(...policies) {
  const { sandbox } = bench;
  await operatorWith(sandbox, ...policies);
  const ports = await openProduct(sandbox, { connection: { credentials: sandbox.roleCredentials(OPERATOR) } });
  ports.cloud.options.simulator = lazySimulator(ports.session, ports.callerArn);
  sandbox.calls.length = 0;
  return driverOn(ports);
}

async function expectToRun(driver, scenario) {
  const operation = await driver.consent(STACK, await consentFor(driver, scenario));
  await expectRepaired(bench.sandbox, driver, scenario, operation);
}

async function deployRole(sandbox) {
  const Role = t.role({ RoleName: 'deploy', AssumeRolePolicyDocument: trusting('cloudformation.amazonaws.com') });
  await deploy(sandbox, 'Roles', { Resources: { Role } });
  return 'arn:aws:iam::111111111111:role/deploy';
}

describe('under the published policies, in a stack with no service role', () => {
  it.each(SCENARIOS.filter((one) => !needsHandlers(one)))('$name runs', async (scenario) => {
    await arrange(bench.sandbox, scenario);
    await expectToRun(await driverWith(...PUBLISHED), scenario);
  });

  it.each(['recreate by a redeploy', 'mixed verbs', 'recreate a function in a failed rollback'].map(scenarioNamed))(
    '$name is withheld, and runs with the rights that the cure names',
    async (scenario) => {
      await arrange(bench.sandbox, scenario);
      const [{ cure }] = withheldIn(await (await driverWith(...PUBLISHED)).scan(STACK));
      const Action = cure[0].match(/\w+:\w+/g);
      const driver = await driverWith(...PUBLISHED, { Statement: [{ Effect: 'Allow', Action, Resource: '*' }] });
      const report = await driver.scan(STACK);
      expect(withheldIn(report)).toEqual([]);
      expect(report.tickets[0].items.flatMap(({ steps }) => steps.recreate).join()).toContain(Action[0]);
      await expectToRun(driver, scenario);
    },
  );

  it('takes a grant on the resource itself, and withholds nothing on a guess', async () => {
    const ids = await arrange(bench.sandbox, scenarioNamed('recreate a function in a failed rollback'));
    const on = (name) => ({
      Statement: [{ Effect: 'Allow', Action: 'lambda:Update*', Resource: `arn:aws:lambda:*:*:function:${name}` }],
    });
    const withheldFrom = async (...policies) =>
      withheldIn(await (await driverWith('read', 'repair', ...policies)).scan(STACK));
    expect(await withheldFrom(on('another'))).toMatchObject([{ verb: 'recreate' }]);
    expect(await withheldFrom(on(ids.Function))).toEqual([]);
    bench.sandbox.faults.deny({ operation: 'SimulatePrincipalPolicy' });
    expect(await withheldFrom()).toEqual([]);
  });

  it('gives someone who may only look the digest that an administrator can consent to', async () => {
    const { driver } = await bench.wedge(scenarioNamed('recreate by a redeploy'));
    const [seen] = (await (await driverWith('read')).scan(STACK)).tickets;
    expect(seen.digest).toBe((await driver.scan(STACK)).tickets[0].digest);
  });
});

describe("the hub's ticket", () => {
  const forgetting = (resources, sections?) => ({
    template: t.templateOf({ Gone: t.queue(), ...resources }, sections),
    deleted: ['Gone'],
  });
  const output = (logicalId, attribute) => ({ Outputs: { Out: { Value: { 'Fn::GetAtt': [logicalId, attribute] } } } });
  const parameter = (Default) => ({ Parameters: { Setting: { Type: 'AWS::SSM::Parameter::Value<String>', Default } } });
  const child = () => ({
    Type: 'AWS::CloudFormation::Stack',
    Properties: { TemplateURL: uploadTemplate(bench.sandbox, { Resources: { Topic: t.topic() } }) },
  });

  it.each([
    ['a live reader', 'update Reader', () => forgetting({ Reader: t.topic({ DisplayName: t.ref('Gone') }) })],
    [
      'an attribute that is a value',
      'read values for Setting',
      () => forgetting({ Setting: t.parameter() }, output('Setting', 'Value')),
    ],
    ['an SSM-typed parameter', 'read values for Setting', () => forgetting({}, parameter('/app/size'))],
    ['a nested stack', 'update Child', () => forgetting({ Child: child() })],
  ])('withholds a forget beside %s, unless the stack has a service role', async (_, work, scenario) => {
    putParameter(bench.sandbox, '/app/size', '3');
    const { sandbox, driver } = await bench.wedge(scenario(), HUB);
    const report = await driver.scan(STACK);
    expect(withheldIn(report)).toMatchObject([{ verb: 'forget', explanation: expect.stringContaining(work) }]);
    expect(report.tickets[0].items[0].verbs).toContain('recreate');
    stackOf(sandbox, STACK).roleArn = await deployRole(sandbox);
    expect((await driver.scan(STACK)).tickets[0].items[0].verbs).toContain('forget');
  });

  it("offers a forget whose update reads only an ARN and the CDK's bootstrap version", async () => {
    const sections = { ...output('Bystander', 'TopicArn'), ...parameter('/cdk-bootstrap/hnb659fds/version') };
    const { driver } = await bench.wedge(forgetting({}, sections), HUB);
    expect((await driver.scan(STACK)).tickets[0].items[0].verbs).toContain('forget');
  });

  it('withholds a role where IAM is not enabled, and with it what needs that role', async () => {
    const { driver } = await bench.wedge(scenarioNamed('recreate a role and a function with what hung on them'), HUB);
    const report = await driver.scan(STACK);
    expect(withheldIn(report, 'iam-not-enabled').map(({ logicalId }) => logicalId)).toContain('Role');
    expect(report.tickets[0].items.flatMap(({ verbs }) => verbs)).not.toContain('recreate');
  });

  it('withholds a revert that is not enabled', async () => {
    const { driver } = await bench.wedge(scenarioNamed('revert a changed queue'), HUB);
    expect(withheldIn(await driver.scan(STACK, { properties: true }), 'revert-not-permitted')).toHaveLength(1);
  });

  it('is judged again before the first write, as the rights may have been taken away', async () => {
    const { ports, driver, consent } = await bench.wedge(scenarioNamed('recreate a function in a failed rollback'));
    const { operation } = await submitConsent(
      { ...(await consent()), approver: 'ann' },
      { ...ports, isApprover: () => true },
    );
    ports.cloud.options.scopedRole = true;
    await advance(operation.id, ports);
    expect(await driver.operation(operation.id)).toMatchObject({
      phase: 'refused',
      deferral: { reason: 'no-service-role' },
    });
  });
});
