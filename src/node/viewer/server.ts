import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { extname } from 'node:path';
import { SiltError } from '../../errors.ts';
import type { Site } from './site.ts';

export const LOOPBACK = '127.0.0.1';
/** With any port, since a tunnel may change it. Another name means that some web page has pointed its own at us. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
};

type Answer = [status: number, body: string | Uint8Array, type?: string];

async function answer(site: Site, { method, url = '', headers }: IncomingMessage): Promise<Answer> {
  if (!OWN_HOST.test(headers.host ?? '')) return [403, `Open this page as ${LOOPBACK} or localhost.`];
  if (method !== 'GET' && method !== 'HEAD') return [405, 'Only GET and HEAD are served.'];
  const path = url.split('?')[0].slice(1) || 'index.html';
  const read = site.get(path);
  if (!read) return [404, 'Not found.'];
  return read().then(
    (bytes) => [200, bytes, TYPES[extname(path)]],
    (error: Error) => [500, error.message],
  );
}

/** Listens on loopback only. Port 0 is any that is free. */
export async function serveSite(site: Site, port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    const [status, body, type = 'text/plain'] = await answer(site, request);
    response.writeHead(status, {
      allow: 'GET, HEAD',
      'cache-control': 'no-store',
      'content-type': `${type}; charset=utf-8`,
      'cross-origin-resource-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    });
    response.end(body);
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'EADDRINUSE' ? 'it is in use' : cause.message;
    throw new SiltError('io', `Cannot listen on port ${port}: ${reason}. Choose another --port.`, { cause });
  });
  return server;
}
