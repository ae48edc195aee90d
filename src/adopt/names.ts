// When two names mean the same, although one was chosen by an API's author and the other by a provider's.
import { memoize, memoizeWeakly } from "../shared/memoize.js";
import { setOf, singulars } from "../vocabulary/words.js";

/** The short forms that APIs and providers use for a word. */
const SHORT = new Map(
  Object.entries({
    address: "addr",
    administrator: "admin",
    application: "app",
    authentication: "auth",
    certificate: "cert",
    configuration: "config",
    database: "db",
    description: "desc",
    directory: "dir",
    environment: "env",
    identifier: "id",
    information: "info",
    maximum: "max",
    minimum: "min",
    number: "num",
    organisation: "org",
    organization: "org",
    parameter: "param",
    reference: "ref",
    repository: "repo",
    specification: "spec",
    variable: "var",
    webhook: "hook",
  }),
);
const FILLERS = setOf("a an the of for to in on or and by with from");

export const isVersion = (word: string) => /^v\d+((alpha|beta)\d*)?$/.test(word);

/** The words of a name, each in the singular and in its short form. */
export const termsOf = memoize((name): readonly string[] =>
  singulars(name).flatMap((word) => (FILLERS.has(word) ? [] : (SHORT.get(word) ?? word))),
);

/** The same for the name of a type, in which a version says nothing of what it is. */
export const typeTermsOf = memoize((name): readonly string[] => termsOf(name).filter((word) => !isVersion(word)));

/** What an argument names: `org`, `organization` and `organization_id` all name an `org`. */
export const subjectOf = (name: string) =>
  termsOf(name)
    .join("_")
    .replace(/_(id|name|slug)$/, "");

/** Each run of up to four terms, by the one word that it would be. */
const runsOf = memoizeWeakly((terms: readonly string[]) => {
  const runs = terms.flatMap((_, at) => [1, 2, 3, 4].map((length) => terms.slice(at, at + length)));
  return new Map(runs.map((run) => [run.join(""), run]));
});

/** The terms of one name that another has too. `load_balancer` has all of `loadbalancer`, and the other way round. */
export function sharedTerms(terms: readonly string[], others: readonly string[]): Set<string> {
  const known = runsOf(others);
  const shared = new Set<string>();
  for (const [word, run] of runsOf(terms)) if (known.has(word)) for (const term of run) shared.add(term);
  return shared;
}
