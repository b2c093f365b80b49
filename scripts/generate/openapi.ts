import { openApiDocument } from '../../core/hub/api/openapi.ts';

export const generateOpenApi = () => ({ 'docs/openapi.json': `${JSON.stringify(openApiDocument(), null, 2)}\n` });
