import type { Config } from "../config/config-schema.js";
import type { Question } from "../shared/question.js";
import type { Released } from "./configured.js";
import type { LayeredObject, LayeredObjects } from "./layered-objects.js";
import { nameOf } from "./selection.js";

/**
 * What is published has to be kept, so after a release the file says what becomes of a new object.
 * Adds those that it leaves out to `reasons`, and gives the question if it says to ask.
 */
export function selectNewObjects(
  layeredObjects: LayeredObjects,
  reasons: Map<LayeredObject<unknown>, string>,
  { new_objects: policy = "ask", only }: Config,
  released: Released | undefined,
): { questions: Question[]; notes: string[] } {
  // To name an object in the file, or to select it by its very name, is to ask for it.
  const isNew = (layered: LayeredObject<unknown>) =>
    released !== undefined &&
    !reasons.has(layered) &&
    !layered.configured &&
    ![layered.key, nameOf(layered)].some((name) => released.names.has(name) || only?.includes(name));
  const resources = layeredObjects.resources.filter(isNew);
  const wanted = new Set(
    layeredObjects.resources
      .filter((one) => !reasons.has(one) && one.configured && !released?.names.has(one.key))
      .map(({ id }) => id),
  );
  const dataSources = layeredObjects.dataSources.filter((one) => isNew(one) && !wanted.has(one.finding?.of ?? ""));
  const all = [...resources, ...dataSources];
  if (policy === "include" || all.length === 0) return { questions: [], notes: [] };

  if (policy === "exclude") {
    for (const layered of all) reasons.set(layered, `${layered.key} is new since the last release`);
    const names = all.map(({ key }) => key).join(", ");
    return {
      questions: [],
      notes: [
        `New since the last release, and left out: ${names}. To add one, set exclude: false on it in tfsmith.yaml.`,
      ],
    };
  }
  const settings = (exclude: boolean) => [
    ...resources.map(({ key }) => ({ path: ["resources", key, "exclude"], value: exclude })),
    ...dataSources.map(({ key }) => ({ path: ["data_sources", key, "exclude"], value: exclude })),
  ];
  const question: Question = {
    id: "new",
    kind: "new",
    text: "The spec has new objects since the last release. Should they become resources?",
    evidence: all.map(({ key, id }) => `${key}: ${id}`),
    resources: all.map(({ key }) => key),
    choices: [
      { value: "exclude", effect: "They are left out, until you set exclude to false.", settings: settings(true) },
      {
        value: "include",
        effect: "They are generated. Removing one after it is released is a breaking change.",
        settings: settings(false),
      },
    ],
    recommended: "exclude",
  };
  return { questions: [question], notes: [] };
}
