import type { Change } from "../compare/index.js";
import { packageOf } from "../model/provider/address.js";
import type { ProviderModel } from "../model/provider-model.js";
import { objectPages } from "./docs/object-pages.js";
import { withoutOldCodePages } from "./docs/old-code.js";
import { operationPages } from "./docs/operation-pages.js";
import { providerPages } from "./docs/provider-pages.js";
import { upgradeGuide } from "./docs/upgrade-guide.js";
import { goFiles } from "./go/files.js";
import { testFiles } from "./go/test-files.js";
import { mockFiles } from "./mock/files.js";
import { releaseFiles } from "./release-files.js";
import { fill, type RenderedFile } from "./templates.js";

export type { RenderedFile } from "./templates.js";

/** Every file of the provider's project. */
export function render(model: ProviderModel, since?: { version: string; changes: readonly Change[] }): RenderedFile[] {
  return [
    ...withoutOldCodePages(model, [...objectPages(model), ...operationPages(model), ...providerPages(model)]),
    ...goFiles(model),
    ...testFiles(model),
    ...releaseFiles(model),
    ...mockFiles(model),
    { path: ".gitignore", content: fill("gitignore", { name: packageOf(model) }), owner: "user" },
    ...(since ? upgradeGuide(since.changes, since.version) : []),
  ];
}
