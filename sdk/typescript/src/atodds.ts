import { Client } from "./client.js";
import { baseUrl, requireHeaderValue } from "./encoding.js";
import type { Project } from "./generated/schema.js";
import type { CallOptions } from "./operation.js";
import { type Connection, Transport } from "./transport.js";
import { UserClient, type UserMemory, userProjectKey } from "./user.js";
import { UserTokenPair } from "./user-tokens.js";

export interface AtoddsOptions {
  /** ATODDS_URL by default. */
  url?: string | undefined;
  /** ATODDS_TOKEN by default. */
  token?: string | undefined;
  /** ATODDS_PROJECT by default, and then the token's own project. */
  project?: string | undefined;
  /** For each try; 60,000 by default. */
  timeoutMs?: number | undefined;
  /** Tries after the first; 3 by default. */
  maxRetries?: number | undefined;
}

export interface UserOptions extends CallOptions {
  /** The life of each token in seconds; 3,600 by default. */
  expiresIn?: number | undefined;
}

function fromEnvironment(name: string): string | undefined {
  return globalThis.process?.env[name] || undefined;
}

/** A client of an atodds server. */
export class Atodds extends Client {
  readonly #connection: Connection;

  constructor({
    url = fromEnvironment("ATODDS_URL"),
    token = fromEnvironment("ATODDS_TOKEN"),
    project = fromEnvironment("ATODDS_PROJECT"),
    timeoutMs = 60_000,
    maxRetries = 3,
  }: AtoddsOptions = {}) {
    const connection = { url: baseUrl(url), project, timeoutMs, maxRetries };
    const bearer = token === undefined ? undefined : requireHeaderValue("token", token.trim());
    super(new Transport(connection, { token: async () => bearer }));
    this.#connection = connection;
  }

  /** Makes one end user's memory if need be, and gives its two clients. Takes an owner's token. */
  async forUser(
    userId: string,
    { expiresIn = 3600, ...options }: UserOptions = {},
  ): Promise<UserMemory> {
    const project = await userProjectKey(userId);
    const tokens = await UserTokenPair.issue(this, project, expiresIn, options);
    const connection = { ...this.#connection, project };
    return {
      project,
      person: new UserClient(connection, tokens, "person"),
      agent: new UserClient(connection, tokens, "agent"),
    };
  }

  /** Erases an end user's memory and tokens, for good. Takes an owner's token. */
  async deleteUser(userId: string, options?: CallOptions): Promise<Project> {
    return this.projects.delete(await userProjectKey(userId), options);
  }
}
