import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli, scratchFolder } from '../support/product.ts';
import { useRepairBench } from '../support/repair/bench.ts';
import * as t from '../support/repair/templates.ts';
import { deleteOutOfBand, deploy, liveResource, stackOf, uploadTemplate } from '../support/stacks.ts';

const bench = useRepairBench();

it("takes a nested stack's lost characters from a cloud assembly", async () => {
  const { sandbox } = bench;
  const child = t.templateOf({ Greeting: t.parameter({ Value: 'Café' }) });
  const Child = {
    Type: 'AWS::CloudFormation::Stack',
    Properties: { TemplateURL: uploadTemplate(sandbox, child) },
    Metadata: { 'aws:asset:path': 'child.json' },
  };
  const root = { Resources: { Child } };
  await deploy(sandbox, 'App', root);
  const childId = stackOf(sandbox, 'App').resources.get('Child').instance.physicalId;
  await deleteOutOfBand(sandbox, childId, 'Greeting');

  const [home, folder] = [scratchFolder(), scratchFolder()];
  const artifacts = { App: { type: 'aws:cloudformation:stack', properties: { templateFile: 'root.json' } } };
  for (const [name, content] of Object.entries({ manifest: { version: '48.0.0', artifacts }, root, child })) {
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(content));
  }
  const repair = (...args) => runCli(sandbox, ['repair', 'App', '--json', ...args], { home });
  expect((await repair()).stdout).toContain('non-ascii-template');
  const [{ digest }] = (await repair('--template', folder)).json().tickets;
  expect((await repair('--template', folder, '--approve', digest)).code).toBe(0);
  expect(liveResource(sandbox, childId, 'Greeting').properties.Value).toBe('Café');
});
