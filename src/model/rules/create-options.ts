// An option of the create describes the act of creating, such as sending a mail, and is no property of the object.
import type { Attribute } from "../provider-model.js";
import { wordsOf } from "../spelling.js";
import { isInput } from "../tree.js";

const anyOf = (...forms: string[]) => new RegExp(`^(${forms.join("|")})$`);

const MESSAGE =
  "(e_?mails?|mails?|sms|invites?|invitations?|notif(y|ications?)|notices?|welcome|confirmation|activation|receipt|updates)";
const NOT = "(no|skip|suppress|dont|do_not|without|bypass)";
const CHECK = "(validat(e|ion|ions)|checks?|verif(y|ication)|preflight|confirm(ation)?)";
const INITIALISES = /^(auto_?)?(init|initiali[sz]e)(_|$)/;

/** Names that describe the act, whatever their type. */
const ACT = anyOf(
  "dry_?run",
  "(validate|validation|check|verify)_only",
  "idempotency_(key|token)",
  "wait(_(for|until)_\\w+)?",
);

/** Inside another object, such a name may describe what that refers to. */
const LOG_ENTRY = /^(commit|changelog|change|audit)_(message|comment|reason|note)$/;

/** Names that do so for a switch, or for a choice among a few values. */
const SWITCH = anyOf(
  `(should_|auto_)?(re)?send_(\\w+_)?${MESSAGE}(_\\w+)?`,
  `${NOT}_(\\w+_)?(${MESSAGE}|${CHECK}|wait|init)`,
  "(should_)?notify(_\\w+)?",
  "(welcome|invite|invitation|confirmation|activation)_(e_?mail|mail|message)",
  "silent(ly)?|quiet|simulate|validate",
  "(auto_?)?(init|initiali[sz]e)(_\\w+)?",
  "force(_(create|creation|overwrite))?|overwrite(_existing)?",
  "(\\w+_)?if_(not_)?exists|allow_existing",
  "ignore_(errors|warnings|conflicts|duplicates|existing)",
  "async(hronous)?|synchronous|blocking|(run_)?in_background",
  "\\w+_(on|after|upon|at)_creat(e|ion)",
  "\\w+_(now|immediately)",
);

/** A switch that starts with a verb may say what to do once, or how the object is to behave from then on. */
const VERB =
  /^(auto_?)?(send|skip|suppress|force|run|start|boot|bootstrap|seed|populate|trigger|generate|create|copy|import|verify|validate|test|check|apply|accept|confirm|activate|publish|deploy|invite|announce|sync|mount|merge|save)(_|$)/;
/** What a switch like `skip_tls_verify` or `notify_on_failure` is about lasts as long as the object. */
const LASTING =
  /(^|_)(tls|ssl|https|certs?|certificates?|hosts?|hostname|as|enabled|password_change|final|(on|upon|when|after|before|at)(?!_creat))(_|$)/;
const SAYS_ACT =
  /\b(dry[- ]run|(only|just) validate[sd]?|validated? only|without (actually )?creating|(send|sent)\b[^.]{0,40}\b(welcome|invitation|invite|confirmation|activation)|(welcome|invitation|confirmation|activation)\b[^.]{0,30}\bsent)\b/i;
const MAY_SAY_ACT =
  /\b(send|sent|notif(y|ied)|initiali[sz]ed?|wait (for|until)|(after|upon|on|during) (the )?creation)\b/i;
/** What an object starts out holding, where another option says that it is initialised. */
const STARTS_WITH = /^(readme|gitignores?|license|issue_labels)(_template)?$/;
const REMARK = /^(reason|justification|request_id|client_token)$/;

/** `close` is a close call. It counts as an option too, since that answer destroys nothing when it is wrong. */
export type Verdict = "sure" | "close";

/** Whether an input that only the create takes, and that is never read, describes the act. */
export function optionVerdict(attribute: Attribute, siblings: readonly Attribute[]): Verdict | undefined {
  const { is, type, schemas } = attribute;
  if (!is.has("NeverRead") || !isInput(attribute) || is.has("Sensitive") || schemas.update) return undefined;
  if (type === "Object") {
    const { attributes } = attribute;
    return attributes.length > 0 && attributes.every((one) => one.is.has("CreateOption")) ? "sure" : undefined;
  }
  const name = nameOf(attribute);
  if (ACT.test(name) || (LOG_ENTRY.test(name) && attribute.path.length === 1)) return "sure";
  const isSwitch = type === "Bool" || attribute.enum !== undefined;
  if (isSwitch && LASTING.test(name) && !/_(on|after|upon|at)_creat/.test(name)) return undefined;
  if (isSwitch && SWITCH.test(name)) return "sure";
  if (type === "Bool") {
    const [doc = ""] = (attribute.doc ?? "").split(". ", 1);
    return SAYS_ACT.test(doc) ? "sure" : VERB.test(name) || MAY_SAY_ACT.test(doc) ? "close" : undefined;
  }
  const isContent = STARTS_WITH.test(name) && siblings.some((other) => INITIALISES.test(nameOf(other)));
  return type === "String" && (isContent || (REMARK.test(name) && attribute.path.length === 1)) ? "close" : undefined;
}

const nameOf = ({ path }: Attribute) => wordsOf(path.at(-1) ?? "");

export function makeOption({ is }: Attribute): void {
  is.add("CreateOption").add("CreateOnly").add("NeverRead");
  for (const trait of ["Immutable", "UpdateOnly", "ClearedIfOmitted", "Nullable"] as const) is.delete(trait);
}
