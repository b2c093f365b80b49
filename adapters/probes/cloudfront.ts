import {
  CloudFrontClient,
  GetCachePolicyCommand,
  GetDistributionCommand,
  GetOriginAccessControlCommand,
  paginateListDistributions,
} from '@aws-sdk/client-cloudfront';
import { answers } from './runner/answer.ts';
import { listOf } from './runner/bulk.ts';
import { defineService, UUID } from './runner/declaration.ts';

const generated = { idIsNeverReissued: true, id: /^[A-Z\d]{10,16}$/ };

export const service = defineService<CloudFrontClient>({
  client: CloudFrontClient,
  eventSource: 'cloudfront.amazonaws.com',
  probes: {
    'AWS::CloudFront::Distribution': {
      ...generated,
      deletedBy: { DeleteDistribution: 'id' },
      call: 'GetDistribution',
      goneOn: ['NoSuchDistribution'],
      read: (aws, { id }) => answers(aws.send(new GetDistributionCommand({ Id: id }))),
      list: listOf(
        'ListDistributions',
        (client) => paginateListDistributions({ client }, {}),
        (page) => page.DistributionList?.Items?.map((distribution) => distribution.Id),
      ),
    },
    'AWS::CloudFront::CachePolicy': {
      ...generated,
      deletedBy: { DeleteCachePolicy: 'id' },
      id: UUID,
      call: 'GetCachePolicy',
      goneOn: ['NoSuchCachePolicy'],
      read: (aws, { id }) => answers(aws.send(new GetCachePolicyCommand({ Id: id }))),
    },
    'AWS::CloudFront::OriginAccessControl': {
      ...generated,
      deletedBy: { DeleteOriginAccessControl: 'id' },
      call: 'GetOriginAccessControl',
      goneOn: ['NoSuchOriginAccessControl'],
      read: (aws, { id }) => answers(aws.send(new GetOriginAccessControlCommand({ Id: id }))),
    },
  },
});
