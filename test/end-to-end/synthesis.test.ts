import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CompositeEngine, TemplateFile } from '@aws/cloudformation-validate';
import validateMachine from 'asl-validator';
import { App } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { AwsSolutionsChecks } from 'cdk-nag';
import { describe, expect, it } from 'vitest';
import { DELETION_EVENTS } from '../../core/catalog/deletion-events.ts';
import { WORKING_PHASES } from '../../core/model/phases.ts';
import { UnwedgeHubStack } from '../../infra/index.ts';
import { addStacks } from '../../infra/stacks.ts';
import { matchesPattern } from '../../sandbox/runtime/event-pattern.ts';
import { builtFunctions } from '../support/bundles.ts';
import { scratchFolder } from '../support/product.ts';
import { templateOf, templatePath, USUAL_CONFIG } from '../support/service.ts';

const propertiesOf = (template, type) =>
  Object.values(template.Resources).flatMap(({ Type, Properties }) => (Type === type ? [Properties] : []));

async function definitionOf(name) {
  const machines = propertiesOf(await templateOf('Unwedge'), 'AWS::StepFunctions::StateMachine');
  const [, parts] = machines.find(({ StateMachineName }) => StateMachineName === name).DefinitionString['Fn::Join'];
  const anyFunction = 'arn:aws:lambda:us-east-1:111111111111:function:step';
  return JSON.parse(parts.map((part) => (typeof part === 'string' ? part : anyFunction)).join(''));
}

describe('the synthesized app', () => {
  it('passes cdk-nag, and keeps 2,000 accounts out of every environment', async () => {
    const accounts = Array.from({ length: 2000 }, (_, index) => String(index).padStart(12, '0'));
    const organization = { ...USUAL_CONFIG.organization, units: ['r-ab12'] };
    const config = { ...USUAL_CONFIG, accounts, organization, repair: { enabled: true, iam: true }, hook: true };
    const app = new App({ outdir: scratchFolder(), builtinCloudFormationValidation: false });
    const { hub } = addStacks(app, { config, bundles: await builtFunctions() });
    const functions = propertiesOf(Template.fromStack(hub).toJSON(), 'AWS::Lambda::Function');

    const { violations } = new AwsSolutionsChecks().validateScope(app);
    expect(violations.map((it) => [it.ruleName, it.violatingResources.map((one) => one.constructPath)])).toEqual([]);
    new Bucket(hub, 'Careless');
    expect(new AwsSolutionsChecks().validateScope(app).violations).not.toEqual([]);
    expect(hub.tags.tagValues()).toEqual({ 'unwedge:component': 'hub' });
    for (const { Environment = {}, Runtime, Architectures } of functions) {
      expect([Runtime, Architectures]).toEqual(['nodejs24.x', ['arm64']]);
      expect(JSON.stringify(Environment).length).toBeLessThan(1024);
    }
  });

  it('starts no scheduled scan before the hub is enrolled and the machine may start its children', async () => {
    const resources = Object.values((await templateOf('Unwedge')).Resources);
    const { DependsOn } = resources.find(({ Properties }) => Properties?.ScheduleExpression);
    for (const needed of [/EnrolmentResource|Enrolment[\dA-F]{8}$/, /DistributedMapPolicy/]) {
      expect(DependsOn).toContainEqual(expect.stringMatching(needed));
    }
  });

  it('names the construct and the cause when props are wrong', () => {
    expect(
      () => new UnwedgeHubStack(new App({ outdir: scratchFolder() }), 'Drift', { config: { Regions: [] } }),
    ).toThrow('Drift/Hub: Regions must be written regions.');
  });

  it("has no error by CloudFormation's schemas and rules", async () => {
    const engine = new CompositeEngine();
    const paths = [await templatePath('Unwedge'), await templatePath('UnwedgeMember')];
    const diagnostics = paths.flatMap((path) => engine.validateTemplate(new TemplateFile(path)).diagnostics);
    engine.free();
    const grave = diagnostics.filter(({ severity }) => !/^(warn|info|debug)/i.test(severity));
    expect(grave.map(({ ruleId, message }) => `${ruleId} ${message}`)).toEqual([]);
  });

  it.each(['unwedge-scan', 'unwedge-repair'])(
    'has a valid definition for %s, with every task retried',
    async (name) => {
      const definition = await definitionOf(name);
      expect(validateMachine(definition).errors).toEqual([]);
      const tasks = Object.values(definition.States).filter(({ Type }) => Type === 'Task');
      expect(new Set(tasks.map(({ Retry }) => Retry.length))).toEqual(new Set([3]));
    },
  );

  it('has a state for each phase, and a bounded Distributed Map', async () => {
    expect(Object.keys((await definitionOf('unwedge-repair')).States)).toEqual(
      expect.arrayContaining([...WORKING_PHASES]),
    );
    expect((await definitionOf('unwedge-scan')).States['Each account']).toMatchObject({
      MaxConcurrencyPath: '$.workers',
      ItemProcessor: { ProcessorConfig: { Mode: 'DISTRIBUTED' } },
    });
  });

  it('has a member template with no assets and no bootstrap, within the size limit of a StackSet', async () => {
    const text = readFileSync(await templatePath('UnwedgeMember'), 'utf8');
    expect(Object.keys(JSON.parse(text).Parameters)).toEqual([
      'HubAccount',
      'HubRegion',
      'Repair',
      'RecreateIam',
      'Revert',
      'Hook',
    ]);
    expect(text).not.toMatch(/S3Key|hnb659fds-assets/);
    expect(text.length).toBeLessThanOrEqual(1_000_000);
  });

  it("forwards every deletion event but failed calls and CloudFormation's own, within the pattern limit", async () => {
    const patterns = propertiesOf(await templateOf('UnwedgeMember'), 'AWS::Events::Rule').map((it) => it.EventPattern);
    for (const pattern of patterns) expect(JSON.stringify(pattern).length).toBeLessThanOrEqual(2048);
    const forwards = (detail) =>
      patterns.some((pattern) => matchesPattern(pattern, { 'detail-type': 'AWS API Call via CloudTrail', detail }));
    const versions = { 'lambda.amazonaws.com': '20150331', 'cloudfront.amazonaws.com': '2020_05_31' };
    for (const { eventSource, eventName } of DELETION_EVENTS) {
      const call = {
        eventSource,
        eventName: eventName + (versions[eventSource] ?? ''),
        userIdentity: { type: 'Root' },
      };
      expect([forwards(call), forwards({ ...call, eventName })], eventName).toEqual([true, true]);
      expect(forwards({ ...call, errorCode: 'AccessDenied' })).toBe(false);
      expect(forwards({ ...call, userIdentity: { invokedBy: 'cloudformation.amazonaws.com' } })).toBe(false);
    }
  });

  it('keeps the probes and the YAML reader out of the consent bundle', async () => {
    const bundles = await builtFunctions();
    const codeOf = (name) =>
      readdirSync(join(bundles, name), { recursive: true })
        .filter((file) => file.endsWith('.mjs'))
        .map((file) => readFileSync(join(bundles, name, file), 'utf8'))
        .join('');
    for (const mark of ['YAMLParseError', 'GetQueueAttributesCommand']) {
      expect([codeOf('detector').includes(mark), codeOf('consent').includes(mark)]).toEqual([true, false]);
    }
  });

  it.each(['consent', 'slack-interactions'])('starts %s without the catalog of types', async (name) => {
    const loadedBy = (file) => {
      const code = readFileSync(file, 'utf8');
      const imports = [...code.matchAll(/(?:from|import)"(\.[^"]+\.mjs)"/g)];
      return [code, ...imports.flatMap(([, path]) => loadedBy(join(dirname(file), path)))];
    };
    const bundles = await builtFunctions();
    const holdsCatalog = (one) =>
      loadedBy(join(bundles, one, 'index.mjs')).some((code) => code.includes('GetQueueAttributes'));
    expect([holdsCatalog('detector'), holdsCatalog(name)]).toEqual([true, false]);
  });
});
