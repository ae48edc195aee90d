import { newConfigText, parseConfig, reviewExtensions } from "../decide/index.js";
import { discover } from "../discover/index.js";
import { loadSpec } from "../load/index.js";
import { type Inspection, inspectionOf } from "../report/inspection.js";
import { identityOf, nameFromTitle } from "./identity.js";
import type { SpecOptions } from "./options.js";
import { modelOf } from "./pipeline.js";

/** Says what would be generated from a spec (a path, a URL or `-`), and why the rest would not. It writes nothing. */
export async function inspect(source: string, options: SpecOptions = {}): Promise<Inspection> {
  const { spec } = await loadSpec(source, { ...options, validate: true });
  const text = newConfigText({ spec: "-", provider: identityOf(nameFromTitle(spec.title)) });
  const model = modelOf(spec, discover(spec), parseConfig(text, "tfsmith.yaml"));
  return inspectionOf(spec, model, reviewExtensions(spec));
}
