// A secret can stand in any text, under any name. So these lists say what may be shown, and the rest is hidden.

const words = (list: string): string => list.trim().split(/\s+/).join('|');

/** Their values say who or where a caller is. Knowing one, unlike an `aws:Referer`, lets nobody in. */
const CONDITION_KEYS = words(`
  aws:Source(Arn|Account|Owner|OrgID|OrgPaths|Vpce?|Ip) aws:VpcSourceIp aws:Resource(Account|OrgID|OrgPaths)
  aws:Principal(Arn|Account|OrgID|OrgPaths|Type|ServiceName|IsAWSService) aws:RequestedRegion aws:SecureTransport
  aws:MultiFactorAuth(Age|Present) aws:(Current|Epoch)Time aws:ViaAWSService aws:CalledVia(First|Last)?
  iam:(PassedToService|AWSServiceName|PermissionsBoundary) kms:(ViaService|CallerAccount) lambda:FunctionUrlAuthType
  s3:(x-amz-acl|x-amz-server-side-encryption|TlsVersion) sns:Protocol
`);
const IN_CONDITION = /(^|\.)Condition\./i;
const HARMLESS_CONDITION = new RegExp(`^[^.]+\\.(${CONDITION_KEYS})$`, 'i');

/** Below these the keys are the user's own, or the values are what a request must match. Names tell nothing there. */
const FREE_FORM = new RegExp(
  `(^|\\.)(${words(`
    \\w*Pattern FilterPolicy \\w*Filters? \\w*Parameters \\w*Payload \\w*Properties \\w*Data \\w*Body \\w*Context Metadata
    \\w*Templates? QueryString\\w*
  `)})\\.`,
);
const IN_TAGS = /^(\w*Tags|TagList)(\.|$)/;
const PROSE = /^(\w*Description|Comment|DisplayName|ScheduleExpression)$/;
/** Properties that hold one of AWS's constants, the name of a resource, or a part of a policy's statement. */
const NAMES_AND_CONSTANTS = new RegExp(
  `^(([A-Z]\\w*)?(${words(`
    Type Mode Status State Protocol Format Strategy Class Runtime Handler Version Engine Family Window Name Namespace
    Statistic Operator Unit Algorithm Encryption Architecture Zone Region Method Mutability Ownership Level Tier Size
    Frequency Policy Behavior Scheme Tenancy Effect Action Resource Principal
  `)})s?|Id|Sid|AWS|Service|Federated|Prefix|DependsOn|TreatMissingData|AccessControl|AllowedOrigins)$`,
);
const FREE_VALUE = /(Values?|String|Code|Pin|Key|Id)$/;
const ONE_WORD = /^[\w.:/*@${}+-]*$/;
const AWS_IDENTIFIER =
  /^(arn:[\w-]+:[\w.:/*@${}+-]+|(sg|subnet|vpce?|ami|pl|rtb|igw|nat)-[\da-f]+|[\da-f:.]+\/\d{1,3})$/;
const URL_WITH_MORE_THAN_A_HOST = /:\/\/[^\s/?#@]*[/?#@]\S/;

/** Whether one plain value may be shown. The path is dotted, and entries of lists go by their name or position. */
export function isHarmless(fullPath: string, text: string): boolean {
  if (/^(true|false|)$/i.test(text)) return true;
  const path = fullPath.replace(/(\.(\d+|\+))+$/, '');
  const condition = IN_CONDITION.exec(path);
  if (condition) return HARMLESS_CONDITION.test(path.slice(condition.index + condition[0].length));
  if (URL_WITH_MORE_THAN_A_HOST.test(text)) return false;
  if (IN_TAGS.test(path) || AWS_IDENTIFIER.test(text)) return true;
  const name = path.slice(path.lastIndexOf('.') + 1);
  const isFreeForm = FREE_FORM.test(path);
  if (/^-?\d+(\.\d+)?$/.test(text)) {
    const isQuantity = !isFreeForm && /^[A-Z]/.test(name) && !FREE_VALUE.test(name);
    const isSetting = /^(\w*Attributes|Parameters)\./.test(path) && text.length <= 4;
    if (isQuantity || isSetting) return true;
  }
  return !isFreeForm && (PROSE.test(name) || (NAMES_AND_CONSTANTS.test(name) && ONE_WORD.test(text)));
}
