import type { Change } from "../compare/index.js";
import { packageOf } from "../model/address.js";
import type { ProviderModel } from "../model/provider-model.js";
import { compareText } from "../order.js";
import { goFiles } from "./go-files.js";
import { mockFiles } from "./mock-files.js";
import { objectPages } from "./object-pages.js";
import { operationPages } from "./operation-pages.js";
import { providerPages } from "./provider-pages.js";
import { releaseFiles } from "./release-files.js";
import { fill, type RenderedFile } from "./templates.js";
import { testFiles } from "./test-files.js";
import { upgradeGuide } from "./upgrade-guide.js";

export type { RenderedFile } from "./templates.js";

/** Every file of the provider's project, in memory and sorted by path. */
export function render(model: ProviderModel, since?: { version: string; changes: readonly Change[] }): RenderedFile[] {
  const ignore: RenderedFile = {
    path: ".gitignore",
    content: fill("gitignore", { name: packageOf(model) }),
    owner: "user",
  };
  return [
    ignore,
    ...goFiles(model),
    ...mockFiles(model),
    ...testFiles(model),
    ...releaseFiles(model),
    ...providerPages(model),
    ...objectPages(model),
    ...operationPages(model),
    ...(since ? upgradeGuide(since.changes, since.version) : []),
  ].sort((a, b) => compareText(a.path, b.path));
}
