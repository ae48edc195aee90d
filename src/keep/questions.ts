// The release has answered the questions about what it published, and an assumed answer must not overrule it.
import type { Attribute, DeclaredResource, Resource } from "../model/provider-model.js";
import { descend } from "../model/tree.js";
import type { Question, Setting } from "../shared/question.js";

/** The questions, without the resources and fields that are as they were released. */
export function stillOpen(
  questions: readonly Question[],
  released: readonly DeclaredResource[],
  resources: readonly Resource[],
): Question[] {
  const isSettled = (kind: Question["kind"], { path: [section, key = "", , field] }: Setting): boolean => {
    const [was, now] = [released, resources].map((all) =>
      all.find((one) => section === "resources" && one.key === key),
    );
    if (!was || !now || kind === "destroy" || kind === "new") return false;
    if (kind === "key") return String(was.keys) === String(now.keys);
    if (kind === "update") return was.operations.update === now.operations.update;
    const attribute = descend(now.attributes).find(({ path }) => path.join(".") === field);
    const isIt = ({ id }: Attribute) => id === attribute?.id;
    // A value that is shown may still turn out to be a secret.
    return !attribute || (descend(was.attributes).some(isIt) && (kind !== "secret" || attribute.is.has("Sensitive")));
  };
  return questions.flatMap((question) => {
    const choices = question.choices.map((choice) => ({
      ...choice,
      settings: choice.settings.filter((setting) => !isSettled(question.kind, setting)),
    }));
    const [before, after] = [question.choices, choices].map((all) => all.flatMap(({ settings }) => settings));
    if (after?.length === before?.length) return question;
    const resources = question.resources.filter((key) => after?.some(({ path }) => path[1] === key));
    return after?.length ? { ...question, choices, resources } : [];
  });
}
