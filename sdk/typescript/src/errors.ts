import type { Code, Problem, Suspect } from "./generated/schema.js";

/** The server's codes, then the client's own. A later server may add more. */
export type ErrorCode = Code | "network" | "timeout" | "unexpected_reply" | "suspect_only";

interface Particulars {
  status?: number | undefined;
  hint?: string | undefined;
  retryAfterMs?: number | undefined;
}

export class AtoddsError extends Error {
  override readonly name: string = "AtoddsError";
  readonly code: ErrorCode;
  readonly detail: string;
  /** The HTTP status, unless no reply came. */
  readonly status: number | undefined;
  /** What to do next. */
  readonly hint: string | undefined;
  /** The wait that the server asked for. */
  readonly retryAfterMs: number | undefined;

  constructor(code: ErrorCode, detail: string, { status, hint, retryAfterMs }: Particulars = {}) {
    super(hint ? `${detail} (${hint})` : detail);
    this.code = code;
    this.detail = detail;
    this.status = status;
    this.hint = hint;
    this.retryAfterMs = retryAfterMs;
  }
}

/** `tensions.create` made no tension, since an agent cannot dispute two confirmed claims. */
export class SuspectOnlyError extends AtoddsError {
  override readonly name = "SuspectOnlyError";
  readonly suspect: Suspect;

  constructor(suspect: Suspect) {
    super("suspect_only", "both claims are confirmed, so the report was kept only as a suspect", {
      hint: "a person can raise it as a tension",
    });
    this.suspect = suspect;
  }
}

export function errorFromReply({ status, headers }: Response, body: string): AtoddsError {
  const retryAfterMs = parseRetryAfter(headers.get("Retry-After"));
  const problem = parseProblem(body);
  if (problem) {
    const hint = problem.hint ?? undefined;
    return new AtoddsError(problem.code, problem.detail, { status, hint, retryAfterMs });
  }
  const isRedirect = status >= 300 && status < 400;
  return new AtoddsError("unexpected_reply", `HTTP ${status}, with no problem document`, {
    status,
    hint: isRedirect ? "redirects are not followed: set `url` to the final address" : undefined,
    retryAfterMs,
  });
}

/** Keeps only the system's code, since fetch's own errors can quote the request. */
export function errorFromFetch(error: unknown): AtoddsError {
  const code = (error as { cause?: { code?: unknown } }).cause?.code;
  const reason = typeof code === "string" ? `: ${code}` : "";
  return new AtoddsError("network", `the connection to the server failed${reason}`);
}

function parseProblem(body: string): Problem | undefined {
  try {
    const problem = JSON.parse(body);
    const isProblem = typeof problem.code === "string" && typeof problem.detail === "string";
    return isProblem ? problem : undefined;
  } catch {
    return undefined;
  }
}

function parseRetryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
