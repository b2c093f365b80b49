import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import type { Forensics } from '../../core/model/ports/forensics.ts';
import { callAws, unlessError } from '../aws/errors.ts';
import { type Connection, clientConfig } from '../aws/session.ts';

/** Encryption and expiry are the bucket's own settings. S3 reports a missing key only to a caller with `s3:ListBucket`. */
export function s3Forensics(Bucket: string, connection?: Connection): Forensics {
  const s3 = new S3Client(clientConfig(connection));
  return {
    async save(operationId, name, Body) {
      await callAws('s3:PutObject', () =>
        s3.send(new PutObjectCommand({ Bucket, Key: `${operationId}/${name}`, Body })),
      );
    },
    load: (operationId, name) =>
      unlessError('s3:GetObject', ['NoSuchKey'], async () => {
        const { Body } = await s3.send(new GetObjectCommand({ Bucket, Key: `${operationId}/${name}` }));
        return Body?.transformToString();
      }),
    locate: (operationId) => `s3://${Bucket}/${operationId}/`,
  };
}
