export { Atodds, type AtoddsOptions, type UserOptions } from "./atodds.js";
export type { Client } from "./client.js";
export { AtoddsError, type ErrorCode, SuspectOnlyError } from "./errors.js";
export type * from "./generated/schema.js";
export type { CallOptions, KeyedCallOptions } from "./operation.js";
export type { Paged } from "./paging.js";
export type { UserClient, UserMemory } from "./user.js";
export type { UserToken } from "./user-tokens.js";
