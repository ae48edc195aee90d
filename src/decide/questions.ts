import { OTHERS, type ResourceSettings } from "../config/config-schema.js";
import type { Ambiguity, ApiObject, DoubtedUpdate } from "../discover/findings.js";
import type { Choice, Question } from "../shared/question.js";
import { canReset } from "./behaviour.js";
import type { Configured } from "./configured.js";
import { destroyPath } from "./destroy.js";

type Resource = Configured<ApiObject>;

/** The questions about whole objects that no setting answers yet. */
export function objectQuestions(resources: readonly Resource[], isOpen: (resource: Resource) => boolean): Question[] {
  const undeletable = resources.filter(isOpen);
  return [
    ...resources.flatMap((resource) => resource.finding.ambiguities.map((call) => closeCallQuestion(resource, call))),
    ...resources.flatMap(
      (resource) => resource.finding.doubtedUpdates?.map((one) => callQuestion(resource, one)) ?? [],
    ),
    remainsQuestion(undeletable.filter(({ finding }) => finding.kind !== "singleton")),
    settingsQuestion(undeletable.filter(({ finding }) => finding.kind === "singleton")),
  ].filter((question) => question !== undefined);
}

function closeCallQuestion(resource: Resource, { about, options }: Ambiguity): Question | undefined {
  const { key, name, settings } = resource;
  const [first, second] = options;
  if (!first || !second || isAnswered(about, settings)) return undefined;
  const address = addressOf(resource.finding);
  // An update that has other settings keeps them.
  const path = ["resources", key, about, ...(about === "update" && settings.update ? ["operation"] : [])];
  return {
    id: `${about}:${key}`,
    kind: about,
    text:
      about === "key"
        ? `Which field of ${name} ${address ? `goes in ${address.parameter} of ${address.operation}` : "identifies it"}?`
        : `Which operation updates an existing ${name}?`,
    evidence: options.map((option) => `${option.value}: ${option.evidence}`),
    resources: [name],
    choices: options.map(({ value }) => ({
      value,
      effect:
        about === "key"
          ? `It is read, changed, deleted and imported by its ${value}.`
          : `Updates use ${value}. Changing a field that no operation accepts replaces the object.`,
      settings: [{ path, value }],
    })),
    recommended: first.value,
  };
}

function callQuestion(
  { key, name, settings }: Resource,
  { operations, fields, why }: DoubtedUpdate,
): Question | undefined {
  const named = Object.values(settings.fields ?? {}).map(({ update }) => update);
  const isStated = (id: string) => settings.field_updates?.[id] !== undefined || named.includes(id);
  if ([OTHERS, ...operations].some(isStated) || settings.immutable || settings.update === false) return undefined;
  const [calls, these] = [operations.join(" and "), fields.join(" and ")];
  const choice = (value: string, effect: string): Choice => ({
    value,
    effect,
    settings: operations.map((id) => ({ path: ["resources", key, "field_updates", id], value: value === "yes" })),
  });
  return {
    id: `update:${key}:${fields.join()}:${operations.at(-1)}`,
    kind: "update",
    text: `Can ${these} of an existing ${name} be changed by ${calls}, without losing data or creating another object?`,
    evidence: [why],
    resources: [name],
    choices: [
      choice("no", `A change to ${these} that would need that operation fails the plan. The object is not replaced.`),
      choice("yes", `A change to ${these} is an update in place, which calls ${calls}.`),
    ],
    recommended: "no",
  };
}

function isAnswered(about: Ambiguity["about"], settings: ResourceSettings): boolean {
  if (about === "key") return settings.key !== undefined;
  return settings.update === false || settings.update?.operation !== undefined || settings.immutable === true;
}

function addressOf(object: ApiObject): { parameter: string; operation: string } | undefined {
  const isKey = (name: string) => object.identifiers.some((one) => one.name === name && one.role === "key");
  for (const step of [object.read, object.update, object.delete]) {
    const parameter = step?.operation.path.match(/\{[^}]+\}/g)?.at(-1);
    const identifier = parameter && step?.bindings.get(parameter.slice(1, -1));
    if (step && parameter && identifier && isKey(identifier)) return { parameter, operation: step.operation.id };
  }
  return undefined;
}

function remainsQuestion(resources: readonly Resource[]): Question | undefined {
  const these = resources.length === 1 ? resources[0]?.name : `these ${resources.length} kinds of object`;
  return destroyQuestion("owned", resources, {
    text: `The API can create ${these} but has no operation to delete one. What should "terraform destroy" do?`,
    effects: {
      refuse: "Destroying or replacing it fails, so that nothing is left behind unnoticed.",
      forget:
        "Terraform stops tracking the object, which stays on the server. A replacement leaves the old object there too.",
    },
  });
}

function settingsQuestion(resources: readonly Resource[]): Question | undefined {
  const these = resources.length === 1 ? `${resources[0]?.name} is` : `These ${resources.length} resources are`;
  return destroyQuestion("singleton", resources, {
    text: `${these} always there: the API can change but not delete ${resources.length === 1 ? "it" : "them"}. What should "terraform destroy" do?`,
    effects: {
      forget: "Terraform stops tracking them. The values stay as they were last set.",
      ...(resources.every(({ finding }) => canReset(finding)) && {
        reset: "Each configured value is reset to its default, or to what it was before.",
      }),
      refuse: "Destroying fails.",
    },
  });
}

function destroyQuestion(
  kind: string,
  resources: readonly Resource[],
  { text, effects }: { text: string; effects: Record<string, string> },
): Question | undefined {
  if (resources.length === 0) return undefined;
  const choices = Object.entries(effects).map(
    ([value, effect]): Choice => ({
      value,
      effect,
      settings: resources.map(({ key }) => ({ path: destroyPath(key), value })),
    }),
  );
  const verb = kind === "singleton" ? "set" : "created";
  return {
    id: `destroy:${kind}`,
    kind: "destroy",
    text,
    evidence: resources.map(({ name, finding }) => `${name}: ${verb} by ${finding.creates[0].operation.id}`),
    resources: resources.map(({ name }) => name),
    choices,
    recommended: kind === "singleton" ? "forget" : "refuse",
  };
}
