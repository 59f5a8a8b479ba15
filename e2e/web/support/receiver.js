import { once } from "node:events";
import { createServer } from "node:http";

/** The URL of a server that takes a test's webhooks, so that none goes anywhere else. */
export async function startReceiver({ t, owner }, answer = (_, response) => response.end()) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(async () => {
    // A late delivery must not reach the port's next user.
    for (const { id } of (await owner.get("/webhooks")).webhooks) {
      await owner.send("DELETE", `/webhooks/${id}`);
    }
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/hook`;
}
