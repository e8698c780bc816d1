// Nodes of other versions, as far as the page's files go. Each serves its own files, and 404 for all others.

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** `files` has the headers and body for each path. */
async function startNode(files) {
  const listener = createServer((request, response) => {
    const [headers, body] = files[request.url.split('?')[0]] ?? [];
    response.writeHead(headers ? 200 : 404, { ...headers, 'cache-control': 'no-store' }).end(body);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${listener.address().port}/`,
    close: () => listener.close().closeAllConnections(),
  };
}

const html = (body, headers) => [{ 'content-type': 'text/html; charset=utf-8', ...headers }, body];
const script = (body) => [{ 'content-type': 'text/javascript; charset=utf-8' }, body];
const hashOfScript = (page) =>
  createHash('sha256')
    .update(/<script type="module">(.*?)<\/script>/s.exec(page)[1])
    .digest('base64');

/** The server's own client, with every script changed: its page sets `nextPage`, and its chunks `nextChunk`. */
export async function startNextNode(server) {
  const answer = await fetch(server.url);
  const original = await answer.text();
  let page = original.replace('<script type="module">', '$&window.nextPage = true;');
  const files = {};
  for (const [url] of original.matchAll(/chunks\/[\w.-]+/g)) {
    const renamed = url.replace(/\w+\.js$/, 'next.js');
    page = page.replace(url, renamed);
    files[`/${renamed}`] = script(`window.nextChunk = true;${await (await fetch(server.url + url)).text()}`);
  }
  const policy = answer.headers
    .get('content-security-policy')
    .replace(hashOfScript(original), hashOfScript(page));
  return startNode({ ...files, '/': html(page, { 'content-security-policy': policy }) });
}
