import type { Paging } from "../../discover/findings.js";

/** How a list is paged, as the mock reads it. */
export function pagesOf({ size, within, ...paging }: Paging): object {
  return { ...paging, sizeParameter: size?.parameter, within: within && { name: within.name } };
}
