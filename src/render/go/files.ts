import { addressOf, packageOf } from "../../model/provider/address.js";
import type { DeclaredDataSource, DeclaredResource, ProviderModel } from "../../model/provider-model.js";
import { InputError } from "../../shared/errors.js";
import { numberedName } from "../../shared/free-name.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { compareText } from "../../shared/order.js";
import { goString } from "../escape.js";
import { fill, listTemplates, type RenderedFile, readTemplate, TEMPLATE_MODULE } from "../templates.js";
import { dataSourceLiteral, providerLiteral, resourceLiteral, usesTime } from "./declarations.js";
import { hasOldState } from "./face.js";
import { oldCodeValues } from "./old-code.js";

const INITIALISMS = new Set(["acl", "api", "dns", "gpg", "http", "id", "ip", "oidc", "sql", "ssh", "tls", "url", "vm"]);

/** Everything that `go build` reads. */
export function goFiles(model: ProviderModel): RenderedFile[] {
  const { module } = model;
  if (!/^[\w~-][\w.~-]*(\/[\w.~-]+)*$/.test(module)) {
    throw new InputError(
      `provider.module: ${JSON.stringify(module)} is not a Go module path, such as example.com/terraform-provider-${model.name}.`,
    );
  }
  const main = fill("main.go", {
    module: TEMPLATE_MODULE,
    name: packageOf(model),
    address: goString(addressOf(model)),
    oldCode: model.oldCode && oldCodeValues(model.oldCode),
  });
  const moduleFile = (name: string) =>
    readTemplate(`go/${name}`).replace(/^.*\/terraform-plugin-mux .*\n/gm, (line) => (model.oldCode ? line : ""));
  const files: [string, string][] = [
    ["main.go", withModule(main, module)],
    ["go.mod", moduleFile("go.mod").replace(TEMPLATE_MODULE, () => module)],
    ["go.sum", moduleFile("go.sum")],
    ...declarationFiles(model),
  ];
  const own = files.map(([path, content]): RenderedFile => ({ path, content, owner: "tfsmith" }));
  const unused = [hasOldState(model) ? [] : "adopted", model.oldCode ? [] : "mux"].flat();
  const isNeeded = ({ path }: RenderedFile) => !unused.some((name) => path.startsWith(`internal/runtime/${name}/`));
  return [...own, ...copiedGo("internal/runtime/", module).filter(isNeeded)];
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

type Declared = DeclaredResource | DeclaredDataSource;

/** One file for each resource, with its lists, and one for each other data source. */
function declarationFiles(model: ProviderModel): [string, string][] {
  const names = goNames(model);
  const variable = (owner: Declared) => names.get(owner)?.variable as string;
  const resources = new Map([...model.resources, ...model.retired.resources].map((one) => [one.name, one]));
  const dataSources = [...model.dataSources, ...model.retired.dataSources];
  const byId = new Map(model.resources.map((resource) => [resource.finding.id, resource]));
  const homes = new Map<Declared, Declared | undefined>(
    model.dataSources.map((one) => [one, byId.get(one.finding.of ?? "")]),
  );

  const files = new Map<Declared, Declaration[]>();
  for (const resource of resources.values())
    files.set(resource, resource.handwritten ? [] : [declare(model, resource)]);
  for (const one of [...model.ephemerals, ...model.actions]) if (!files.has(one)) files.set(one, [declare(model, one)]);
  for (const source of dataSources) {
    const of = resources.get(source.of ?? "");
    const home = homes.get(source) ?? source;
    const subject = `the data source ${model.name}_${source.name}`;
    const declaration = {
      variable: variable(source),
      subject,
      literal: dataSourceLiteral(source, of && variable(of)),
      imports: [],
    };
    files.set(home, [...(files.get(home) ?? []), declaration]);
  }
  const literal = providerLiteral(model, {
    Resources: [...resources.values()].map(variable),
    DataSources: dataSources.map(variable),
    Ephemerals: model.ephemerals.map(variable),
    Actions: model.actions.map(variable),
  });
  return [
    [
      "internal/provider/provider_gen.go",
      fill("provider.go", { module: model.module, name: model.name, literal, isAdopted: hasOldState(model) }),
    ],
    ...[...files]
      .filter(([, declarations]) => declarations.length > 0)
      .map(([owner, declarations]): [string, string] => [
        `internal/provider/${names.get(owner)?.stem}_gen.go`,
        fileOf(model, declarations),
      ]),
  ];
}

interface Declaration {
  variable: string;
  subject: string;
  literal: string;
  imports: string[];
}

function declare(model: ProviderModel, resource: DeclaredResource): Declaration {
  const variable = goNames(model).get(resource)?.variable as string;
  const imports = usesTime(resource) ? ["time"] : [];
  return { variable, subject: `${model.name}_${resource.name}`, literal: resourceLiteral(resource), imports };
}

function fileOf({ module }: ProviderModel, declarations: Declaration[]): string {
  return fill("declarations.go", { module, imports: declarations.flatMap(({ imports }) => imports), declarations });
}

/** A resource's declaration, as a file for the user to keep. */
export function resourceFile(model: ProviderModel, resource: DeclaredResource): string {
  return fileOf(model, [declare(model, resource)]).replace(/^.*\n\n/, "");
}

/**
 * The variable that declares each resource and data source, and the start of its file's name. The suffixes keep
 * a variable clear of Go's keywords, and keep Go from reading a file's name as a build constraint.
 */
export const goNames = memoizeWeakly(
  (model: ProviderModel): ReadonlyMap<Declared, { variable: string; stem: string }> => {
    const names = new Map<Declared, { variable: string; stem: string }>();
    const taken = new Set<string>();
    const stems = new Set(["provider"]);
    const give = (owner: Declared, suffix: string) => {
      const [first = "object", ...rest] = owner.name.split("_").filter(Boolean);
      const capitalised = rest.map((word) =>
        INITIALISMS.has(word) ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1),
      );
      const wanted = `${/^\d/.test(first) ? "the" : ""}${first}${capitalised.join("")}${suffix}`;
      const name = numberedName(wanted, (candidate) => taken.has(candidate));
      taken.add(name);
      const stem = numberedName(owner.name.replace(/^_+/, "").slice(0, 200) || "object", (candidate) =>
        stems.has(candidate),
      );
      stems.add(stem);
      names.set(owner, { variable: name, stem });
    };
    for (const resource of [...model.resources, ...model.retired.resources]) give(resource, "Resource");
    for (const source of [...model.dataSources, ...model.retired.dataSources]) give(source, "DataSource");
    for (const one of model.ephemerals) if (!names.has(one)) give(one, "Ephemeral");
    for (const one of model.actions) give(one, "Action");
    return names;
  },
);
