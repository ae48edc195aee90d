import type { ProviderModel } from "../../model/provider-model.js";
import { copiedGo } from "../go/files.js";
import type { RenderedFile } from "../templates.js";
import { mockObjects } from "./behaviour.js";
import { mockCatalogues } from "./catalogues.js";
import { schemaWriter } from "./schemas.js";
import { mockOperations } from "./spec.js";

const FORMAT_VERSION = 1;

/** The mock's code, and the two files that it works from. */
export function mockFiles(model: ProviderModel): RenderedFile[] {
  const schemas = schemaWriter();
  const operations = mockOperations(model, schemas);
  const objects = [...mockObjects(model, schemas), ...mockCatalogues(model)];
  const named = [...schemas.finish()].map(([name, one]) => `${JSON.stringify(name)}: ${JSON.stringify(one)}`);
  // One entry a line keeps the files small, and their diffs readable.
  const list = (entries: object[]) => `[\n${entries.map((entry) => JSON.stringify(entry)).join(",\n")}\n]`;
  const file = (name: string, body: string): RenderedFile => ({
    path: `internal/provider/testdata/${name}`,
    content: `{"version": ${FORMAT_VERSION},\n${body}}\n`,
    owner: "tfsmith",
  });
  return [
    ...copiedGo("internal/mock/", model.module),
    file("spec.json", `"operations": ${list(operations)},\n"schemas": {\n${named.join(",\n")}\n}`),
    file("behaviour.json", `"objects": ${list(objects)}`),
  ];
}
