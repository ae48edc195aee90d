// A plan reads, and must change nothing. Some APIs act on a GET, and say so only in their words.

import type { Operation, Spec } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { isPlural, setOf, words } from "../../vocabulary/words.js";
import { readsByPost } from "../procedures.js";
import { collectionOf, endsInParameter, isFixed, itemsBelow, routesOf, segmentsOf } from "../routes.js";

/** These say that a call acts, wherever they stand. */
const ACTS = setOf(`abort accept acknowledge activate add approve assign attach cancel clear create deactivate
  deauthorize decline delete deregister destroy detach disable disconnect dismiss enable erase exec execute expire flush
  invalidate invoke kill logoff logout pause poweroff poweron purge reactivate reboot rebuild recycle regenerate
  reindex reject reload remove rename renew reopen rerun resend reset restart restore resync revoke rollback rotate
  send shutdown signout subscribe suspend terminate truncate unassign unban unblock undelete unfollow uninstall
  unlink unlock unpause unpublish unregister unsubscribe unsuspend wipe`);
/** These as often name a thing, so they count only where nothing says that the call reads. */
const MAY_ACT =
  setOf(`apply archive authorize ban cleanup clone close confirm consume deploy dequeue drain edit failover
  insert install launch login merge migrate modify move notify promote provision prune publish redeem redeploy refresh
  refund register resize resume retry run save set signin signup start stop submit sync toggle transfer trigger
  update upgrade upload`);
/** These act as the first word of a sentence, and are things anywhere else. */
const LEADS = setOf("block change invite lock mark pay post put release turn");
const READS =
  setOf(`can check count describe download fetch find get gets inspect list lists load look lookup obtain preview query
  read reads retrieve retrieves return returns search show shows validate view watch`);
/** What is said about an act: `restart_policy` and "Transfer details" are things. */
const ABOUT =
  setOf(`activity attempts candidates config configuration count detail details eligibility estimate events fee fees
  history info information list log logs metadata methods metrics options overview plan points policies policy preview
  profile progress reasons report requests result results rules schedule schedules settings state statistics stats
  status summary template templates time types url window`);
/** These act on whatever follows them: `delete_policy` is no policy of deleting. */
const TAKES_ANY = setOf("add clear create delete edit modify purge remove reset save send set update");
/** To run a query is to read. */
const ASKS =
  /^((run|execute|start|apply)s? (\w+ ){0,3}(query|queries|search|report|filters?)|sends? (\w+ ){0,2}(search|query|health)|creates? (\w+ ){0,4}(example|preview))\b/;
const CREDENTIALS = /\b(key|token|secret|password|credential|code)s?\b/;
const PREAMBLE =
  /^(\[[^\]]*\] ?|(this|the) (api |get )?(endpoint|method|call|operation|api|request|route|function|resource) |(is |can be )?used to |use (this )?(\w+ )?to |(allows|lets|enables) (you|\w+ users?|users?|the \w+) (to )?|will |permanently |immediately |manually |forcibly |force |bulk |batch |soft[- ])+/;

/** Why a read may not be called by a plan, as a whole sentence, if it says that it acts. */
export function whyActs(spec: Spec, operation: Operation): string | undefined {
  if (operation.method !== "GET" && !readsByPost(operation)) return undefined;
  const known = verdicts(spec);
  if (!known.has(operation)) known.set(operation, evidenceIn(spec, operation));
  const evidence = known.get(operation);
  return evidence && `${operation.id} seems to have side effects (${evidence}), and a plan must change nothing.`;
}

const verdicts = memoizeWeakly((_: Spec) => new Map<Operation, string | undefined>());

function evidenceIn(spec: Spec, operation: Operation): string | undefined {
  const text =
    (operation.summary || operation.description || "")
      .slice(0, 200)
      .split(/\.\s|\n/)[0]
      ?.trim() ?? "";
  // Some summaries are only the path, or the operation's id.
  const sentence = /^\S*\/\S*$/.test(text) ? "" : /\s/.test(text) ? text.toLowerCase() : words(text).join(" ");
  const summary = inPlainWords(sentence.replace(PREAMBLE, ""));
  // An id that is made from the path starts or ends with the method, which is no verb of the author's.
  const id = words((operation.operationId ?? "").replace(/^GET[_ -]|(Using)?_?GET(_?\d+)?$|_get$/, ""));
  if (ASKS.test(summary.join(" "))) return undefined;
  const saysRead = (READS.has(summary[0] ?? "") && !/^return/.test(sentence)) || ABOUT.has(summary.at(-1) ?? "");
  const idReads = id.some((word) => READS.has(word));

  // A description is often that of the whole path, with all its methods.
  const isShared = !operation.summary && /\b(and|or) (read|list|get)\b/.test(sentence);
  const said = isShared ? undefined : verbOfSummary(summary, idReads);
  if (said) return `its ${operation.summary ? "summary" : "description"} says "${said}"`;
  const named = verbOfId(id, saysRead);
  if (named) return `its operation id says "${named}"`;
  const written = verbOfPath(spec, operation, summary, id);
  return written && `its path says "${written}"`;
}

function inPlainWords(text: string): string[] {
  return (
    text
      .replace(/\b(log|sign|shut|power)s?[ -](?:(?:the|an?) (?:\w+ ){1,2})?(out|off|down|on)\b/g, "$1$2")
      .match(/[a-z]+/g) ?? []
  );
}

/** `deletes` is `delete`, and `flushes` is `flush`. */
function asVerb(word: string): string | undefined {
  return [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")].find(
    (form) => ACTS.has(form) || MAY_ACT.has(form) || LEADS.has(form),
  );
}

function isAbout(phrase: readonly string[]): boolean {
  const [verb = "", next = ""] = phrase;
  return !TAKES_ANY.has(verb) && ABOUT.has(next);
}

function verbOfSummary(summary: readonly string[], idReads: boolean): string | undefined {
  const [first = "", second = ""] = summary;
  if (/^(generat|issu)es?$/.test(first)) {
    const text = summary.join(" ");
    return /\bnew\b/.test(text) && CREDENTIALS.test(text) ? first : undefined;
  }
  const verb = asVerb(first);
  if (verb) {
    // "Updates" and "Runs of a job" are things.
    const hasObject = /^(an?|the|all|this|your|new)$/.test(second);
    const isThing =
      !ACTS.has(verb) &&
      !hasObject &&
      (idReads || READS.has(summary.at(-1) ?? "") || /^(of|for|by|in|that|on|api|)$/.test(second));
    return isThing || isAbout([verb, second]) ? undefined : verb;
  }
  // "User logout" and "Cache flush" end in their verb.
  if (summary.length === 2 && !READS.has(first) && !idReads && ACTS.has(second)) return second;
  // "Get and delete the next message" and "Read a message and remove it".
  const at = summary.findIndex((word, index) => {
    const next = summary[index + 1] ?? "";
    const isJoined = /^(and|or|then)$/.test(summary[index - 1] ?? "");
    const follows = index === 2 ? next !== "" && !ABOUT.has(next) : /^(it|them)$/.test(next);
    return isJoined && follows && /^(?!run|start)/.test(word) && asVerb(word) !== undefined;
  });
  return asVerb(summary[at] ?? "");
}

function verbOfId(id: readonly string[], saysRead: boolean): string | undefined {
  const [first = ""] = id;
  if (READS.has(first)) return /^(and|or)$/.test(id[1] ?? "") && ACTS.has(id[2] ?? "") ? id[2] : undefined;
  if (id.some((word) => READS.has(word)) && !TAKES_ANY.has(first)) return undefined;
  return id.find((word, at) => {
    if (isAbout(id.slice(at))) return false;
    if (ACTS.has(word)) return at === 0 || !saysRead;
    return MAY_ACT.has(word) && !saysRead && (at === 0 || (at === id.length - 1 && word !== "set"));
  });
}

function verbOfPath(spec: Spec, operation: Operation, summary: readonly string[], id: readonly string[]) {
  const fixed = segmentsOf(operation).filter(isFixed);
  const asked = /[#?].*\b(?:action|method|op|cmd|command|do)=([\w.]+)/i.exec(operation.id)?.[1];
  const last = inPlainWords(words(asked ?? fixed.at(-1)?.shape ?? "").join(" "));
  const outer = words(fixed.at(-2)?.shape ?? "");
  if (last.some((word) => READS.has(word)) && !TAKES_ANY.has(last[0] ?? "")) return undefined;

  const isVerb = (word: string) => ACTS.has(word) || MAY_ACT.has(word);
  const inLast = last.find(
    (word, at) => isVerb(word) && !isAbout(last.slice(at)) && (ACTS.has(word) || at === last.length - 1),
  );
  // `/send/sms` and `/delete/all`.
  const inOuter =
    outer.length === 1 && ACTS.has(outer[0] ?? "") && !isAbout([...outer, ...last]) ? outer[0] : undefined;
  const verb = inLast ?? inOuter;
  if (!verb) return undefined;

  // What can be set at the same address, or has elements below it, is a thing.
  const routes = routesOf(spec);
  const { methods, segments } = routes.of(operation);
  const hasItems = isPlural(last.join(" ")) && routes.below(segments).some((one) => one.methods.has("DELETE"));
  const collection = collectionOf(segments);
  const isMadeAndDeleted =
    routes.at(collection)?.methods.has("POST") &&
    itemsBelow(routes, collection).some((item) => item.methods.has("GET") && item.methods.has("DELETE"));
  if (methods.has("PUT") || methods.has("PATCH") || hasItems || isMadeAndDeleted) return undefined;
  // "Get the restart policy" explains the verb. "Get logout" only repeats the path.
  const inPath = new Set(words(operation.path));
  const explains = (phrase: readonly string[]) =>
    phrase.some((word) => READS.has(word) || ABOUT.has(word)) &&
    (MAY_ACT.has(verb) ||
      verb !== last.at(-1) ||
      (!/^return/.test(phrase[0] ?? "") &&
        phrase.slice(1).some((word) => word.length > 2 && !/^(the|for|all|request)$/.test(word) && !inPath.has(word))));
  return explains(summary) || ((summary.length === 0 || endsInParameter(segments)) && explains(id)) ? undefined : verb;
}
