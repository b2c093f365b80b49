/** The folders of `core`. Each may import only those before it. */
export const LAYERS = [
  'model',
  'template',
  'catalog',
  'stacks',
  'records',
  'properties',
  'plans',
  'scan',
  'repair',
  'preview',
  'hub',
  'doctor',
];

const OUTER_FOLDERS = ['adapters', 'functions', 'cli', 'infra', 'statemachines', 'sandbox', 'test', 'bench', 'scripts'];
const OUTER_PACKAGES = [
  '@aws-sdk/**',
  '@smithy/**',
  '@slack/**',
  'node:fs',
  'node:fs/**',
  'aws-cdk-lib',
  'aws-cdk-lib/**',
  'constructs',
];

const inside = (folder: string): string => `**/${folder}/**`;

/** Biome takes one list of forbidden imports for a file, so each layer's repeats what holds for all of `core`. */
export function generateLayerRules(): Record<string, string> {
  const overrides = LAYERS.map((layer, index) => {
    const later = LAYERS.slice(index + 1);
    const patterns = [
      {
        group: [...OUTER_FOLDERS.map(inside), ...OUTER_PACKAGES],
        message: 'core holds decisions only: no SDK, CDK, disk or outer layer.',
      },
      { group: later.map(inside), message: `core/${layer} may import only the layers before it.` },
    ].filter(({ group }) => group.length > 0);
    const noRestrictedImports = { level: 'error', options: { patterns } };
    return { includes: [`core/${layer}/**`], linter: { rules: { style: { noRestrictedImports } } } };
  });
  return {
    'biome.generated.json': `{"overrides": [\n${overrides.map((one) => JSON.stringify(one)).join(',\n')}\n]}\n`,
  };
}
