import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../scripts/bundle.ts';

/** A copy of the product with these edits, each in the one file that holds its text. The source on disk stays as it is. */
export async function productWithout(guards, outfile) {
  const editedFiles = guards.map(() => []);
  async function load({ path }) {
    let contents = await readFile(path, 'utf8');
    for (const [index, { file = '', edit }] of guards.entries()) {
      const edited = path.endsWith(file) ? contents.replace(edit[0], () => edit[1]) : contents;
      if (edited !== contents) editedFiles[index].push(path);
      contents = edited;
    }
    return { contents, loader: 'ts' };
  }
  const withoutGuard = { name: 'without-guard', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, load) };
  const entryPoints = [join(ROOT, 'test/model/product.ts')];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    plugins: [withoutGuard],
    logLevel: 'error',
  });
  for (const [index, files] of editedFiles.entries()) {
    if (files.length !== 1) throw new Error(`${guards[index].edit[0]} is in ${files.length} files, not one: ${files}`);
  }
  return import(outfile);
}
