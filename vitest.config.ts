import { defineConfig } from 'vitest/config';

const SUITES = ['end-to-end', 'moto', 'exhaustive', 'browser', 'install'];

// Files share a worker's modules, because loading the SDK clients costs more than most tests do.
const shared = {
  isolate: false,
  setupFiles: ['test/support/offline.ts'],
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      { test: { ...shared, name: 'main', include: ['test/**/*.test.ts'], exclude: SUITES.map((s) => `test/${s}/**`) } },
      ...SUITES.map((name) => ({ test: { ...shared, name, include: [`test/${name}/**/*.test.ts`] } })),
    ],
  },
});
