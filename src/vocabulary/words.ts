import { split } from "change-case";
import pluralize from "pluralize";
import { memoize } from "../shared/memoize.js";

/** Words that English rules get wrong in an API: `data` is no plural of `datum` here. */
const UNCOUNTABLE = setOf(`data metadata media dns tls https sms mms aws gcs ios os cors kms saas nas sas oas sso
  status alias canvas redis postgres kubernetes prometheus analytics credentialless qos ldaps oauth2 criteria
  nfs efs eks aks ecs rds sqs sns`);

/** What a call does, as opposed to what it makes. Words that as often name a thing are left out. */
const VERBS = setOf(`abort accept acknowledge activate add apply approve archive assign associate attach authenticate
  authorize batch bulk calculate cancel change clear clone close commit compare complete confirm convert copy create
  deactivate decline decrypt delete destroy detach disable disassociate dismiss dispatch download enable encrypt
  evaluate execute export failover flush generate import invoke login logout merge migrate move notify pause ping
  poweroff poweron preview publish purge query reboot rebuild rectify recycle refresh regenerate reject reload remove
  rename render renew reopen rerequest rerun resend reset resize resolve restart restore resume retry revoke rollback
  rotate run search seek send shutdown simulate snooze start stop submit suspend sync test transfer trigger unassign
  unlink unsubscribe update upgrade upload validate verify`);

export function setOf(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** The lower-case words of a name in any spelling. */
export const words = memoize((name): readonly string[] =>
  split(name.replace(/([A-Z]{2,})s(?![a-z])/g, "$1S")).map((word) => word.toLowerCase()),
);

export const singular = memoize((word) => {
  if (UNCOUNTABLE.has(word) || !word.endsWith("s")) return word === "children" ? "child" : word;
  if (word.length <= 4 && !/(ss|us|es)$/.test(word)) return word.length > 2 ? word.slice(0, -1) : word;
  return /(base|cache|lease|license)s$/.test(word) ? word.slice(0, -1) : pluralize.singular(word);
});

export function plural(word: string): string {
  return UNCOUNTABLE.has(word) || singular(word) !== word ? word : pluralize.plural(word);
}

/** A name without its spelling: `zone_id`, `zoneId` and `ZoneID` are all `zoneid`. */
export const flat = memoize((name) => words(name).join(""));

export const singulars = memoize((name): readonly string[] => words(name).map(singular));

/** Like `flat`, and without number: `topicsId` is `topicid`. */
export const stem = memoize((name) => singulars(name).join(""));

export const singularWords = memoize((name): readonly string[] =>
  words(name).map((word, at, all) => (at === all.length - 1 ? singular(word) : word)),
);

export function isPlural(name: string): boolean {
  const last = words(name).at(-1) ?? "";
  return singular(last) !== last;
}

/** `restart` and `reset-password` are verbs; `merge_requests` and `transfers` are things. */
export const isVerb = memoize((name) => {
  const [first = "", ...rest] = words(name);
  const last = rest.at(-1) ?? first;
  if (/^(config|configuration|policy|rule|setting|settings|schedule|window)$/.test(last)) return false;
  return VERBS.has(last) || (VERBS.has(first) && !isPlural(name));
});

export function startsWithVerb(name: string): boolean {
  return VERBS.has(words(name)[0] ?? "");
}

/** The segments of a path, run together, that stand for whoever makes the request. */
export const CALLER =
  /^(auth|users?|accounts?)?(me|self|whoami|current|currentuser|user|account|myself|profile|userinfo)$/;
