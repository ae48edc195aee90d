import type { Operation } from "../load/spec.js";

/** Whether two operations name the same server for themselves, or neither names one. */
export function sharesServer(a: Operation | undefined, b: Operation | undefined): boolean {
  const [ours, theirs] = [a?.servers, b?.servers];
  return ours && theirs ? ours.some(({ url }) => theirs.some((one) => one.url === url)) : ours === theirs;
}
