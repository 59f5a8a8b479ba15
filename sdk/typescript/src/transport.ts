import { sleep, unlessAborted } from "./abort.js";
import { fillPath, queryString, requireHeaderValue, requireText } from "./encoding.js";
import { AtoddsError, errorFromFetch, errorFromReply } from "./errors.js";
import { routes } from "./generated/routes.js";
import type { KeyedCallOptions, OperationId } from "./operation.js";
import { retryDelayMs } from "./retry.js";

/** Timers fire at once past this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Connection {
  url: string;
  project: string | undefined;
  timeoutMs: number;
  maxRetries: number;
}

export interface Credential {
  token(): Promise<string | undefined>;
  onUnauthenticated?(error: AtoddsError): void;
}

interface Outgoing {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: string | null;
}

/** Sends one operation, as many times as is safe. */
export class Transport {
  readonly #connection: Connection;
  readonly #credential: Credential;

  constructor(connection: Connection, credential: Credential) {
    this.#connection = connection;
    this.#credential = credential;
  }

  async send(
    id: OperationId,
    pathValues: unknown[],
    input: object,
    options: KeyedCallOptions = {},
  ): Promise<unknown> {
    const { signal } = options;
    const { timeoutMs = this.#connection.timeoutMs, maxRetries = this.#connection.maxRetries } =
      options;
    const request = this.#prepare(id, pathValues, input, options.idempotencyKey);
    for (let retries = 0; ; retries++) {
      signal?.throwIfAborted();
      const token = await unlessAborted(this.#credential.token(), signal);
      try {
        const { status, body } = await tryOnce(request, token, timeoutMs, signal);
        return routes[id].repliesJson ? parseReply(status, body) : body;
      } catch (error) {
        if (!(error instanceof AtoddsError)) throw error;
        if (error.status === 401) this.#credential.onUnauthenticated?.(error);
        const delayMs = retries < maxRetries ? retryDelayMs(id, error, retries) : undefined;
        if (delayMs === undefined) throw error;
        await sleep(delayMs, signal);
      }
    }
  }

  #prepare(id: OperationId, pathValues: unknown[], input: object, key?: string): Outgoing {
    const { method, path, takesBody, takesKey } = routes[id];
    const { url, project } = this.#connection;
    const headers: Record<string, string> = {};
    if (project !== undefined) {
      headers["Atodds-Project"] = encodeURIComponent(requireText("project", project));
    }
    if (takesKey) {
      headers["Idempotency-Key"] = requireHeaderValue("idempotencyKey", key ?? crypto.randomUUID());
    }
    if (takesBody) headers["Content-Type"] = "application/json";
    return {
      url: url + fillPath(path, pathValues) + (takesBody ? "" : queryString(input)),
      method,
      headers,
      body: takesBody ? JSON.stringify(input) : null,
    };
  }
}

async function tryOnce(
  { url, headers, ...request }: Outgoing,
  token: string | undefined,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): Promise<{ status: number; body: string }> {
  signal?.throwIfAborted();
  const attempt = new AbortController();
  const abort = () => attempt.abort();
  const timer = setTimeout(abort, Math.min(timeoutMs, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", abort);
  let response: Response;
  let body: string;
  try {
    response = await fetch(url, {
      ...request,
      headers: token ? { ...headers, Authorization: `Bearer ${token}` } : headers,
      redirect: "manual",
      signal: attempt.signal,
    });
    body = await response.text();
  } catch (error) {
    signal?.throwIfAborted();
    throw attempt.signal.aborted
      ? new AtoddsError("timeout", `no whole reply came within ${timeoutMs} ms`)
      : errorFromFetch(error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  if (response.ok) return { status: response.status, body };
  // A gateway may quote the request's headers.
  throw errorFromReply(response, token ? body.replaceAll(token, "[token]") : body);
}

function parseReply(status: number, body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    const hint = "check that `url` is an atodds server";
    throw new AtoddsError("unexpected_reply", "the reply is not JSON", { status, hint });
  }
}
