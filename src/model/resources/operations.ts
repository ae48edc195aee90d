import type { Configured, Verbs } from "../../decide/configured.js";
import type { ApiObject } from "../../discover/findings.js";
import { replacesCredential, saysReplace } from "../../discover/hazards/credentials.js";
import { compareText } from "../../shared/order.js";
import { CREDENTIAL } from "../../vocabulary/secrets.js";
import { summarise } from "../prose.js";
import type { Attribute, Resource } from "../provider-model.js";
import { descend, isInput } from "../tree.js";

const givesSecret = ({ attributes }: Resource) =>
  descend(attributes).some(({ is }) => is.has("Sensitive") && is.has("Output"));

/** Actions and ephemeral resources. Each is declared as a resource that has only a create. */
export function buildOperations(
  { actions, ephemerals }: Verbs,
  build: (configured: Configured<ApiObject>) => Resource,
) {
  const declare = (configured: Configured<ApiObject>, keep: (attribute: Attribute) => boolean): Resource => {
    const built = build(configured);
    const { operation } = configured.finding.creates[0];
    const doc = summarise(operation.summary ?? operation.description, 300) ?? `Calls \`${operation.id}\`.`;
    return { ...built, doc, attributes: built.attributes.filter(keep), remarks: [] };
  };
  const byName = (a: Resource, b: Resource) => compareText(a.name, b.name);
  return {
    actions: actions
      .map((one) => declare(one, (attribute) => isInput(attribute) || attribute.is.has("Constant")))
      .sort(byName),
    ephemerals: ephemerals
      .flatMap((one) => [declare(one, () => true)].filter((built) => !one.isInferred || givesSecret(built)))
      .sort(byName),
  };
}

/** Why a plan may not make and revoke one of a resource's credentials, as a whole sentence. */
export function whyNoEphemeral({ finding, whyNoDelete }: Resource): string | undefined {
  const { operation, bindings } = finding.creates[0];
  // With no key, or at an address that the user chooses, it takes the place of the one that is there.
  const isOneOfMany = finding.identifiers.some(
    ({ role, name }) => role === "key" && ![...bindings.values()].includes(name),
  );
  return whyNoDelete ?? (isOneOfMany && !saysReplace(operation) ? undefined : replacesCredential(operation));
}

/** Whether a resource is a credential that is issued by its create, and has a call to revoke it. */
export function isRevocable(resource: Resource): boolean {
  const [create] = resource.create;
  return (
    CREDENTIAL.test(resource.key) &&
    resource.kind === "Owned" &&
    create?.method === "POST" &&
    !!resource.finding.delete &&
    givesSecret(resource)
  );
}
