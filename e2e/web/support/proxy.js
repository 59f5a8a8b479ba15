import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";

/** Starts a server behind a proxy that ends TLS, and gives the proxy's origin. */
export async function serveBehindHttps({ t, store }) {
  const flags =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -";
  const pem = execFileSync("openssl", flags.split(" "), { stdio: "pipe" });
  let behind;
  const proxy = createServer({ key: pem, cert: pem }, (asked, answer) => {
    const { method, headers, url } = asked;
    const forwarded = request(behind + url, { method, headers }, (reply) => {
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers));
    });
    asked.pipe(forwarded);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  const origin = `https://localhost:${proxy.address().port}`;
  behind = await store.listen("serve", {}, ["--public-url", origin]);
  return origin;
}
