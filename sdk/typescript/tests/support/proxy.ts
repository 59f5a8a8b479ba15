import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { TestContext } from "node:test";

/** Handles one request. `forward` has the real server do the work, and gives its reply. */
export type Fault = (response: ServerResponse, forward: () => Promise<Reply>) => unknown;

interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

const pass: Fault = async (response, forward) => {
  const { status, headers, body } = await forward();
  response.writeHead(status, headers).end(body);
};

export const dropReply: Fault = async (response, forward) => {
  await forward();
  response.destroy();
};

export const hang: Fault = () => {};

export const answer =
  (status: number, headers = {}, body = ""): Fault =>
  (response) =>
    response.writeHead(status, headers).end(body);

/** A loopback proxy that spends one of `faults` on each request, and then passes requests on. */
export async function startProxy(t: TestContext, upstream: string, ...faults: Fault[]) {
  const seen: { line: string; headers: IncomingHttpHeaders; at: number }[] = [];
  const proxy = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    seen.push({ line: `${method} ${url}`, headers, at: performance.now() });
    const body = await buffer(incoming);
    await (faults.shift() ?? pass)(response, async () => {
      const outgoing = request(upstream + url, { method, headers, agent: false }).end(body);
      const [reply] = await once(outgoing, "response");
      return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, seen, faults };
}
