import { routes } from "./generated/routes.js";
import type { KeyedCallOptions, Method, OperationId, Route } from "./operation.js";
import { paged } from "./paging.js";
import type { Transport } from "./transport.js";

type Page = { nextCursor: string | null } & Record<string, unknown>;

/** Makes an operation's method. With `mainField`, a bare string stands for that field. */
export function bind<Id extends OperationId, Shorthand>(
  transport: () => Transport,
  id: Id,
  mainField?: string,
): Method<Id, Shorthand> {
  const route: Route = routes[id];
  const { itemsField } = route;
  const pathCount = route.path.split("{").length - 1;

  const method = (...args: unknown[]) => {
    const pathValues = args.splice(0, pathCount);
    const given = route.takesBody || route.takesQuery ? args.shift() : undefined;
    const input = mainField && typeof given === "string" ? { [mainField]: given } : (given ?? {});
    const options = args[0] as KeyedCallOptions | undefined;
    const send = (cursor?: string) =>
      transport().send(id, pathValues, cursor ? { ...input, cursor } : input, options);
    if (!itemsField) return send();

    return paged(send as (cursor?: string) => Promise<Page>, (page) => {
      const items = page[itemsField] as unknown[];
      // A page of events runs forwards in time, but the pages go backwards.
      return id === "listEvents" ? items.toReversed() : items;
    });
  };
  return method as unknown as Method<Id, Shorthand>;
}
