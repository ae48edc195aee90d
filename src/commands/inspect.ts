import { newConfigText, parseConfig, reviewExtensions } from "../decide/index.js";
import { discover } from "../discover/index.js";
import { loadSpec } from "../load/index.js";
import type { Resource } from "../model/provider-model.js";
import { type Inspection, inspectionOf, type ResourceEvidence } from "../report/inspection.js";
import { identityOf, nameFromTitle } from "./identity.js";
import type { SpecOptions } from "./options.js";
import { modelOf } from "./pipeline.js";

export interface InspectOptions extends SpecOptions {
  /** A project of the same API, whose recordings and live results are the evidence for its resources. */
  dir?: string;
}

/** Says what would be generated from a spec (a path, a URL or `-`), and why the rest would not. It writes nothing. */
export async function inspect(source: string, options: InspectOptions = {}): Promise<Inspection> {
  const { spec } = await loadSpec(source, { ...options, validate: true });
  const text = newConfigText({ spec: "-", provider: identityOf(nameFromTitle(spec.title)) });
  const model = modelOf(spec, discover(spec), parseConfig(text, "tfsmith.yaml"));
  const known = options.dir === undefined ? undefined : await evidenceByOrigin(options.dir, options);
  return inspectionOf(spec, model, reviewExtensions(spec), (resource) => known?.get(originOf(resource)));
}

/** A project may have given a resource another name. */
const originOf = ({ finding, iam, ownsLinks }: Resource) => [finding.id, iam?.scope, ownsLinks].join(" ");

async function evidenceByOrigin(
  given: string,
  { allowExternalRefs }: SpecOptions,
): Promise<Map<string, ResourceEvidence | undefined>> {
  const { dir, lock } = (await import("./project.js")).requireGenerated(given);
  const { evidenceIn } = await import("./evidence.js");
  const { draftModel } = await import("./draft.js");
  const { openProject } = await import("./generate.js");
  const known = evidenceIn(dir, lock);
  const resources = known.size > 0 ? draftModel(await openProject(dir, { allowExternalRefs })).resources : [];
  return new Map(resources.map((resource) => [originOf(resource), known.get(resource.name)]));
}
