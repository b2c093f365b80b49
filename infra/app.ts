import { existsSync } from 'node:fs';
import { App } from 'aws-cdk-lib';
import { UnwedgeError } from '../core/model/errors.ts';
import { readConfigFile } from './config-file.ts';
import { addStacks } from './stacks.ts';

const USUAL_FILES = ['unwedge.yaml', 'unwedge.yml', 'unwedge.json'];

function findConfigFile(app: App): string | undefined {
  const found = app.node.tryGetContext('config') ? [app.node.getContext('config')] : USUAL_FILES.filter(existsSync);
  if (found.length > 1)
    throw new UnwedgeError('BadInput', `Keep one of ${found.join(' and ')}, or pass -c config=FILE.`);
  return found[0];
}

function textInContext(app: App, key: string): string | undefined {
  const value: unknown = app.node.tryGetContext(key);
  if (value === undefined || typeof value === 'string') return value;
  throw new UnwedgeError('BadInput', `The context value ${key} must be text.`);
}

try {
  const app = new App();
  const file = findConfigFile(app);
  addStacks(app, {
    config: file === undefined ? {} : readConfigFile(file),
    permissionsBoundaryName: textInContext(app, 'permissionsBoundaryName'),
    forensicsKeyArn: textInContext(app, 'forensicsKeyArn'),
  });
} catch (error) {
  if (!(error instanceof UnwedgeError)) throw error;
  process.stderr.write(`${error.message}\n`);
  process.exit(1);
}
