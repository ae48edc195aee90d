import type { Change } from "../../compare/index.js";
import { markdown } from "../escape.js";
import { fill, type RenderedFile } from "../templates.js";

export function guidePath(released: string): string {
  return `docs/guides/upgrading-to-version-${Number.parseInt(released, 10) + 1}.md`;
}

/** The guide to the major version that follows a release, if there is to be one. */
export function upgradeGuide(changes: readonly Change[], released: string): RenderedFile[] {
  const steps = changes
    .filter(({ breaking }) => breaking)
    .map(({ text, remedy = "" }) => ({ text: markdown(text), remedy: markdown(remedy) }));
  const content = fill("upgrade-guide.md", { major: Number.parseInt(released, 10) + 1, changes: steps });
  return steps.length > 0 ? [{ path: guidePath(released), content, owner: "tfsmith" }] : [];
}
