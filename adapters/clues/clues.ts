import type { Clues } from '../../core/model/ports/clues.ts';
import type { AwsSession } from '../aws/session.ts';

const EC2_FILTERS = new Map([
  ['AWS::EC2::SecurityGroup', 'group-id'],
  ['AWS::EC2::Subnet', 'subnet-id'],
  ['AWS::EC2::VPC', 'vpc-id'],
]);

/** Each service's client is loaded on demand, since a healthy stack needs none of them. */
export const awsClues = (session: AwsSession): Clues => ({
  hasImage: async (repository, version) => (await import('./ecr.ts')).hasImage(session, repository, version),
  stoppedTasks: async (serviceArn) => (await import('./ecs.ts')).stoppedTasks(session, serviceArn),
  async holdersOf(type, id) {
    if (type === 'AWS::S3::Bucket') return (await import('./s3.ts')).objectsIn(session, id);
    if (type === 'AWS::ECR::Repository') return (await import('./ecr.ts')).imagesIn(session, id);
    const filter = EC2_FILTERS.get(type);
    return filter ? (await import('./ec2.ts')).usersOf(session, filter, id) : [];
  },
});
