// What the runtime's safer defaults ask of the users of a provider that was last released without them.

import { exposedDefaults, foreignIssuers } from "../model/provider/endpoint.js";
import type { Attribute, DeclaredResource, ProviderModel } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { childrenOf, isInput, isUpdatable } from "../model/tree.js";
import { type Change, successorIn } from "./changes.js";
import { RUNTIME, type Snapshot } from "./snapshot.js";

interface Step {
  id: string;
  /** Whether it concerns a resource that was released. */
  concerns(now: DeclaredResource, was: DeclaredResource): boolean;
  text: string;
}

const MOST_NAMED = 8;

/** The inputs that an update can change, down through single objects. */
function updatable({ attributes, update }: DeclaredResource): Attribute[] {
  const within = (siblings: readonly Attribute[]): Attribute[] =>
    siblings
      .filter((one) => isInput(one) && !replaces(one) && !one.is.has("CreateOption") && !one.is.has("URLOnly"))
      .flatMap((one) => [one, ...(one.elem ? [] : within(childrenOf(one)))]);
  return isUpdatable({ attributes, update }) ? within(attributes) : [];
}

const STEPS: Step[] = [
  {
    id: "secret-values",
    concerns: ({ attributes }) => attributes.some(({ id }) => id === "+secret_values"),
    text:
      "A key with a secret's name, such as `password`, is refused in a map or a free-form value that is not sensitive, " +
      'because plans printed it. Move it to `secret_values`, as the error shows: `secret_values = { "smtp.password" = var.password }`. ' +
      "Such a key that the server returns is in `secret_values` too. An output of the whole resource needs `sensitive = true`.",
  },
  {
    id: "no-delete",
    concerns: (now, was) =>
      !was.delete && was.onDestroy === "Forget" && !now.delete && !now.onDestroy && now.kind !== "Singleton",
    text:
      "An object that the API cannot delete is no longer destroyed or replaced, because it was left behind. The plan fails. " +
      "To stop managing one, use a `removed` block with `destroy = false`. " +
      "The provider's maintainer can allow it again with `on_destroy: forget` or `deletion_policy`.",
  },
  {
    id: "no-takeover",
    concerns: ({ kind, read, lists, adoptExisting }) =>
      kind !== "Singleton" && !adoptExisting && (!!read || lists.length > 0),
    text: "A create no longer takes over an object or an association that already exists. It fails: import the object instead.",
  },
  {
    id: "confirmed-gone",
    concerns: ({ read }) => !!read,
    text:
      "An object leaves state only when it is seen to be gone, so the credentials must be allowed to read its list or its parent. " +
      "Otherwise the plan fails for an object that was deleted elsewhere: remove it with `terraform state rm`.",
  },
  {
    id: "dropped-values",
    concerns: ({ read, attributes }) =>
      !!read &&
      attributes.some(
        (one) => isInput(one) && !(["NeverRead", "URLOnly", "Parent"] as const).some((trait) => one.is.has(trait)),
      ),
    text:
      "A value that the server dropped, cut short or overruled now shows in the next plan, and an update of it fails. It was taken for a spelling. " +
      "Configure what the server keeps, or use `ignore_changes`. The provider's maintainer can accept the server's form with `rewritten: true`.",
  },
  {
    id: "removals",
    concerns: (now) =>
      updatable(now).some(
        (one) =>
          one.is.has("Optional") &&
          !one.is.has("Nullable") &&
          one.default === undefined &&
          (["Bool", "Integer", "Number"].includes(one.type) || one.enum !== undefined),
      ),
    text:
      "Removing a boolean, a number or an enum from a configuration now fails the plan if there is no known way to undo it. " +
      "Set the value that you want, or use `ignore_changes`.",
  },
  {
    id: "ignored-removals",
    concerns: (now) => updatable(now).some(({ is }) => is.has("Optional")),
    text: "A removal that the server refuses or ignores now fails the apply. Set the value that it keeps, or use `ignore_changes`.",
  },
  {
    id: "removed-secrets",
    concerns: (now) => updatable(now).some(({ is }) => is.has("Optional") && is.has("Sensitive")),
    text: "Removing a secret from a configuration now clears it, unless the server generates it. To keep it, use `ignore_changes`.",
  },
  {
    id: "added-create-only",
    concerns: ({ attributes, keys }) =>
      attributes.some(
        (one) =>
          replaces(one) &&
          one.is.has("Optional") &&
          one.is.has("NeverRead") &&
          !one.is.has("Managing") &&
          !keys.includes(one.name),
      ),
    text:
      "To set an attribute that only the create takes, on an object that was made without it, no longer succeeds with nothing sent. " +
      "It replaces the object, or fails for one that an earlier release made: apply with `-replace`, or import it again.",
  },
  {
    id: "masked-secrets",
    concerns: ({ attributes, update }) =>
      attributes.some(({ id }) => id === "+secret_values") &&
      update.some(({ method, overwrites }) => method === "PUT" || overwrites),
    text: "An update that would lose a secret which the server masks inside a map or a free-form value now fails. Set that secret in `secret_values`.",
  },
  {
    id: "no-downgrade",
    concerns: () => true,
    text: "Earlier releases cannot read the state that this one writes. Keep a copy of it if you may have to go back.",
  },
  {
    id: "hidden-values",
    concerns: (now) =>
      updatable(now).some(({ is, type }) => is.has("NeverRead") && !is.has("ClearedIfOmitted") && type !== "Object"),
    text:
      "A value that is never read back, such as a password, is sent only when it changes, so an update no longer undoes a change made elsewhere. " +
      "To set it again, change it. If the API clears what an update omits, the provider's maintainer sets `cleared_if_omitted: true`.",
  },
  {
    id: "write-only",
    concerns: (_, was) => was.attributes.some(({ twinOf }) => twinOf),
    text:
      "A write-only value is sent only when its `_wo_version` changes, so raise that with each new value. " +
      "An output that held the value shows `(write-only)` in its place.",
  },
];

/** The steps that apply to this provider, each with the resources that it concerns if those are few. */
export function stepsSince(released: Snapshot, model: ProviderModel): Change[] {
  if (released.runtime === RUNTIME) return [];
  const step = (id: string, text: string): Change => ({
    kind: id,
    breaking: false,
    safety: "step",
    of: "provider",
    name: "",
    text,
  });
  const steps = STEPS.flatMap(({ id, concerns, text }) => {
    const names = released.resources.flatMap((was) => {
      const now = successorIn(was, [...model.resources, ...model.retired.resources]);
      return now && concerns(now, was) ? `\`${model.name}_${now.name}\`` : [];
    });
    if (names.length === 0) return [];
    const which = names.length > MOST_NAMED ? `${names.length} resources` : names.join(", ");
    return step(id, names.length === released.resources.length ? text : `${text} This concerns ${which}.`);
  });
  const exposed = exposedDefaults(model).map((setting) => `\`${setting}\``);
  const plain =
    "Credentials and `headers` are no longer sent to a default address that is plain `http://`. " +
    `Set ${exposed.join(" and ")} to the API's \`https://\` address, or to the \`http://\` one if you accept that.`;
  const issuers = foreignIssuers(model).map((setting) => ` For OAuth2, set \`${setting}\` too.`);
  const confined =
    "Once `endpoint` is set, no other host is called unless it is named too. " +
    `If the API sends a read or a job's poll to another host, list that in \`allowed_hosts\`.${issuers.join("")}`;
  return [...(exposed.length > 0 ? [step("plain-http", plain)] : []), step("other-hosts", confined), ...steps];
}
