import { defineConfig } from 'vitest/config';

// Apart from the suites, because it writes to the repository.
export default defineConfig({
  test: {
    include: ['test/store/recording/{records,operations}.ts'],
    setupFiles: ['test/support/offline.ts'],
    testTimeout: 600_000,
  },
});
