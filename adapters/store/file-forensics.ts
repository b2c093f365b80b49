import { join } from 'node:path';
import type { Forensics } from '../../core/model/ports/forensics.ts';
import { onDisk, readIfPresent, writePrivateFile } from './disk.ts';

export function fileForensics(home: string): Forensics {
  const locate = (operationId: string) => join(home, 'forensics', encodeURIComponent(operationId));
  const pathOf = (operationId: string, name: string) => join(locate(operationId), encodeURIComponent(name));
  return {
    save: (operationId, name, text) => onDisk(home, () => writePrivateFile(pathOf(operationId, name), text)),
    load: (operationId, name) => onDisk(home, () => readIfPresent(pathOf(operationId, name))),
    locate,
  };
}
