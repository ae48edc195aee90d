// What main.go says of the old code that the provider is served with.
import type { OldCode } from "../../model/provider-model.js";
import { goString } from "../escape.js";
import { blockAt, lines } from "./literal.js";

export function oldCodeValues({ providers, moved, kept }: OldCode) {
  const paths = [...new Set(providers.map((one) => one.package))];
  const aliasOf = (path: string) => `old${paths.length > 1 ? paths.indexOf(path) + 1 : ""}`;
  const calls = providers.map((one) => {
    const call = one.provider.replace(/"[^"]*"|, ?|\bctx\b/g, (token) =>
      token === "ctx" ? "context.Background()" : token.startsWith(",") ? ", " : token,
    );
    return `mux.Of(${aliasOf(one.package)}.${call})`;
  });
  return {
    imports: paths.map((path) => `${aliasOf(path)} ${goString(path)}`),
    literal: blockAt(0, "mux.OldCode", [
      [["Providers", lines("[]mux.Provider", calls)]],
      [["Moved", lines("[]string", moved.map(goString))]],
      [["Kept", lines("[]string", kept.map(goString))]],
    ]).replace(/\n(?!\n)/g, "\n\t"),
  };
}
