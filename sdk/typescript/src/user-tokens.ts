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

type Ask = (options?: CallOptions) => Promise<Grant>;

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
    const ask: Ask = async (options) => {
      const lifeMs = expiresIn * 1000;
      const endsAt = Date.now() + lifeMs;
      const tokens = await owner.tokens.createForUser(project, { expiresIn }, options);
      return { tokens, endsAt, renewAt: endsAt - Math.min(RENEWAL_MARGIN_MS, lifeMs / 2) };
    };
    return new UserTokenPair(await ask(options), async () => {
      // Asking makes the project anew, and an idle client has seen no 401 to warn it.
      if (await projectExists(owner, project)) return ask();
      throw new AtoddsError("unauthenticated", "this user was deleted", { status: 401 });
    });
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

/** No route reads one project, but the list is in key order and its cursor is a key. */
async function projectExists(owner: Client, project: string): Promise<boolean> {
  const { projects } = await owner.projects.list({ cursor: project.slice(0, -1) });
  return projects.some(({ key }) => key === project);
}
