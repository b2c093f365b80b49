import { shellCommand } from '../../core/model/shell.ts';
import type { Inputs } from '../kept-flags.ts';
import { asWords } from '../options.ts';

type Where = { account: string; region: string };

export interface View {
  verbose: boolean;
  /** The options of this run that every printed command must repeat. */
  sameSetup: readonly string[];
  /** Those that a consent must repeat too. `resume` has them from the journal, and refuses them. */
  sameInputs: readonly string[];
  /** The terms that the user has given for a consent by name. */
  terms: Pick<Inputs, 'converge' | 'reason' | 'acceptDays'>;
}

export function viewOf({ verbose = false, profile, api, account, ...inputs }: Inputs): View {
  return {
    verbose,
    terms: inputs,
    sameSetup: asWords({ '--profile': profile, '--api': api, '--account': account }),
    sameInputs: asWords({
      '--template-bucket': inputs.templateBucket,
      '--template': inputs.template,
      '--config': inputs.config,
    }),
  };
}

export const commandFor = (place: Where, view: View, ...words: string[]): string =>
  shellCommand('unwedge', ...words, ...placeWords(place, view));

/** The words by which a printed command reaches the same account and region, whatever shell it is pasted into. */
export function placeWords({ account, region }: Where, { sameSetup }: View): string[] {
  return ['--region', region, ...sameSetup, ...(sameSetup.includes('--account') ? [] : ['--account', account])];
}
