import { Command, CommanderError, Option } from 'commander';
import { UnwedgeError } from '../core/model/errors.ts';
import { VERDICTS } from '../core/model/verdict.ts';
import manifest from '../package.json' with { type: 'json' };
import type { CommonOptions, Invocation } from './options.ts';
import { EXIT, type Outcome } from './outcome.ts';
import { present, presentError } from './present.ts';
import { openTerminal } from './terminal.ts';

// Commands load on demand, so that `--help` and a typing mistake cost no more than starting Node.
type Load = () => Promise<(invocation: Invocation<never>) => Promise<Outcome>>;

const TARGETS = 'stack names, globs, Parent~Child paths or a CDK cloud assembly folder (default: every stack)';

const PARAMETER = ['--parameter <key=value>', 'a value that the deploy gives to a parameter'] as const;

const markdown = () => new Option('--markdown', 'print Markdown, for a job summary');

const allRegions = () => new Option('--all-regions', 'every region that is enabled for the account');

const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

function defineCommands(command: (name: string, summary: string, load: Load) => Command): void {
  const onStacks = (name: string, summary: string, load: Load) =>
    command(name, summary, load)
      .argument('[target...]', TARGETS)
      .option('--stack <name>', 'a stack by its exact name or id', repeatable);

  onStacks(
    'detect',
    'find resources deleted or changed outside CloudFormation',
    async () => (await import('./commands/detect.ts')).detect,
  )
    .option('--properties', 'also compare declared properties with live ones')
    .option('--native', "also run CloudFormation's own drift detection")
    .option('--stack-set <name>', "also run CloudFormation's own drift detection on this StackSet", repeatable)
    .option('--config <file>', 'apply the ignore rules of this configuration file')
    .option('--fail', 'exit 3 on drift, and 2 if the scan was incomplete')
    .addOption(allRegions())
    .addOption(markdown());

  onStacks(
    'repair',
    'show the tickets, and carry out what you consent to',
    async () => (await import('./commands/repair.ts')).repair,
  )
    .option('--approve <digest>', "consent to the ticket's recommended plan; 12 characters will do", repeatable)
    .option('--remediate <name=verb>', 'consent to a verb for the resource with this exact physical name', repeatable)
    .option('--destruction-consent-digest <digest>', 'consent only to the ticket with this digest', repeatable)
    .addOption(
      new Option('--converge <when>', 'who removes a forgotten resource: your next deploy, or Unwedge now')
        .choices(['deploy', 'now'])
        .default('deploy'),
    )
    .option('--template <file>', 'the deployed template or cloud assembly, where non-ASCII text was lost')
    .option('--template-bucket <name>', "a bucket in the stack's region, for templates over 51,200 bytes")
    .option('--properties', 'also compare properties, and offer revert and accept')
    .option('--config <file>', 'apply the ignore rules of this configuration file')
    .option('--reason <text>', 'why: kept with the repair, and needed to accept a change')
    .option('--accept-days <days>', 'how long they may stay (default: 30)', Number)
    .addOption(allRegions());

  command(
    'explain',
    'say why a stack is stuck or last failed, and the way out',
    async () => (await import('./commands/explain.ts')).explain,
  ).argument('<stack>', 'the stack, by name, id or Parent~Child path');

  command(
    'resume',
    'go on with an interrupted or stopped operation',
    async () => (await import('./commands/operation.ts')).resume,
  ).argument('<operation-id>');

  command(
    'abandon',
    'give up an operation and unlock its stack',
    async () => (await import('./commands/operation.ts')).abandon,
  ).argument('<operation-id>');

  onStacks(
    'preflight',
    'check that a deploy will not fail on a deletion, a name or an export, or delete data in doubt',
    async () => (await import('./commands/preflight.ts')).preflight,
  )
    .option('--template <file>', 'the template about to be deployed')
    .option(...PARAMETER, repeatable)
    .option('--import-existing-resources', 'the deploy imports resources whose names exist already')
    .option('--config <file>', 'apply the snoozes of this configuration file')
    .addOption(allRegions())
    .addOption(markdown());

  command(
    'diff',
    'preview a template against the deployed one and live state',
    async () => (await import('./commands/diff.ts')).diff,
  )
    .argument('[target]', 'a CDK cloud assembly folder, or the stack that --template is for')
    .option('--stack <name>', 'a stack by name, id or Parent~Child path', repeatable)
    .option('--template <file>', 'the new template')
    .option('--fail', 'exit 3 if the deploy changes anything')
    .addOption(allRegions())
    .addOption(markdown())
    .option(...PARAMETER, repeatable)
    .option('--native', "also show CloudFormation's drift-aware change set, which is deleted afterwards")
    .option(
      '--template-bucket <name>',
      "for --native: a bucket in the stack's region, for templates over 51,200 bytes",
    );

  command(
    'report',
    'write the stored findings and coverage as one web page',
    async () => (await import('./commands/report.ts')).report,
  ).requiredOption('--html <file>', 'where to write the page');

  command(
    'doctor',
    'check credentials, region, store and permissions, or with --api the service',
    async () => (await import('./commands/doctor.ts')).doctor,
  )
    .option('--repair', 'count the rights to repair as needed')
    .option('--template-bucket <name>', 'check the rights on this bucket too');

  command(
    'findings',
    'list stored findings, without scanning',
    async () => (await import('./commands/lists.ts')).findings,
  )
    .option('--stack <name>', 'only this stack and its nested stacks')
    .addOption(new Option('--verdict <verdict>', 'only this verdict').choices(VERDICTS));

  command(
    'operations',
    'list operations, or show one with its history',
    async () => (await import('./commands/lists.ts')).operations,
  ).argument('[operation-id]');
}

/** Runs one command line, and gives its exit code. */
export async function runProgram(argv: string[]): Promise<number> {
  // Read before parsing, because a command line that does not parse must be answered in the same form.
  let options: CommonOptions = { json: argv.includes('--json'), agent: argv.includes('--agent') };
  let terminal = openTerminal({ plain: true, verbose: false });
  let exitCode: number = EXIT.done;

  const program = new Command('unwedge')
    .description(manifest.description)
    .version(manifest.version)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .option('-r, --region <region>', 'the AWS region; detect, repair, preflight and diff take several', repeatable)
    .option('--profile <name>', 'the AWS profile')
    .addOption(
      new Option('--api <url>', 'work through a deployed Unwedge, not with your own credentials').env('UNWEDGE_API'),
    )
    .option('--account <id>', 'the account: with --api the member to work on, otherwise a check on your credentials')
    .option('--json', 'print one JSON object')
    .option('--agent', 'print one JSON object, with guidance for an agent')
    .option('--non-interactive', 'plain text, even on a terminal')
    .option('-v, --verbose', 'list every stack and gap, and log progress');

  defineCommands((name, summary, load) =>
    program
      .command(name)
      .description(summary)
      .action(async function (this: Command) {
        const { region: given, ...others } = this.optsWithGlobals();
        const regions = [...new Set<string>(given)];
        options = { ...others, command: name, region: regions[0], regions };
        terminal = openTerminal({
          plain: Boolean(options.nonInteractive || options.agent),
          verbose: Boolean(options.verbose),
        });
        if (options.markdown && (options.json || options.agent)) {
          throw new UnwedgeError('BadInput', '--markdown does not go with --json or --agent.');
        }
        checkRegions(this, options);
        const run = await load();
        const outcome = await run({ args: this.args, options, terminal } as Invocation<never>);
        present(outcome, options, terminal);
        exitCode = outcome.exitCode ?? EXIT.done;
      }),
  );

  try {
    await program.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && /help|version/i.test(error.code)) return error.exitCode;
    presentError(error instanceof CommanderError ? usageError(error) : error, options, terminal);
    return EXIT.error;
  }
}

function checkRegions(command: Command, { regions = [], allRegions }: CommonOptions): void {
  if (allRegions && regions.length > 0) throw new UnwedgeError('BadInput', '--all-regions does not go with --region.');
  if (regions.length <= 1 || command.options.some(({ long }) => long === '--all-regions')) return;
  throw new UnwedgeError('BadInput', `${command.name()} takes one region.`, { cure: 'Run it once for each.' });
}

function usageError({ message }: CommanderError): UnwedgeError {
  const problem = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase()).replace('\n(', ' (');
  return new UnwedgeError('BadInput', /[.)]$/.test(problem) ? problem : `${problem}.`, { cure: 'See unwedge --help.' });
}
