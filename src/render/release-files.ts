import { packageOf } from "../model/provider/address.js";
import type { ProviderModel } from "../model/provider-model.js";
import { VERSION } from "../package.js";
import { workflowString } from "./escape.js";
import { fill, type RenderedFile } from "./templates.js";

export const RELEASE_WORKFLOW = ".github/workflows/release.yml";
export const TFSMITH_ACTION = ".github/actions/tfsmith";

const MANIFEST = { version: 1, metadata: { protocol_versions: ["6.0"] } };

/** What tests, checks and publishes the project. The files that hold no recorded setting are the user's to edit. */
export function releaseFiles(model: ProviderModel): RenderedFile[] {
  const { publish } = model;
  const values = {
    name: packageOf(model),
    betaName: packageOf({ ...model, isBeta: true }),
    modules: model.beta ? ". beta" : ".",
    version: workflowString(VERSION),
    source: workflowString(publish.tfsmith ?? ""),
    specUrl: workflowString(publish.spec_url ?? ""),
  };
  const file = (path: string, template: string, owner: RenderedFile["owner"]): RenderedFile => ({
    path,
    content: fill(`release/${template}`, values),
    owner,
  });
  return [
    file(".goreleaser.yml", "goreleaser.yml", "user"),
    file(".golangci.yml", "golangci.yml", "user"),
    file(".github/workflows/test.yml", "test.yml", "user"),
    file(RELEASE_WORKFLOW, "release.yml", "user"),
    file(".github/workflows/update.yml", "update.yml", "tfsmith"),
    // It is tfsmith's, since the two above are written once, and a beta provider may come later.
    ...(model.beta ? [file(".github/workflows/beta.yml", "beta.yml", "tfsmith")] : []),
    file(`${TFSMITH_ACTION}/action.yml`, "tfsmith.yml", "tfsmith"),
    { path: "terraform-registry-manifest.json", content: `${JSON.stringify(MANIFEST, null, 2)}\n`, owner: "tfsmith" },
  ];
}
