import { digestOf } from '../../core/model/digest.ts';
import type { UnwedgeConfig } from '../../infra/index.ts';
import { builtFunctions, cachedBuild } from '../build-cache.ts';

const SOURCES = ['core', 'adapters', 'functions', 'statemachines', 'infra'];

/** The folder of the app, synthesized with this configuration from the sources as they are now. */
export function synthesizedService(config: UnwedgeConfig): Promise<string> {
  return cachedBuild(`service-${digestOf(config).slice(0, 8)}`, SOURCES, async (outdir) => {
    const [bundles, { App }, { addStacks }] = await Promise.all([
      builtFunctions(),
      import('aws-cdk-lib'),
      import('../../infra/stacks.ts'),
    ]);
    // CDK's own validator takes seconds to start, and a test runs it on these templates.
    const app = new App({
      outdir,
      analyticsReporting: false,
      stackTraces: false,
      builtinCloudFormationValidation: false,
    });
    addStacks(app, { config, bundles });
    app.synth();
  });
}
