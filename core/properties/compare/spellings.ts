import { isIPv4, isIPv6 } from 'node:net';
import { fullNameOf, type Position } from './position.ts';

type Spell = (text: string) => string;

const PROTOCOLS = new Map([
  ['1', 'icmp'],
  ['6', 'tcp'],
  ['17', 'udp'],
  ['58', 'icmpv6'],
  ['all', '-1'],
]);
const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

const plainDecimal: Spell = (text) => (/^-?\d+\.\d+(e[+-]?\d+)?$/i.test(text) ? String(Number(text)) : text);

const plainLines: Spell = (text) =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();

/** A service that keeps a 32-bit float returns `0.1` as `0.10000000149011612`. */
const singlePrecision: Spell = (text) => {
  const short = Number(Number(text).toPrecision(6));
  return /^-?\d+\.\d{9,}$/.test(text) && Math.fround(short) === Number(text) ? String(short) : plainDecimal(text);
};

/** Certificates and keys come back wrapped at another width. */
const unwrapped: Spell = (text) => (/^\s*-----BEGIN /.test(text) ? text.replace(/\s/g, '') : text);

const commaSeparated: Spell = (text) =>
  text
    .split(',')
    .map((item) => item.trim())
    .join();

/** `5:00`, `05:00` and `05:00:00`. */
const timeOfDay: Spell = (text) => text.replace(/^0?(\d{1,2}:\d\d)(:00)?$/, '$1');

const instant: Spell = (text) => {
  if (!/^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/.test(text)) return text;
  const isLocal = text.length > 10 && !/(Z|[+-]\d\d:?\d\d)$/.test(text);
  const time = Date.parse(isLocal ? `${text}Z` : text);
  return Number.isNaN(time) ? text : `@${time}`;
};

const epochOrInstant: Spell = (text) => {
  if (/^\d{10}(\.0+)?$/.test(text)) return `@${Number(text) * 1000}`;
  return /^\d{13}$/.test(text) ? `@${text}` : instant(text);
};

/** `rate(1 hour)` and `rate(60 minutes)`; `PT1H` and `PT60M`. */
const duration: Spell = (text) => {
  if (!/^(rate\(\d+ (minute|hour|day)s?\)|P(\d+D)?(T(\d+[HMS])+)?)$/.test(text)) return text;
  const parts = [...text.toLowerCase().matchAll(/(\d+) ?([smhd])/g)];
  return `${text[0]} ${parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (SECONDS[unit] ?? 0), 0)}s`;
};

/** EC2 clears the host bits of a block, and shortens an IPv6 address. An address alone is a block of one. */
const network: Spell = (text) => {
  const [, address = '', given] = /^([\da-f:.]+)(?:\/(\d{1,3}))?$/i.exec(text) ?? [];
  const bits = given ?? (isIPv6(address) ? '128' : '32');
  if (isIPv6(address)) return `${new URL(`http://[${address}]`).hostname}/${bits}`;
  if (!isIPv4(address)) return text;
  const number = address.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
  return `${Math.floor(number / 2 ** (32 - Number(bits)))} of /${bits}`;
};

export const dnsName: Spell = (text) =>
  text
    .toLowerCase()
    .replace(/\.$/, '')
    .replace(/^dualstack\./, '')
    .replace(/\\([0-3][0-7]{2})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));

/** ECS takes `1 vCPU` and `2 GB` for 1024 and 2048. */
const taskSize: Spell = (text) => text.replace(/^([\d.]+) ?(vcpu|gb)$/i, (_, count) => String(Number(count) * 1024));

const engineSwitch: Spell = (text) => text.replace(/^(on|true)$/i, '1').replace(/^(off|false)$/i, '0');

const decoded: Spell = (text) =>
  /^[A-Za-z\d+/]+={0,2}$/.test(text) && text.length % 4 === 0 ? Buffer.from(text, 'base64').toString('latin1') : text;

/** Each is tried where its pattern matches the type and path, such as `AWS::EC2::VPC.CidrBlock`. */
const SPELLINGS: [RegExp, Spell][] = [
  [/./, plainLines],
  [/./, instant],
  [/./, duration],
  [/./, network],
  [/./, unwrapped],
  [/./, commaSeparated],
  [/(?<!Version)$/, plainDecimal],
  [/(?<!Version)$/, singlePrecision],
  [/(Time|TimeOfDay|Times\.\*)$/, timeOfDay],
  [/(Time|Date|Timestamp|At|Until|After|Before)$/, epochOrInstant],
  [/(Arn|ARN|FunctionName)$/, (text) => text.replace(/^(arn:[\w-]+:lambda:.+):\$LATEST$/, '$1')],
  [/Protocol$/, (text) => PROTOCOLS.get(text.toLowerCase()) ?? text.toLowerCase()],
  [/(Domain|DomainName|DNSName|DnsName|HostedZoneName|Hostname)$|::Route53\w*::.*\.Name$/, dnsName],
  [/::Route53::.*ResourceRecords\.\*$/, (text) => text.replace(/\.$/, '')],
  [/HostedZoneId$/, (text) => text.replace(/^\/hostedzone\//, '')],
  [/(Location|Uri|URI|Url|URL|Subdirectory|S3\w*Path)$/, (text) => text.replace(/(?<=.)\/$/, '')],
  [/::IAM::OIDCProvider\.Url$/, (text) => text.replace(/^https:\/\//, '')],
  [/::ECS::.*(Cpu|Memory)$/, taskSize],
  [/ParameterGroup\.Parameters\./, engineSwitch],
  [/UserData$/, decoded],
  [/::Cognito::UserPool\.Schema\.\*\.Name$/, (text) => text.replace(/^dev:custom:/, '')],
  // AppSync rounds an expiry down to the hour.
  [/::AppSync::ApiKey\.Expires$/, (text) => (/^\d+$/.test(text) ? String(Math.floor(Number(text) / 3600)) : text)],
];

/** Ways to write a value so that two spellings of it come out alike. */
export function spellingsFor(at: Position): Spell[] {
  const fullName = fullNameOf(at);
  return SPELLINGS.filter(([where]) => where.test(fullName)).map(([, spell]) => spell);
}
