// Derives each method's signature from the generated types and routes.
import type { routes } from "./generated/routes.js";
import type { operations } from "./generated/schema.js";
import type { Paged } from "./paging.js";

export type OperationId = keyof typeof routes;

export interface Route {
  method: string;
  path: string;
  takesBody: boolean;
  takesQuery: boolean;
  takesKey: boolean;
  repliesJson: boolean;
  itemsField?: string;
}

export interface CallOptions {
  /** Ends the call, and any wait between tries, with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** For each try. */
  timeoutMs?: number | undefined;
  /** Tries after the first. */
  maxRetries?: number | undefined;
}

export interface KeyedCallOptions extends CallOptions {
  /** Random by default. Give your own to make a write safe to repeat across calls. */
  idempotencyKey?: string | undefined;
}

type RouteOf<Id extends OperationId> = (typeof routes)[Id];
type Content<Message> = Message extends { content: infer Types } ? Types[keyof Types] : never;

/** The body or, where there is none, the query. */
export type Input<Id extends OperationId> = RouteOf<Id>["takesBody"] extends true
  ? Content<operations[Id]["requestBody"]>
  : NonNullable<operations[Id]["parameters"]["query"]>;

export type Reply<Id extends OperationId> = Content<
  operations[Id]["responses"][keyof operations[Id]["responses"] & (200 | 201 | 202)]
>;

export type Options<Id extends OperationId> = RouteOf<Id>["takesKey"] extends true
  ? KeyedCallOptions
  : CallOptions;

type PathArguments<Path> = Path extends `${string}{${string}}${infer Rest}`
  ? [id: string, ...PathArguments<Rest>]
  : [];

type InputArguments<Fields, Shorthand> = [Fields] extends [never]
  ? []
  : Record<never, never> extends Fields
    ? [input?: Fields | Shorthand]
    : [input: Fields | Shorthand];

type Result<Id extends OperationId> =
  RouteOf<Id> extends { itemsField: infer Field extends keyof Reply<Id> }
    ? Paged<Reply<Id>, Reply<Id>[Field] extends (infer Item)[] ? Item : never>
    : Promise<Reply<Id>>;

/** Takes the path's parameters, then the input if the operation has any, then options. */
export type Method<Id extends OperationId, Shorthand = never> = (
  ...args: [
    ...PathArguments<RouteOf<Id>["path"]>,
    ...InputArguments<Input<Id>, Shorthand>,
    options?: Options<Id>,
  ]
) => Result<Id>;
