import type { ConfiguredApi } from "../../decide/configured.js";
import { InputError } from "../../shared/errors.js";
import { memoize } from "../../shared/memoize.js";
import { compareText } from "../../shared/order.js";
import { shapeOf } from "../../shared/path-shape.js";
import type { Attribute, DataSource, ProviderSetting, Resource } from "../provider-model.js";
import { defaultOf } from "../schemas/scalars.js";
import { spellingOf } from "../spelling.js";
import { isInput } from "../tree.js";

/** Moves the parameters that most resources have in common to the provider block, and returns its new settings. */
export function shareParameters(
  resources: readonly Resource[],
  dataSources: readonly DataSource[],
  { provider: settings, released }: Pick<ConfiguredApi, "provider" | "released">,
  taken: ReadonlySet<string>,
  operations: readonly Resource[],
): ProviderSetting[] {
  const stated = settings.shared && new Map(Object.entries(settings.shared));
  // What a release has in its provider block stays there, and it gains no other.
  const inferred = released ? [...released.shared] : inferShared(resources);
  const wanted = stated ? [...stated.keys()] : inferred.filter((name) => !taken.has(name));
  if (wanted.length === 0) return [];

  const owners = [
    ...[...resources, ...operations].map((one) => one.attributes),
    ...dataSources.map((one) => one.arguments),
  ];
  const inputs = owners.flat().filter((one) => isInput(one) && ["String", "Integer", "Number"].includes(one.type));
  return wanted.sort(compareText).flatMap((written) => {
    const users = inputs.filter(
      (one) =>
        spellingOf(one.name) === spellingOf(written) &&
        // An optional parent chooses between create paths, which a fallback would always do for the user.
        one.is.has("Required") &&
        one.givenAt === undefined &&
        (stated !== undefined || one.id.startsWith("{") || one.is.has("Parent")),
    );
    const [first] = users;
    if (!first && !stated) return [];
    if (!first) throw new InputError(`provider.shared.${written}: no resource or data source requires ${written}.`);
    if (taken.has(first.name)) {
      throw new InputError(
        `provider.shared.${written}: ${first.name} has another meaning in a provider block. Give the field another name first.`,
      );
    }
    for (const user of users.filter((one) => one.name === first.name)) {
      user.is.delete("Required");
      user.is.add("Optional").add("Shared");
    }
    return { name: first.name, wire: first.name, default: stated?.get(written)?.default ?? specDefault(first) };
  });
}

function specDefault({ schemas, enum: values }: Attribute): string | undefined {
  const value = values?.length === 1 ? values[0] : schemas.parameter && defaultOf(schemas.parameter);
  return value === undefined ? undefined : String(value);
}

/** The parents that more than half of the resources have, and that none of them manages. */
function inferShared(resources: readonly Resource[]): string[] {
  const managed = resources.flatMap(({ kind, read, delete: remove }) => {
    const call = kind === "Owned" ? (read?.match ? remove : (read ?? remove)) : undefined;
    return call ? [shapeOf(call.path)] : [];
  });
  const isManaged = memoize((prefix) =>
    managed.some((own) => own.startsWith(prefix) && /^(\/\{\})*$/.test(own.slice(prefix.length))),
  );

  const parents = new Map<string, { uses: number; supplied: number }>();
  for (const { attributes, create, read } of resources) {
    for (const { name, is } of attributes) {
      if (!is.has("Parent") || !is.has("Required")) continue;
      const path = [read, ...create].find((call) => call?.path.includes(`{${name}}`))?.path ?? "";
      const prefix = shapeOf(path.slice(0, path.indexOf(`{${name}}`) + name.length + 2));
      const count = parents.get(name) ?? { uses: 0, supplied: 0 };
      parents.set(name, { uses: count.uses + 1, supplied: count.supplied + Number(isManaged(prefix)) });
    }
  }
  const common = ({ uses, supplied }: { uses: number; supplied: number }) =>
    uses >= 2 && uses > resources.length / 2 && supplied === 0;
  return [...parents].filter(([name, count]) => common(count) && name !== "id").map(([name]) => name);
}
