import { InputError } from "../errors.js";
import { addressOf } from "../model/address.js";
import type { DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { compareText, freeName } from "../model/spelling.js";
import { goString } from "./escape.js";
import { dataSourceLiteral, providerLiteral, resourceLiteral, usesTime } from "./go-declarations.js";
import { fill, listTemplates, type RenderedFile, readTemplate, TEMPLATE_MODULE } from "./templates.js";

const INITIALISMS = new Set(["acl", "api", "dns", "gpg", "http", "id", "ip", "oidc", "sql", "ssh", "tls", "url", "vm"]);

/** Everything that `go build` reads. */
export function goFiles(model: ProviderModel): RenderedFile[] {
  const { module } = model;
  if (!/^[\w~-][\w.~-]*(\/[\w.~-]+)*$/.test(module)) {
    throw new InputError(
      `provider.module: ${JSON.stringify(module)} is not a Go module path, such as example.com/terraform-provider-${model.name}.`,
    );
  }
  const main = fill("main.go", { module: TEMPLATE_MODULE, name: model.name, address: goString(addressOf(model)) });
  const files: [string, string][] = [
    ["main.go", withModule(main, module)],
    ["go.mod", readTemplate("go/go.mod").replace(TEMPLATE_MODULE, () => module)],
    ["go.sum", readTemplate("go/go.sum")],
    ...declarationFiles(model),
  ];
  const own = files.map(([path, content]): RenderedFile => ({ path, content, owner: "tfsmith" }));
  return [...own, ...copiedGo("internal/runtime/", module)];
}

/** The packages below a folder of `templates/go`, without their own tests. */
export function copiedGo(folder: string, module: string): RenderedFile[] {
  return listTemplates(`go/${folder}`)
    .filter((path) => path.endsWith(".go") && !path.endsWith("_test.go") && !path.includes("testdata/"))
    .map((path) => ({
      path: folder + path,
      content: withModule(readTemplate(`go/${folder}${path}`), module),
      owner: "tfsmith",
    }));
}

/** Points a file's imports at the project's module. gofmt sorts each run of imports, and the new path may sort elsewhere. */
export function withModule(source: string, module: string): string {
  const pathOf = (line: string) => /"(.*)"/.exec(line)?.[1] ?? "";
  return source
    .replaceAll(`"${TEMPLATE_MODULE}/`, () => `"${module}/`)
    .replace(/^import \(\n[^)]*\n\)/m, (imports) =>
      imports.replace(/(^\t(\w+ )?".*"\n)+/gm, (run) =>
        (run.match(/.*\n/g) ?? []).sort((a, b) => compareText(pathOf(a), pathOf(b))).join(""),
      ),
    );
}

/** One file for each resource, with its lists, and one for each other data source. */
function declarationFiles(model: ProviderModel): [string, string][] {
  const names = goNames(model);
  const variable = (owner: Resource | DataSource) => names.get(owner)?.variable as string;
  const declare = (source: DataSource) => {
    const listed = model.resources.find(({ name }) => name === source.of);
    return {
      variable: variable(source),
      subject: `the data source ${model.name}_${source.name}`,
      literal: dataSourceLiteral(source, listed && variable(listed)),
    };
  };

  const file = (owner: Resource | DataSource, imports: string[], declarations: object[]): [string, string] => [
    `internal/provider/${names.get(owner)?.stem}_gen.go`,
    fill("declarations.go", { module: model.module, imports, declarations }),
  ];

  const ids = new Set(model.resources.map(({ finding }) => finding.id));
  const literal = providerLiteral(model, model.resources.map(variable), model.dataSources.map(variable));
  return [
    ["internal/provider/provider_gen.go", fill("provider.go", { module: model.module, name: model.name, literal })],
    ...model.resources.map((resource) =>
      file(resource, usesTime(resource) ? ["time"] : [], [
        { variable: variable(resource), subject: `${model.name}_${resource.name}`, literal: resourceLiteral(resource) },
        ...model.dataSources.filter(({ finding }) => finding.of === resource.finding.id).map(declare),
      ]),
    ),
    ...model.dataSources
      .filter(({ finding }) => !ids.has(finding.of ?? ""))
      .map((source) => file(source, [], [declare(source)])),
  ];
}

const given = new WeakMap<ProviderModel, Map<Resource | DataSource, { variable: string; stem: string }>>();

/**
 * The variable that declares each resource and data source, and the start of its file's name. The suffixes keep
 * a variable clear of Go's keywords, and keep Go from reading a file's name as a build constraint.
 */
export function goNames(model: ProviderModel): ReadonlyMap<Resource | DataSource, { variable: string; stem: string }> {
  const { resources, dataSources } = model;
  const known = given.get(model);
  if (known) return known;
  const names = new Map<Resource | DataSource, { variable: string; stem: string }>();
  given.set(model, names);
  const taken = new Set<string>();
  const stems = new Set(["provider"]);
  const give = (owner: Resource | DataSource, suffix: string) => {
    const [first = "object", ...rest] = owner.name.split("_").filter(Boolean);
    const capitalised = rest.map((word) =>
      INITIALISMS.has(word) ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1),
    );
    const wanted = `${/^\d/.test(first) ? "the" : ""}${first}${capitalised.join("")}${suffix}`;
    const name = freeName(wanted, (candidate) => taken.has(candidate));
    taken.add(name);
    const stem = freeName(owner.name.replace(/^_+/, "").slice(0, 200) || "object", (candidate) => stems.has(candidate));
    stems.add(stem);
    names.set(owner, { variable: name, stem });
  };
  for (const resource of resources) give(resource, "Resource");
  for (const source of dataSources) give(source, "DataSource");
  return names;
}
