import type { Types } from '../description.ts';

export const holdNoData = 'AWS::CertificateManager::Certificate';

export const types = {
  'AWS::CertificateManager::Certificate': { idInArn: /^acm:certificate\/[\w-]+$/ },
} satisfies Types;
