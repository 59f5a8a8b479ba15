import { bind } from "./bind.js";
import { SuspectOnlyError } from "./errors.js";
import type { CheckpointRequest, ClaimInput, TensionDone } from "./generated/schema.js";
import type { Input, Method, OperationId, Options } from "./operation.js";
import type { Transport } from "./transport.js";

type Batch = (string | ClaimInput)[] | CheckpointRequest;

function batchRequest(batch: Batch): CheckpointRequest {
  if (!Array.isArray(batch)) return batch;
  return { items: batch.map((item) => (typeof item === "string" ? { text: item } : item)) };
}

/** Every operation of the HTTP API, by the name that it has here. */
export class Client {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Checks a claim against the store and writes it. */
  readonly remember = this.#methodOnText("remember", "text");
  /** The receipt that `remember` would give. Writes nothing. */
  readonly check = this.#methodOnText("checkClaim", "text");
  /** Writes a batch, checked against the store and itself. */
  readonly checkpoint = (batch: Batch, options?: Options<"checkpoint">) =>
    this.#method("checkpoint")(batchRequest(batch), options);
  /** The receipts that `checkpoint` would give. Writes nothing. */
  readonly checkCheckpoint = (batch: Batch, options?: Options<"checkCheckpoint">) =>
    this.#method("checkCheckpoint")(batchRequest(batch), options);
  /** The block for a prompt, with every open tension pinned. */
  readonly context = this.#methodOnText("getContext", "task");
  /** Searches claims by meaning and by words. */
  readonly recall = this.#methodOnText("recall", "query");
  /** What is disputed, stale and unanswered. */
  readonly status = this.#method("getStatus");
  readonly stats = this.#method("getStats");
  readonly me = this.#method("getCaller");
  readonly captureTurn = this.#method("captureTurn");
  readonly settled = this.#method("getSettled");
  readonly recheck = this.#method("recheck");
  readonly export = this.#method("export");
  readonly restore = this.#method("restore");
  readonly faults = this.#method("listFaults");
  readonly health = this.#method("getHealth");
  readonly metrics = this.#method("getMetrics");

  readonly claims = {
    list: this.#method("listClaims"),
    get: this.#method("getClaim"),
    why: this.#method("explainClaim"),
    confirm: this.#method("confirmClaim"),
    confirmMany: this.#method("confirmClaims"),
    enforce: this.#method("enforceClaim"),
    retire: this.#method("retireClaim"),
    purge: this.#method("purgeClaim"),
  };

  readonly tensions = {
    list: this.#method("listTensions"),
    get: this.#method("getTension"),
    why: this.#method("explainTension"),
    /** Records a tension by hand. Throws `SuspectOnlyError` where `report` gives `{ suspect }`. */
    create: async (
      input: Input<"createTension">,
      options?: Options<"createTension">,
    ): Promise<TensionDone> => {
      const reported = await this.tensions.report(input, options);
      if ("suspect" in reported) throw new SuspectOnlyError(reported.suspect);
      return reported;
    },
    /** Gives the tension or, for an agent's report on two confirmed claims, `{ suspect }`. */
    report: this.#method("createTension"),
    /** Says that two claims conflict, such as a new one and one of its `related`. */
    flag: this.#method("flagConflict"),
    propose: this.#method("proposeRuling"),
    resolve: this.#method("resolveTension"),
    reopen: this.#method("reopenTension"),
    rate: this.#method("rateTension"),
    delete: this.#method("deleteTension"),
  };

  readonly rulings = {
    list: this.#method("listRulings"),
  };

  /** Lets any strong model read the claims: give it each `prompt`, and hand in its reply. */
  readonly packets = {
    issue: this.#method("issuePackets"),
    answer: this.#method("answerPacket"),
  };

  readonly suspects = {
    list: this.#method("listSuspects"),
    dismiss: this.#method("dismissSuspect"),
    review: this.#method("reviewSuspect"),
  };

  readonly audit = {
    get: this.#method("getAudit"),
    step: this.#method("runAudit"),
  };

  readonly inbox = {
    list: this.#method("getInbox"),
    read: this.#method("readInbox"),
  };

  readonly events = {
    /** A page holds the latest events, oldest first. Iteration goes from the newest back. */
    list: this.#method("listEvents"),
  };

  readonly imports = {
    list: this.#method("listImports"),
    create: this.#method("import"),
  };

  readonly projects = {
    list: this.#method("listProjects"),
    create: this.#method("createProject"),
    delete: this.#method("deleteProject"),
  };

  readonly actors = {
    list: this.#method("listActors"),
    add: this.#method("addActor"),
    changeRole: this.#method("changeRole"),
    remove: this.#method("removeActor"),
  };

  readonly tokens = {
    list: this.#method("listTokens"),
    create: this.#method("createToken"),
    createForAgent: this.#method("createAgentToken"),
    createForUser: this.#method("createUserTokens"),
    revoke: this.#method("revokeToken"),
  };

  readonly webhooks = {
    list: this.#method("listWebhooks"),
    add: this.#method("addWebhook"),
    test: this.#method("testWebhook"),
    remove: this.#method("removeWebhook"),
  };

  readonly settings = {
    get: this.#method("getSettings"),
    set: this.#method("changeSetting"),
  };

  // The transport is read late, since fields are set before the constructor's body runs.
  #method<Id extends OperationId>(id: Id): Method<Id> {
    return bind<Id, never>(() => this.#transport, id);
  }

  #methodOnText<Id extends OperationId>(
    id: Id,
    field: keyof Input<Id> & string,
  ): Method<Id, string> {
    return bind<Id, string>(() => this.#transport, id, field);
  }
}
