import { ACMClient, DescribeCertificateCommand, KeyAlgorithm, paginateListCertificates } from '@aws-sdk/client-acm';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { arnOf, defineService } from './runner/declaration.ts';

export const service = defineService<ACMClient>({
  client: ACMClient,
  eventSource: 'acm.amazonaws.com',
  probes: {
    'AWS::CertificateManager::Certificate': {
      idIsNeverReissued: true,
      deletedBy: { DeleteCertificate: 'certificateArn' },
      id: arnOf('acm', /certificate\/[\da-f-]{36}/),
      call: 'DescribeCertificate',
      goneOn: ['ResourceNotFoundException'],
      read: (aws, { id }) => answers(aws.send(new DescribeCertificateCommand({ CertificateArn: id }))),
      list: listOf(
        'ListCertificates',
        // Unless told otherwise, the list leaves out most kinds of key.
        (client) =>
          paginateListCertificates({ client }, { Includes: { keyTypes: Object.values(KeyAlgorithm) }, MaxItems: 1000 }),
        (page) => page.CertificateSummaryList?.map((certificate) => certificate.CertificateArn),
      ),
    },
  },
});
