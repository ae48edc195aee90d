import { ruled, withDecisions } from "../../discover/decisions.js";
import type { Attribute, Call, Resource, Trait } from "../provider-model.js";
import { membersOf, sideAt } from "../schemas/shape.js";
import { descend, isInput } from "../tree.js";

const field = (attributes: readonly Attribute[] | undefined, name: string) =>
  attributes?.find((one) => one.name === name);

/** A policy that is got and set whole becomes three resources: for all of it, for one role and for one member. */
export function withIam(resource: Resource, wanted: boolean | undefined): Resource[] {
  const bindings = field(resource.attributes, "bindings");
  const [role, members, condition] = ["role", "members", "condition"].map((name) =>
    field(bindings?.elem?.attributes, name),
  );
  const [set] = resource.create;
  if (
    wanted === false ||
    resource.kind !== "Singleton" ||
    !resource.read ||
    !set ||
    !bindings?.elem ||
    !role ||
    !members?.elem
  ) {
    return [resource];
  }
  const parents = resource.attributes.filter(({ is }) => is.has("URLOnly") || is.has("Parent"));
  const write: Call = { ...set, only: undefined, mask: undefined };
  const { read, versionAt } = policyRead(resource, resource.read);
  const stem = (name: string) => name.replace(/(^|_)(iam_)?policy$/, "");
  const subject = stem(resource.name).replaceAll("_", " ") || "parent";

  const split = ruled("iam", {
    rule: "access-policy",
    value: true,
    confidence: "likely",
    evidence: 'it is read and set whole, and its "bindings" each have a "role" and "members"',
    pointer: bindings.schemas.create?.pointer,
  });

  const part = (
    suffix: string,
    scope: NonNullable<Resource["iam"]>["scope"],
    doc: string,
    own: Attribute[],
    keys: string[] = [],
  ): Resource => {
    const named = (name: string) =>
      scope === "WholePolicy" ? name : [stem(name), "iam", suffix].filter(Boolean).join("_");
    const form = `${resource.keys.map((key) => `{${key}}`).join("/")}${keys.map((key) => ` {+${key}}`).join("")}`;
    return {
      ...resource,
      key: named(resource.key),
      name: named(resource.name),
      doc,
      kind: scope === "WholePolicy" ? "Singleton" : "Association",
      iam: { scope, versionAt },
      operations: {
        ...resource.operations,
        update: scope === "OneMember" ? undefined : set.operation,
        delete: set.operation,
      },
      create: [write],
      read,
      update: scope === "OneMember" ? [] : [write],
      delete: write,
      keys: [...resource.keys, ...keys],
      importFormats: keys.length > 0 ? [...(condition ? [`${form} if {+condition_title}`] : []), form] : [],
      attributes: [...parents, ...own].map(copy),
      remarks: [],
      decisions: withDecisions(resource.decisions, wanted ? [] : split),
    };
  };
  const root = (attribute: Attribute, name: string, ...traits: Trait[]): Attribute => ({
    ...attribute,
    id: name,
    name,
    path: [name],
    wire: [name],
    is: new Set(traits),
  });
  const conditions = condition ? [root(condition, "condition", "Optional", "CreateOnly"), titleOf(role)] : [];
  const principal: Attribute = { ...members.elem, compare: members.elem.compare ?? "SameMember" };
  const memberSet: Attribute = { ...root(members, "members", "Required"), elem: principal, type: "Set", min: 1 };
  const roleKey = root(role, "role", "Required", "CreateOnly");
  const member = {
    ...root(principal, "member", "Required", "CreateOnly"),
    doc: "One principal, such as `user:ann@example.com`.",
  };
  const binding = {
    ...bindings.elem,
    attributes: [
      { ...role, is: new Set<Trait>(["Required"]) },
      { ...memberSet, id: members.id },
      ...(condition ? [condition] : []),
    ],
  };
  const etag = field(resource.attributes, "etag");
  return [
    part(
      "policy",
      "WholePolicy",
      `Manages the whole access policy of a ${subject}. It takes away every grant that is not listed, and a destroy takes away all of them.`,
      [
        { ...bindings, is: new Set(["Required"]), elem: binding },
        ...(etag ? [root(etag, "etag", "Output", "Volatile")] : []),
      ],
    ),
    part(
      "binding",
      "OneRole",
      `Manages who has one role on a ${subject}. Other roles are left alone.`,
      [roleKey, memberSet, ...conditions],
      ["role"],
    ),
    part(
      "member",
      "OneMember",
      `Grants one role on a ${subject} to one member. Other members are left alone.`,
      [roleKey, member, ...conditions],
      ["role", "member"],
    ),
  ];
}

function titleOf(text: Attribute): Attribute {
  const doc = "The title of the condition.";
  return {
    ...text,
    id: "condition/title",
    name: "condition_title",
    wire: ["condition", "title"],
    is: new Set(["Output"]),
    doc,
    schemas: {},
  };
}

function copy(attribute: Attribute): Attribute {
  const copied = {
    ...attribute,
    is: new Set(attribute.is),
    attributes: attribute.attributes.map(copy),
    elem: attribute.elem && copy(attribute.elem),
  };
  // A condition with no expression would grant the role without one.
  for (const inner of descend([copied])) {
    if (inner.name === "expression" && isInput(inner) && inner.is.delete("Optional")) inner.is.add("Required");
  }
  return copied;
}

/** The read, asking for the policy version that has conditions wherever the API lets it. */
function policyRead({ finding }: Resource, read: Call): { read: Call; versionAt?: string } {
  const operation = finding.read?.operation;
  const parameter = operation?.parameters.find(({ name }) => /requestedPolicyVersion$/i.test(name));
  const inBody = sideAt(membersOf(operation?.body?.contents[0]?.schema), ["options", "requestedPolicyVersion"]);
  return {
    read: {
      ...read,
      params: [...read.params, ...(parameter ? [{ in: "Query" as const, name: parameter.name, value: "3" }] : [])],
      body: read.method === "GET" ? undefined : "JSONBody",
    },
    versionAt: inBody && "options/requestedPolicyVersion",
  };
}
