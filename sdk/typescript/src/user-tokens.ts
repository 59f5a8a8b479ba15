import type { Client } from "./client.js";
import { AtoddsError } from "./errors.js";
import type { UserTokens } from "./generated/schema.js";
import type { CallOptions } from "./operation.js";
import { isTransient } from "./retry.js";

const RENEWAL_MARGIN_MS = 60_000;

export type Holder = keyof UserTokens;

export interface UserToken {
  token: string;
  /** RFC 3339. */
  expiresAt: string;
}

/** Its times are counted on our own clock, which may differ from the server's. */
interface Grant {
  tokens: UserTokens;
  renewAt: number;
  endsAt: number;
}

type Ask = () => Promise<Grant>;

/** The tokens of one end user and their agent, which are renewed and stopped together. */
export class UserTokenPair {
  readonly #askAgain: Ask;
  #grant: Grant;
  #renewal: Promise<void> | undefined;
  #refusal: AtoddsError | undefined;

  private constructor(grant: Grant, askAgain: Ask) {
    this.#grant = grant;
    this.#askAgain = askAgain;
  }

  static async issue(owner: Client, project: string, expiresIn: number, options: CallOptions) {
    const ask = async (create: boolean, options?: CallOptions): Promise<Grant> => {
      const lifeMs = expiresIn * 1000;
      const endsAt = Date.now() + lifeMs;
      const tokens = await owner.tokens.createForUser(project, { expiresIn, create }, options);
      return { tokens, endsAt, renewAt: endsAt - Math.min(RENEWAL_MARGIN_MS, lifeMs / 2) };
    };
    // An idle client has seen no 401, so a renewal must not make a deleted project anew.
    const askAgain = () =>
      ask(false).catch((error: unknown) => {
        if (!(error instanceof AtoddsError) || error.status !== 404) throw error;
        throw new AtoddsError("unauthenticated", "this user was deleted", { status: 401 });
      });
    return new UserTokenPair(await ask(true, options), askAgain);
  }

  async current(holder: Holder): Promise<UserToken> {
    if (!this.#refusal && Date.now() >= this.#grant.renewAt) {
      this.#renewal ??= this.#renew().finally(() => {
        this.#renewal = undefined;
      });
      await this.#renewal;
    }
    if (this.#refusal) throw this.#refusal;
    const { token, expiresAt } = this.#grant.tokens[holder];
    return { token, expiresAt: expiresAt as string };
  }

  stopRenewing(refusal: AtoddsError): void {
    this.#refusal ??= refusal;
  }

  async #renew(): Promise<void> {
    try {
      this.#grant = await this.#askAgain();
    } catch (error) {
      if (!(error instanceof AtoddsError)) throw error;
      if (error.status === 401) this.stopRenewing(error);
      const oldTokensWillDo = isTransient(error) && Date.now() < this.#grant.endsAt;
      if (!oldTokensWillDo) throw error;
    }
  }
}
