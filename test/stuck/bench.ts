import { expect } from 'vitest';
import { explain } from '../../core/scan/stuck/explain.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import { inProcessDriver } from '../support/repair/driver.ts';
import * as t from '../support/repair/templates.ts';
import { cloudFormationOf, deploy, stackState, steer, uploadTemplate } from '../support/stacks.ts';

export const of = (Type, Properties = {}) => ({ Type, Properties });

export const withFunction = (properties = {}, others = {}) =>
  t.templateOf({ Role: t.role(), ...others, Function: t.lambdaFunction(properties) });

export const RETIRED = 'The runtime parameter of nodejs12.x is no longer supported for creating or updating functions.';

/** Gives a function that opens the product on an empty sandbox, with what a person does to a stuck stack. */
export function useStuckBench() {
  const bench = useRepairBench();
  return async (options = {}) => {
    const { sandbox } = bench;
    const driver = await inProcessDriver(sandbox, options);
    const status = async (name = 'App') => (await stackState(sandbox, name)).status;
    const fail = (logicalId, reason, actions = ['update', 'rollback'], more = {}) => {
      const mends = actions.map((action) => steer(sandbox).fail({ logicalId, action, reason, ...more }));
      return () => mends.map((mend) => mend());
    };
    return {
      sandbox,
      driver,
      status,
      fail,
      deploy: (template, more = {}) => deploy(sandbox, 'App', template, more),
      nested: (child) => of('AWS::CloudFormation::Stack', { TemplateURL: uploadTemplate(sandbox, child) }),
      explain: (name = 'App') => explain(name, driver.ports),
      stuck: async () => (await driver.scan('App')).findings.find(({ verdict }) => verdict === 'stuck'),
      async approve(name = 'App') {
        const { tickets } = await driver.scan(name);
        expect(tickets).not.toEqual([]);
        return driver.repair(name, { approvals: tickets.map(({ digest }) => digest) });
      },
      /** Runs the printed `aws cloudformation` command that has these words. */
      async follow({ cureSteps }, ...words) {
        const { argv } = cureSteps.find((step) => words.every((word) => step.argv?.includes(word)));
        const listAfter = (flag) => (argv.includes(flag) ? argv.slice(argv.indexOf(flag) + 1, -2) : undefined);
        const action = argv[2].replace(/-(.)/g, (_, letter) => letter.toUpperCase());
        await cloudFormationOf(sandbox)[action]({
          StackName: argv[4],
          ResourcesToSkip: listAfter('--resources-to-skip'),
          RetainResources: listAfter('--retain-resources'),
        });
        return status(argv[4]);
      },
    };
  };
}
