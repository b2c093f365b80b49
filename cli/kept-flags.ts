import { asWords, type CommonOptions } from './options.ts';

/** The options of `detect`, `repair` and `preflight` that shape their answer. */
export interface Inputs extends CommonOptions {
  config?: string;
  properties?: boolean;
  template?: string;
  templateBucket?: string;
  converge?: string;
  reason?: string;
  acceptDays?: number;
  parameter?: string[];
  importExistingResources?: boolean;
}

const TAKE_CONFIG = ['detect', 'repair', 'preflight'];

/**
 * The flags of this run that a printed `unwedge COMMAND` repeats, each with its value. A consent is never among them,
 * since the ticket may be another by then.
 */
export function keptFlags(command: string, inputs: Inputs, isSameStack: boolean): string[][] {
  const config = asWords({ '--config': TAKE_CONFIG.includes(command) ? inputs.config : undefined });
  if (command !== inputs.command) return [config];
  // A parameter's value can be a secret, so it is left to be typed again.
  const parameters = (inputs.parameter ?? []).flatMap((pair) => ['--parameter', `${pair.split('=')[0]}=VALUE`]);
  return [
    config,
    inputs.properties ? ['--properties'] : [],
    inputs.importExistingResources ? ['--import-existing-resources'] : [],
    inputs.converge === 'now' ? ['--converge', 'now'] : [],
    asWords({ '--template-bucket': inputs.templateBucket }),
    asWords({ '--reason': inputs.reason }),
    asWords({ '--accept-days': inputs.acceptDays?.toString() }),
    ...(isSameStack ? [asWords({ '--template': inputs.template }), parameters] : []),
  ];
}
