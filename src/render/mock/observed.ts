import type { Observed } from "../../decide/observed.js";
import type { Resource } from "../../model/provider-model.js";

/** What the probe saw of a resource, as `templates/go/internal/mock/observed.go` reads it. */
export function observedBehaviour({ attributes }: Resource, observed: Observed | undefined): object | undefined {
  if (!observed) return undefined;
  const { fields = {}, server = {}, gone, key, create, read } = observed;
  const named = (path: string) => attributes.filter((one) => one.path.join(".") === path);
  const settings = Object.entries(fields).flatMap(([path, field]) =>
    named(path).map((attribute) => ({ attribute, ...field })),
  );
  const [status] = gone?.statuses ?? [];
  const [mark = "2035-01-02T23:59:59Z"] = gone?.values ?? [];
  return {
    needs: settings.flatMap(({ attribute, required, at_least_one_of: others }) =>
      (required || others) && !attribute.is.has("UpdateOnly")
        ? [[attribute, ...(others ?? []).flatMap(named)].map(({ wire }) => wire)]
        : [],
    ),
    defaults: settings.flatMap(({ attribute, default: value }) =>
      value === undefined ? [] : { at: attribute.wire, value },
    ),
    folds: Object.entries(server.folds ?? {}).flatMap(([path, how]) =>
      named(path).map(({ wire }) => ({ at: wire, upper: how === "upper" })),
    ),
    resets: server.resets?.flatMap(named).map(({ wire, updateAs }) => updateAs ?? wire),
    answers: [key, create?.key_at, create?.unwrap, read?.unwrap].some((one) => one !== undefined) || undefined,
    upsert: server.upsert,
    gone: status
      ? { status }
      : gone?.field
        ? { at: gone.field.split("."), value: mark === "[]" ? [] : mark }
        : undefined,
  };
}
