import { READ_RETURNS_SECRET, whyUnprobeable } from '../catalog/unprobeable.ts';
import type { Difference } from '../model/finding.ts';
import { screened } from '../model/shown-values.ts';
import { intrinsicOf, own } from '../model/values.ts';
import type { DeployedStack } from '../stacks/deployed.ts';
import { referencesIn } from '../template/references.ts';
import { UNRESOLVED, unknownFrom } from '../template/unresolved.ts';
import { listFilledBy } from './attachments.ts';
import type { ValueDifference } from './compare/comparison.ts';
import { jsonTextOf } from './compare/json-text.ts';

const SENSITIVE_WORD =
  /environment|variables|passw|passphrase|pwd|secret(?!smanager:)|token|credential|private.?key|api.?key|access.?key|shared.?key|authoriz|user.?data|connection|jdbc|header|endpoint|webhook|externalid|command|arg(s|uments)|script(?!ion)|buildspec|\binput\b|definition|content|zipfile|optionsettings/i;
const SENSITIVE_VALUE = /:\/\/[^\s"]*[@?]|hooks\.|-----BEGIN|\b(AKIA|ASIA)[A-Z\d]{16}|\beyJ[\w-]{10}|[A-Za-z\d+]{32}/;

/** The live value has each secret in the clear, also where the difference lies beside it in the same list or policy. */
export function comesFromSecret(written: unknown, { template, resolver }: DeployedStack): boolean {
  const givesSecrets = (type = '') => whyUnprobeable(type) === 'custom' || READ_RETURNS_SECRET.test(type);
  return (
    resolver.usesParameter(written) ||
    unknownFrom(resolver.resolve(written)) !== UNRESOLVED ||
    referencesIn(written).some(
      ({ kind, logicalId }) => kind === 'GetAtt' && givesSecrets(template.Resources[logicalId]?.Type),
    )
  );
}

function hasSensitiveSource(deployed: DeployedStack, logicalId: string, property: string[]): boolean {
  const { template } = deployed;
  let written: unknown = template.Resources[logicalId]?.Properties;
  for (const key of property) {
    if (intrinsicOf(written) || own(written, key) === undefined) break;
    written = own(written, key);
  }
  const attachers = Object.values(template.Resources).filter(({ Type }) => listFilledBy(Type) === (property[0] ?? ''));
  const sources = [written, ...attachers.map(({ Properties }) => Properties)];
  return comesFromSecret(sources, deployed);
}

/** JSON text of what is harmless in the values. Empty where their source, or a word in or beside them, suggests a secret. */
export function shownValues(
  found: Pick<ValueDifference, 'path' | 'property' | 'declared' | 'live' | 'excerpt'> & { context?: string[] },
  deployed: DeployedStack,
  logicalId: string,
): Pick<Difference, 'declared' | 'live'> {
  const shown = found.excerpt ?? found;
  const [declared, live] = [jsonTextOf(shown.declared), jsonTextOf(shown.live)];
  const isSensitive =
    READ_RETURNS_SECRET.test(deployed.template.Resources[logicalId]?.Type ?? '') ||
    SENSITIVE_WORD.test([found.path, ...(found.context ?? []), declared, live].join(' ')) ||
    SENSITIVE_VALUE.test(`${declared} ${live}`) ||
    hasSensitiveSource(deployed, logicalId, found.property);
  return isSensitive ? {} : screened(found.path, { declared, live });
}
