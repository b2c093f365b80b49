import { asWords, type CommonOptions } from '../options.ts';

export interface View {
  verbose: boolean;
  /** The options of this run that every printed command must repeat. */
  sameSetup: readonly string[];
  /** Those that a consent must repeat too. `resume` has them from the journal, and refuses them. */
  sameInputs: readonly string[];
}

type RepeatedOptions = CommonOptions & { templateBucket?: string; template?: string; config?: string };

export function viewOf({ verbose = false, profile, api, account, ...inputs }: RepeatedOptions): View {
  return {
    verbose,
    sameSetup: asWords({ '--profile': profile, '--api': api, '--account': account }),
    sameInputs: asWords({
      '--template-bucket': inputs.templateBucket,
      '--template': inputs.template,
      '--config': inputs.config,
    }),
  };
}

/** The words by which a printed command reaches the same account and region, whatever shell it is pasted into. */
export function placeWords({ account, region }: { account: string; region: string }, { sameSetup }: View): string[] {
  return ['--region', region, ...sameSetup, ...(sameSetup.includes('--account') ? [] : ['--account', account])];
}
