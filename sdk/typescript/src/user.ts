import { Client } from "./client.js";
import { requireText } from "./encoding.js";
import { type Connection, Transport } from "./transport.js";
import type { Holder, UserToken, UserTokenPair } from "./user-tokens.js";

export interface UserMemory {
  /** The key of the user's project. */
  project: string;
  /** Acts as the user. Keep it out of the model's reach: it can settle tensions. */
  person: UserClient;
  /** Acts as the user's agent. */
  agent: UserClient;
}

/** A client whose token renews itself. */
export class UserClient extends Client {
  /** The token and its expiry, renewed first if need be, to hand to a front end. */
  readonly currentToken: () => Promise<UserToken>;

  constructor(connection: Connection, tokens: UserTokenPair, holder: Holder) {
    super(
      new Transport(connection, {
        token: async () => (await tokens.current(holder)).token,
        onUnauthenticated: (error) => tokens.stopRenewing(error),
      }),
    );
    this.currentToken = () => tokens.current(holder);
  }
}

/** Every SDK must derive the same key. Hashing makes any id safe, and keeps it out of the store. */
export async function userProjectKey(userId: string): Promise<string> {
  const utf8 = new TextEncoder().encode(requireText("userId", userId));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", utf8));
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return `user-${hex.slice(0, 32)}`;
}
