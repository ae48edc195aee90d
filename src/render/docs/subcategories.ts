// The headings under which the registry lists a provider's pages.
import type { DeclaredDataSource, DeclaredResource, ProviderModel } from "../../model/provider-model.js";
import { inWords, wordsOf } from "../../model/spelling.js";
import { memoizeWeakly } from "../../shared/memoize.js";

type Member = DeclaredResource | DeclaredDataSource;

const NO_TOPIC = /^(api|rest|apis|v\d\w*|[\d._-]+)$/i;

const pathOf = (member: Member): string =>
  ("create" in member ? (member.create[0] ?? member.read) : member.read)?.path ?? "";
const tagOf = ({ tag }: Member) => (tag && !/^default$/i.test(tag) ? tag.trim() : undefined);

/** The spec's tag, or else the collection that the object's path starts with. */
export function subcategoryOf(model: ProviderModel, member: Member): string {
  const { hasTags, stem, scopes, made } = surveyOf(model);
  const listed = "of" in member && model.resources.find(({ name }) => name === member.of);
  if (listed) return subcategoryOf(model, listed);
  const tag = hasTags && tagOf(member);
  if (tag) return titled((stem && tag.startsWith(stem) && tag.slice(stem.length)) || tag);

  const all = collectionsIn(pathOf(member));
  // What nobody manages here, such as a project or a region, only says where an object is.
  const topic = all.find(({ name, isEntered }) => !scopes.has(name) && (!isEntered || made.has(name))) ?? all.at(-1);
  return titled(topic?.name ?? member.name);
}

/** The fixed segments of a path, and whether a key follows each. */
function collectionsIn(path: string): { name: string; isEntered: boolean }[] {
  const segments = path.replace(/:\w+$|\.json$/, "").split("/");
  return segments.flatMap((name, at) =>
    name && !name.includes("{") && !NO_TOPIC.test(name)
      ? { name, isEntered: segments[at + 1]?.includes("{") ?? false }
      : [],
  );
}

const surveyOf = memoizeWeakly(({ resources, dataSources }: ProviderModel) => {
  const tags = [...new Set([...resources, ...dataSources].flatMap((one) => tagOf(one) ?? []))];
  const paths = resources.map((one) => collectionsIn(pathOf(one)).map(({ name }) => name));
  return {
    // One tag for everything groups nothing, and neither does one for each of many resources.
    hasTags: tags.length > 1 && (resources.length < 20 || new Set(resources.map(tagOf)).size < 0.9 * resources.length),
    stem: mostly(tags.map((tag) => /^[A-Za-z][a-z]*\d+/.exec(tag) ?? []))[0],
    scopes: new Set(mostly(paths.map((names) => names.slice(0, -1)))),
    made: new Set(paths.map((names) => names.at(-1))),
  };
});

/** The texts that two thirds of the lists have, if there are enough lists to tell. */
function mostly(lists: readonly (readonly string[])[]): string[] {
  const counts = new Map<string, number>();
  for (const text of lists.flatMap((list) => [...new Set(list)])) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].filter(([, count]) => count > 3 && count * 3 >= lists.length * 2).map(([text]) => text);
}

/** A name from code becomes a title. One that a person wrote stays. */
function titled(text: string): string {
  const isCode = /^[\w.-]+$/.test(text) && !/^[A-Z]([a-z]*|[A-Z\d]+[a-z]*)$/.test(text);
  return (isCode ? inWords(wordsOf(text)) : text).replace(isCode ? /\b[a-z]/g : /^[a-z]/, (one) => one.toUpperCase());
}
