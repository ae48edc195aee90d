// The further names of types and of the provider block's arguments must lead somewhere, and to one thing each.
import type { ConfigFile } from "../decide/index.js";
import { PROVIDER_NAMES } from "../model/provider/auth.js";
import type { ProviderModel } from "../model/provider-model.js";
import { sourceNamesOf } from "../model/views.js";
import { ofMoves, ofOldCode } from "./moving-effects.js";
import type { Complaint, Found } from "./rule.js";

/** What Terraform keeps for itself in a provider block. */
const TERRAFORMS = ["alias", "version", "source", "count", "depends_on", "for_each", "lifecycle", "locals"];

export function faceComplaints(file: ConfigFile, model: ProviderModel): Complaint[] {
  const found = [
    ...ofPolicies(file, model),
    ...ofTypes(model),
    ...ofArguments(model),
    ...ofMoves(file.config, model),
    ...ofOldCode(file.config, model),
  ];
  return found.map(([path, why]) => ({
    kind: "impossible",
    where: file.where(path),
    why,
    owner: "",
    path,
  }));
}

/** An access policy is split into three types, so these settings could not say which one they mean. */
function ofPolicies({ config }: ConfigFile, { resources }: ProviderModel): Found[] {
  return resources
    .filter(({ iam, face }) => iam && !face)
    .flatMap(({ key }) =>
      (["schema_version", "aliases", "data_source"] as const)
        .filter((setting) => config.resources?.[key]?.[setting] !== undefined)
        .map((setting): Found => [["resources", key, setting], `${key} is an access policy. Give it iam: false`]),
    );
}

function ofTypes({ resources, dataSources }: ProviderModel): Found[] {
  const isTwice = (all: string[]) => (name: string) => all.indexOf(name) !== all.lastIndexOf(name);
  const resourceNames = resources.flatMap(({ name, face }) => [name, ...(face?.names ?? [])]);
  const sourceNames = [...resources.filter(({ read }) => read), ...dataSources].flatMap(sourceNamesOf);
  const clashes = (path: string[], names: (string | undefined)[] = [], among: string[][] = [sourceNames]) =>
    names.flatMap((name): Found[] =>
      name && among.some((all) => isTwice(all)(name)) ? [[path, `${name} is already the name of another type`]] : [],
    );
  return [
    ...resources.flatMap(({ key, face }) => [
      ...clashes(["resources", key, "aliases"], face?.names, [resourceNames, sourceNames]),
      ...clashes(["resources", key, "data_source", "name"], [face?.sourceName]),
    ]),
    ...dataSources.flatMap(({ key, face }) => clashes(["data_sources", key, "aliases"], face?.names)),
  ];
}

function ofArguments({ face, auth, servers, variables, shared }: ProviderModel): Found[] {
  const known = [
    ...[...PROVIDER_NAMES].filter((name) => !["token", "api_key", ...TERRAFORMS].includes(name)),
    "insecure",
    ...auth.flatMap((one) => (one.kind === "Token" ? one.setting : [])),
    ...servers.map(({ setting }) => setting),
    ...[...variables, ...shared].map(({ name }) => name),
  ];
  const entries = Object.entries(face?.arguments ?? {});
  return entries.flatMap(([own, { name }]): Found[] => {
    const isTaken =
      name !== undefined &&
      (TERRAFORMS.includes(name) ||
        face?.locals.some((one) => one.name === name) ||
        entries.some(([other, its]) => other !== own && its.name === name));
    const why = !known.includes(own)
      ? `the provider block has no argument ${own}. It has: ${known.sort().join(", ")}`
      : isTaken && `${name} has another meaning in the provider block`;
    return why ? [[["provider", "arguments", own], why]] : [];
  });
}
