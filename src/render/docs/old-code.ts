import type { ProviderModel } from "../../model/provider-model.js";
import type { RenderedFile } from "../templates.js";

const FOLDERS: Record<string, string[]> = {
  resource: ["resources", "list-resources"],
  data: ["data-sources"],
  ephemeral: ["ephemeral-resources"],
  action: ["actions"],
  function: ["functions"],
};

/** The old code's own pages describe its types, and the provider block. */
export function withoutOldCodePages({ name: provider, oldCode }: ProviderModel, pages: RenderedFile[]): RenderedFile[] {
  if (!oldCode) return pages;
  const theirs = new Set([
    "docs/index.md",
    "examples/provider",
    ...oldCode.staying.flatMap((address) => {
      const [name, kind = "resource"] = address.split(".").reverse();
      const type = kind === "function" ? name : `${provider}_${name}`;
      return (FOLDERS[kind] ?? []).flatMap((folder) => [`docs/${folder}/${name}.md`, `examples/${folder}/${type}`]);
    }),
  ]);
  return pages.filter(({ path }) => !theirs.has(path) && !theirs.has(path.replace(/\/[^/]*$/, "")));
}
