import { createHash } from "node:crypto";
import type { TestLifecycle } from "../../examples/index.js";
import { resourceNamed } from "../../examples/index.js";
import type { DeclaredDataSource, DeclaredResource, ProviderModel } from "../../model/provider-model.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { dataSourceLiteral, resourceLiteral } from "./declarations.js";

/** Prose changes no request, and neither does the alignment that goes with it. */
const PROSE = /\b(Doc|Deprecated): +("(?:[^"\\]|\\.)*"|`[^`]*`),?|[\s,]+/g;

const hashOf = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 16);

const hashOfDeclared = memoizeWeakly((one: DeclaredResource | DeclaredDataSource) =>
  hashOf(("create" in one ? resourceLiteral(one) : dataSourceLiteral(one, undefined)).replace(PROSE, "")),
);

const dataSourcesOf = memoizeWeakly((model: ProviderModel) => new Map(model.dataSources.map((one) => [one.name, one])));

/** Changes with all that a test's requests follow from, so that a recording with another one is stale. */
export function fingerprintOf(model: ProviderModel, lifecycle: TestLifecycle, test: string): string {
  const { parents, subject, dataSources } = lifecycle;
  const declared = [...parents, subject, ...dataSources].flatMap(
    ({ mode, type }) => (mode === "data" && dataSourcesOf(model).get(type)) || resourceNamed(model, type) || [],
  );
  return hashOf(JSON.stringify([test, [...model.headers], declared.map(hashOfDeclared)]));
}
