// What may go into a URL or a header. No message quotes the value, which could be a secret.
import { AtoddsError } from "./errors.js";

/** A lone surrogate has no UTF-8 form, so two different texts would encode alike. */
export function requireText(name: string, value: unknown): string {
  if (typeof value === "string" && value !== "" && !/\p{Surrogate}/u.test(value)) return value;
  throw new AtoddsError("invalid_input", `\`${name}\` must be a non-empty, well-formed string`);
}

export function requireHeaderValue(name: string, value: string): string {
  if (/^[ -~]+$/.test(requireText(name, value))) return value;
  throw new AtoddsError("invalid_input", `\`${name}\` may hold only printable ASCII`);
}

export function baseUrl(text: string | undefined): string {
  const url = text && URL.canParse(text) ? new URL(text) : undefined;
  const extras = url && url.username + url.password + url.search + url.hash;
  if (!url || extras || !["http:", "https:"].includes(url.protocol)) {
    const detail = "`url` must be an http or https address, with no login, query or fragment";
    throw new AtoddsError("invalid_input", detail, { hint: "pass `url`, or set ATODDS_URL" });
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

export function fillPath(template: string, values: unknown[]): string {
  let next = 0;
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = requireText(name, values[next++]);
    // URLs resolve these even when encoded, which would reach another route.
    if (value === "." || value === "..") {
      throw new AtoddsError("invalid_input", `\`${name}\` cannot be "." or ".."`);
    }
    return encodeURIComponent(value);
  });
}

export function queryString(fields: object): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined && value !== null) query.set(name, String(value));
  }
  return query.toString().replace(/^./, "?$&");
}
