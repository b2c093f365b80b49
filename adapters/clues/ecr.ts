import { DescribeImagesCommand, ECRClient } from '@aws-sdk/client-ecr';
import type { Holder } from '../../core/model/ports/clues.ts';
import { unlessError } from '../aws/errors.ts';
import type { AwsSession } from '../aws/session.ts';

async function showsImages(session: AwsSession, command: DescribeImagesCommand): Promise<boolean> {
  const gone = ['ImageNotFoundException', 'RepositoryNotFoundException'];
  const reply = await unlessError('ecr:DescribeImages', gone, () => session.client(ECRClient).send(command));
  return (reply?.imageDetails ?? []).length > 0;
}

export function hasImage(session: AwsSession, repositoryName: string, version: string): Promise<boolean> {
  const image = version.startsWith('sha256:') ? { imageDigest: version } : { imageTag: version };
  return showsImages(session, new DescribeImagesCommand({ repositoryName, imageIds: [image] }));
}

export async function imagesIn(session: AwsSession, repositoryName: string): Promise<Holder[]> {
  const hasAny = await showsImages(session, new DescribeImagesCommand({ repositoryName, maxResults: 1 }));
  return hasAny ? [{ id: `${repositoryName}:*`, what: 'the images in it' }] : [];
}
