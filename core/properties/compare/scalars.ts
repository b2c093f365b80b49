import { childrenOf, own } from '../../model/values.ts';
import { anyOf } from '../../model/word-list.ts';
import type { SkipCause } from './comparison.ts';
import { fullNameOf, isUnder, type Position } from './position.ts';
import { dnsName, spellingsFor } from './spellings.ts';
import { isTags } from './tags.ts';

const MASKED = /^(\*{3,}|HIDDEN_DUE_TO_SECURITY_REASONS|<?(redacted|sensitive)>?)$/i;
// Whatever the property is called, the last dot shows that the service took the value for a DNS name.
const QUALIFIED_DOMAIN = /^([a-z\d_*\\-]+\.){2,}$/;
const USER_TEXT = /\.(Environment|EnvironmentVariables|Command|EntryPoint|Args)\.\*/;
const FREE_TEXT =
  /(Description|Comment|DisplayName|Prefix|Suffix|Path|Pattern|Expression|Handler|Value|Values|Key|String)$/;
const CASELESS = anyOf(`
  \\w*(Type|Types|Protocol|Protocols|Mode|Status|State|Format|Method|Methods|Headers?|HeaderName|Window|Day|DayOfWeek)
  Engine\\w* \\w*Family \\w*(Domain|DomainName|DomainNames|DNSName|DnsName|Host|HostName|Hostname|Email|EmailAddress)
  Aliases SubjectAlternativeNames \\w*Thumbprint\\w* \\w*Ipv6\\w*
`);
// These keep names in lower case, whatever they were given.
const LOWERS_NAMES =
  /^AWS::(RDS|DocDB\w*|Neptune\w*|Redshift\w*|ElastiCache|MemoryDB|DAX|DMS|Glue|Athena|LakeFormation|Route53\w*)::.*(Name|Names|Identifier|Id|Ids|Group|Groups)(\.\*)?$/;

/** Whether a part of the value is what a service shows in place of a secret. */
export const holdsMask = (value: unknown): boolean =>
  typeof value === 'string' ? MASKED.test(value) : childrenOf(value).some(holdsMask);

/** Whether two spellings are one value. Only rules that fit the property's name or the values' shape apply. */
export function compareScalars(declared: string, live: string, at: Position): 'same' | 'different' | SkipCause {
  if (declared === live || isSameBarLostText(declared, live)) return 'same';
  if (at.within || isTags({ ...at, name: at.shape.at(-3) ?? '' }) || USER_TEXT.test(fullNameOf(at))) {
    return 'different';
  }
  if (MASKED.test(live)) return 'not-returned';
  if (spellingsFor(at).some((spell) => spell(declared) === spell(live))) return 'same';
  if (QUALIFIED_DOMAIN.test(live) && dnsName(declared) === dnsName(live)) return 'same';
  if (isSameConstant(declared, live, at) || isSameConstant(live, declared, at)) return 'same';
  if (isSameBarCase(declared, live, at) || isVersionOf(declared, live, at)) return 'same';
  if (isNameOf(declared, live, at) || isNameOf(live, declared, at)) return 'same';
  return compareKeyAlias(declared, live, at);
}

/** CloudFormation returns `?` for each non-ASCII character of a template. */
function isSameBarLostText(declared: string, live: string): boolean {
  const blurred = (text: string) => text.replace(/[?\P{ASCII}]+/gu, '?');
  return declared.includes('?') && /\P{ASCII}/u.test(live) && blurred(declared) === blurred(live);
}

function isSameBarCase(declared: string, live: string, at: Position): boolean {
  if (declared.toLowerCase() !== live.toLowerCase()) return false;
  if (CASELESS.test(at.name) || /^(true|false)$/i.test(live)) return true;
  const isFixed = isUnder(at, at.around.schema.createOnly) || live === at.around.physicalId;
  if (live === declared.toLowerCase() && (isFixed || LOWERS_NAMES.test(fullNameOf(at)))) return true;
  const isEnumeration = [declared, live].some((text) => /^[A-Z][A-Z\d_]*$/.test(text));
  return isEnumeration && !FREE_TEXT.test(at.name) && !/(Name|Id|Arn)s?$/i.test(at.name);
}

/** Some services take `full-load` and return `FULL_LOAD`. */
function isSameConstant(words: string, constant: string, { name }: Position): boolean {
  return (
    /(Type|Mode|Status|State|Format|Strategy)$/.test(name) &&
    /^[a-z\d]+(-[a-z\d]+)+$/.test(words) &&
    words.toUpperCase().replaceAll('-', '_') === constant
  );
}

/** `8.0`, `6.x` and `LATEST` ask the service to choose, and it answers with what it chose. */
function isVersionOf(declared: string, live: string, { name }: Position): boolean {
  if (!/Version$/.test(name) || !/^\d[\w.-]*$/.test(live)) return false;
  if (/^latest$/i.test(declared)) return /^[\d.]+$/.test(live);
  const line = declared.replace(/\.x$/, '');
  return live.startsWith(`${line}.`) || line.replace(/(\.0)+$/, '') === live.replace(/(\.0)+$/, '');
}

/** A bare name stands for the resource of that name in this account and region, and no other. */
function isNameOf(name: string, arn: string, { around }: Position): boolean {
  const [prefix, , service, region, account, ...rest] = arn.split(':');
  if (prefix !== 'arn' || name === '') return false;
  const resource = rest.join(':').replace(/:\*$/, '');
  // Secrets Manager ends an ARN with six random characters, and takes it without them.
  const forms = service === 'secretsmanager' ? [resource, resource.replace(/-\w{6}$/, '')] : [resource];
  if (name.startsWith('arn:')) return forms.some((form) => arn.replace(rest.join(':'), () => form) === name);
  const isHere = ['', around.region].includes(region ?? '') && ['', 'aws', around.account].includes(account ?? '');
  return isHere && forms.some((form) => form === name || form.endsWith(`/${name}`) || form.endsWith(`:${name}`));
}

/** Many services take a KMS alias and return the key behind it. */
function compareKeyAlias(declared: string, live: string, { around }: Position): 'same' | 'different' | SkipCause {
  const alias = /(?:^|:)(alias\/.+)$/.exec(declared)?.[1];
  const keyId = /(?:^|:key\/)(\w+(?:-\w+){4}|mrk-\w{32})$/.exec(live)?.[1];
  if (alias === undefined || keyId === undefined) return 'different';
  const target = own(around.keyAliases, alias);
  if (typeof target !== 'string') return 'unresolved';
  return target.endsWith(keyId) ? 'same' : 'different';
}
