import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { DATA_ELEMENT_ID, type PageData } from './data.ts';

/** The bundle of `browser/main.tsx` and its styles, which the build puts here. */
declare const REPORT_ASSETS: { script: string; styles: string };

const sourceOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** One file that loads nothing. Its policy lets only its own script and styles run, whatever the names in it hold. */
export function reportPage(data: PageData): string {
  const { script, styles } = REPORT_ASSETS;
  const policy = `default-src 'none'; base-uri 'none'; script-src ${sourceOf(script)}; style-src ${sourceOf(styles)}`;
  // Base 64 has no `<`, so no name can end the element.
  const packed = gzipSync(JSON.stringify(data)).toString('base64');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Unwedge report</title>
<style>${styles}</style>
<body>
<noscript>This report needs JavaScript. unwedge findings prints the same findings as text.</noscript>
<script type="application/gzip" id="${DATA_ELEMENT_ID}">${packed}</script>
<script>${script}</script>
</body>
</html>
`;
}
