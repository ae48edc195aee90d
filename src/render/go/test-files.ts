import type { Block, Values } from "../../examples/expressions.js";
import {
  type Example,
  resourceExample,
  sharedValues,
  type TestLifecycle,
  testLifecycleOf,
} from "../../examples/index.js";
import { testedLookup } from "../../examples/lookups.js";
import { withUpdate } from "../../examples/with-update.js";
import type { ProviderModel, Resource } from "../../model/provider-model.js";
import { importKeysOf, scopesOf } from "../../model/tree.js";
import { byKey } from "../../shared/order.js";
import { goString, goText } from "../escape.js";
import { type Dialect, hclBlocks } from "../hcl.js";
import { fill, type RenderedFile, TEMPLATE_MODULE } from "../templates.js";
import { copiedGo, goNames, withModule } from "./files.js";
import { blockAt, flag, type GoField, inline, strings, text } from "./literal.js";
import { fingerprintOf } from "./test-fingerprint.js";
import { borrowedBy, bystanderLiteral, isRenamed, whyNotAtAll, whyNotLive } from "./test-safety.js";

/** A test for each resource, and the package that runs them. */
export function testFiles(model: ProviderModel): RenderedFile[] {
  const shared = sharedValues(model);
  const suite = settingsLiteral(new Map([...shared, ...mockCredentials(model)]));
  const file = (stem: string, template: string, values: object): RenderedFile => ({
    path: `internal/provider/${stem}_gen_test.go`,
    content: withModule(fill(template, { module: TEMPLATE_MODULE, ...values }), model.module),
    owner: "tfsmith",
  });
  const test = (resource: Resource, suffix: string, run: string, literal: string) => {
    const { stem, variable } = goNames(model).get(resource) as { stem: string; variable: string };
    const name = `Test${variable.charAt(0).toUpperCase()}${variable.slice(1)}${suffix}`;
    return file(suffix ? `${stem}.${suffix.toLowerCase()}` : stem, "resource_test.go", { name, run, literal });
  };
  return [
    ...copiedGo("internal/acctest/", model.module),
    ...copiedGo("internal/recording/", model.module),
    ...copiedGo("internal/snapshot/", model.module),
    file("provider", "suite_test.go", { settings: suite }),
    ...model.resources.map((resource) => {
      const lifecycle = withUpdate(model, resource, testLifecycleOf(model, resource));
      return test(resource, "", "Run", caseLiteral(model, resource, lifecycle));
    }),
    ...(["ephemeral", "action"] as const).flatMap((mode) =>
      model[`${mode}s`].map((one) => {
        const example = resourceExample(model, one, mode);
        return test(one, one.delete ? "Ephemeral" : "", "RunOperation", operationLiteral(model, one, example));
      }),
    ),
  ];
}

function dialectOf(model: ProviderModel): Dialect {
  return { model, subject: "test", parent: "parent", prefix: `\${local.prefix}` };
}

function operationLiteral(model: ProviderModel, resource: Resource, { parents, subject }: Example): string {
  const isAction = subject.mode === "action";
  const trigger = fill("trigger.tf", { action: `action.${model.name}_${resource.name}.test` });
  const calls = [resource.create[0], resource.delete].flatMap((call) => call?.operation ?? []);
  return blockAt(1, "acctest.Operation", [
    [
      ["Calls", strings(calls)],
      ["IsAction", flag(isAction)],
    ],
    [["Config", goText(`\n${hclBlocks([...parents, subject], dialectOf(model))}${isAction ? trigger : ""}`)]],
  ]);
}

function settingsLiteral(settings: ReadonlyMap<string, string>): string {
  const entries = [...settings].sort(byKey);
  return inline(
    "map[string]string",
    entries.map(([name, value]) => [goString(name), goString(value)]),
  );
}

/** One of each kind, from which the provider chooses for each call. */
function mockCredentials({ auth }: ProviderModel): [string, string][] {
  const tokens = auth.flatMap((one): [string, string][] =>
    one.kind === "Token" && !one.isSpare ? [[one.setting, `mock-${one.setting}`]] : [],
  );
  const hasLogin = auth.some(({ kind }) => kind === "Basic" || kind === "Digest");
  return hasLogin ? [...tokens, ["username", "mock-user"], ["password", "mock-password"]] : tokens;
}

function caseLiteral(model: ProviderModel, resource: Resource, lifecycle: TestLifecycle): string {
  const dialect = dialectOf(model);
  const { parents, subject, update, replace, dataSources } = lifecycle;
  const config = (blocks: readonly Block[]) =>
    blocks.length > 0 ? goText(`\n${hclBlocks(blocks, dialect)}`) : undefined;
  const stage = (values: Values | undefined) => values && config([{ ...subject, values }]);
  const keepsName = model.observed[resource.key]?.server?.keeps_name;
  const scopes = scopesOf(resource)
    .map((name) => `${name}={${name}}`)
    .join("&");
  const importId =
    importKeysOf(resource)
      .map((key) => `{${key}}`)
      .join("/") || resource.name;
  const stages: GoField[] = [
    ["Parents", config(parents)],
    ["Create", stage(subject.values)],
    ["Update", stage(update)],
    ["Replace", keepsName && !isRenamed(resource, lifecycle) ? undefined : stage(replace)],
    ["DataSources", config(dataSources)],
  ];
  const checks: GoField[] = [
    ["KeepsName", keepsName ? "true" : undefined],
    ["ImportID", resource.read && text(importId + (scopes && `?${scopes}`))],
    ["LookupBy", strings(testedLookup(model, resource, lifecycle))],
    ["Bystander", bystanderLiteral(model, resource, lifecycle)],
  ];
  return blockAt(1, "acctest.Case", [
    [
      ["Resource", text(resource.name)],
      ["Skip", text(model.tests[resource.key]?.skip ?? whyNotAtAll(model, lifecycle))],
      ["SkipLive", text(whyNotLive(model, lifecycle))],
      ["Borrows", text(borrowedBy(resource, lifecycle))],
      ...checks,
      ["Fingerprint", text(fingerprintOf(model, lifecycle, JSON.stringify([checks, stages])))],
    ],
    ...stages.map((one) => [one]),
  ]);
}
