import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { ROUTES } from '../../core/hub/api/routes.ts';
import { configSchema } from '../../core/hub/config/schema.ts';
import { DEFERRAL_REASONS } from '../../core/model/deferrals.ts';
import { DOUBTS } from '../../core/model/finding.ts';
import { GAP_CAUSES } from '../../core/model/gap.ts';
import { PHASE_NAMES } from '../../core/model/phases.ts';
import { VERDICTS } from '../../core/model/verdict.ts';
import { SCAN_RESULTS } from '../../core/scan/report.ts';

const read = (path) => readFileSync(path, 'utf8');
const proseOf = (page) => read(page).replaceAll(/^ *```.*?^ *```/gms, '');
const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first);

const PAGES = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))];
const GENERATED = ['docs/reference.md', 'docs/resource-types.md'];

/** As GitHub makes them. */
function anchorsOf(page) {
  const headings = captured(proseOf(page), /^#+ (.+)$/gm).map((heading) => heading.toLowerCase());
  return headings.map((heading) => heading.replaceAll(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

/** The names that a page does not have in code type, as a whole word. */
function missingFrom(page, names) {
  expect(names).not.toEqual([]);
  const words = captured(proseOf(page), /`([^`]+)`/g).flatMap((code) => [code, ...code.split(' ')]);
  return names.filter((name) => !words.includes(name));
}

it('has at most 15 pages, and 16,000 words outside the generated ones', () => {
  expect(PAGES.filter((page) => page.startsWith('docs/')).length).toBeLessThanOrEqual(15);
  const written = PAGES.filter((page) => !GENERATED.includes(page));
  expect(written.flatMap((page) => read(page).match(/\S+/g)).length).toBeLessThanOrEqual(16_000);
});

it.each([...PAGES, 'CHANGELOG.md'])('%s links only to files and headings that exist', (page) => {
  const links = captured(proseOf(page), /\]\((?!https:)([^)]+)\)/g);
  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});

it('documents every command and flag of the CLI', () => {
  const program = read('cli/program.ts');
  expect(missingFrom('docs/cli.md', captured(program, /(?:onStacks|command)\(\s*'(\w+)'/g))).toEqual([]);
  expect(missingFrom('docs/cli.md', captured(program, /ption\(\s*'(?:-\w, )?(--[\w-]+)/g))).toEqual([]);
});

it('documents every result of a scan', () => {
  expect(missingFrom('docs/cli.md', SCAN_RESULTS)).toEqual([]);
});

it('has every verdict, doubt, gap, phase and reason in the reference', () => {
  const codes = [...VERDICTS, ...DOUBTS, ...Object.keys(GAP_CAUSES), ...PHASE_NAMES, ...DEFERRAL_REASONS];
  const rows = captured(read('docs/reference.md'), /^\| `([^`]+)` \| \S/gm);
  expect(codes.filter((code) => !rows.includes(code))).toEqual([]);
});

it('documents every key of the configuration', () => {
  const { slack, ignore, ...others } = z.toJSONSchema(configSchema, { io: 'input' }).properties ?? {};
  const keysOf = (schema) => Object.keys(schema.properties ?? {});
  const dotted = Object.entries(others).flatMap(([key, schema]) =>
    keysOf(schema).length > 0 ? keysOf(schema).map((inner) => `${key}.${inner}`) : key,
  );
  expect(missingFrom('docs/configuration.md', [...dotted, 'slack', 'ignore'])).toEqual([]);
  expect(missingFrom('docs/slack.md', keysOf(slack))).toEqual([]);
  expect(missingFrom('docs/detect.md', keysOf(Object(ignore).items))).toEqual([]);
});

it('documents every route of the API', () => {
  const routes = Object.values(ROUTES).map(({ method, path }) => `${method} ${path}`);
  expect(missingFrom('docs/api.md', routes)).toEqual([]);
});

it('documents every parameter of the member template', () => {
  const parameters = captured(read('infra/member/member-stack.ts'), /(?:parameter|optIn)\('(\w+)'/g);
  expect(missingFrom('docs/deploying.md', parameters)).toEqual([]);
});
