import { diff } from '../../core/preview/diff/diff.ts';
import type { NativeAccess } from '../../core/preview/diff/native.ts';
import type { DiffReport } from '../../core/preview/diff/report.ts';
import type { Backend } from './backend.ts';
import type { LocalPorts } from './local-ports.ts';

const INTERRUPTS = ['SIGINT', 'SIGTERM'] as const;

export async function diffLocally(request: Parameters<Backend['diff']>[0], ports: LocalPorts): Promise<DiffReport> {
  if (!request.native) return diff({ ...request, native: undefined }, ports);
  const { writer, options } = ports.cloud;
  const interrupt = new AbortController();
  const abort = () => interrupt.abort();
  const native: NativeAccess = {
    templateBucket: options.templateBucket,
    signal: interrupt.signal,
    writer: {
      ...writer,
      // From here on a first interrupt waits for the change set to be deleted. A second one does not.
      createChangeSet(changeSet) {
        for (const signal of INTERRUPTS) process.once(signal, abort);
        return writer.createChangeSet(changeSet);
      },
    },
  };
  try {
    return await diff({ ...request, native }, ports);
  } finally {
    for (const signal of INTERRUPTS) process.off(signal, abort);
  }
}
