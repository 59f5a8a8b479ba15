/** `await` gives one page; `for await` gives the items of that page and of every later one. */
export type Paged<Page, Item> = Promise<Page> & AsyncIterable<Item>;

export function paged<Page extends { nextCursor: string | null }, Item>(
  fetchPage: (cursor?: string) => Promise<Page>,
  itemsOf: (page: Page) => Item[],
): Paged<Page, Item> {
  const first = fetchPage();
  // The loop may start later than the failure, which it will then report.
  first.catch(() => {});
  return Object.assign(first, {
    async *[Symbol.asyncIterator]() {
      let page = await first;
      yield* itemsOf(page);
      while (page.nextCursor) {
        page = await fetchPage(page.nextCursor);
        yield* itemsOf(page);
      }
    },
  });
}
