import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** The JSON that a report holds. The file has it compressed, so a search of the file's text proves nothing. */
export function reportJson(file) {
  const [, packed] = readFileSync(file, 'utf8').match(/id="data">([^<]+)</);
  return gunzipSync(Buffer.from(packed, 'base64')).toString();
}
