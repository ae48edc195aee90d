// An option of the create describes the act of creating, such as sending a mail, and is no property of the object.
import type { Inference } from "../../shared/decision.js";
import type { Attribute } from "../provider-model.js";
import { isInput } from "../tree.js";
import { apiNameOf, byDescription, byName, type Evidence, schemaOf, wordsIn } from "./evidence.js";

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

/** The rule for a close call. It counts as an option too, since that answer destroys nothing when it is wrong. */
export const POSSIBLE_OPTION = "possible-create-option";

/** Whether an input that only the create takes, and that is never read, describes the act. */
export function createOption(attribute: Attribute, siblings: readonly Attribute[]): Inference<boolean> | undefined {
  const { is, type, schemas, attributes } = attribute;
  if (!is.has("NeverRead") || !isInput(attribute) || is.has("Sensitive") || schemas.update) return undefined;
  const [name, schema] = [wordsIn(attribute), schemaOf(attribute)];
  const named = (what: string) => byName(apiNameOf(attribute), what, schema);
  const option = (rule: string, sign: Evidence | false | undefined) =>
    sign ? { rule, value: true, ...sign, evidence: `only the create has it, and ${sign.evidence}` } : undefined;
  const sure = (sign: Evidence | false | undefined) => option("create-option", sign);

  if (type === "Object") {
    const areAll = attributes.length > 0 && attributes.every((one) => one.is.has("CreateOption"));
    const evidence = "every field inside it is a create option";
    return sure(areAll && { confidence: "guess", evidence, pointer: schema?.pointer });
  }
  const atRoot = attribute.path.length === 1;
  if (ACT.test(name) || (LOG_ENTRY.test(name) && atRoot)) return sure(named("how to create the object"));
  const isSwitch = type === "Bool" || attribute.enum !== undefined;
  if (isSwitch && LASTING.test(name) && !/_(on|after|upon|at)_creat/.test(name)) {
    const isWeighed = SWITCH.test(name) || VERB.test(name);
    return isWeighed
      ? {
          rule: "lasting-switch",
          value: false,
          ...named("how the object behaves from then on, and not how to create it"),
        }
      : undefined;
  }
  if (isSwitch && SWITCH.test(name)) return sure(named("how to create the object"));
  if (type === "Bool") {
    const [doc = ""] = (attribute.doc ?? "").split(". ", 1);
    const hint = VERB.test(name) ? named("something to do once") : byDescription(MAY_SAY_ACT, schema, doc);
    return (
      sure(byDescription(SAYS_ACT, schema, doc)) ?? option(POSSIBLE_OPTION, hint && { ...hint, confidence: "guess" })
    );
  }
  if (type !== "String") return undefined;
  const isContent = STARTS_WITH.test(name) && siblings.some((other) => INITIALISES.test(wordsIn(other)));
  if (isContent) return option(POSSIBLE_OPTION, named("the object's initial content"));
  return option(POSSIBLE_OPTION, REMARK.test(name) && atRoot && named("a comment on the request"));
}

/** A query parameter of the create that is no option shapes the object, so that another value replaces it. */
export function shapingParameter(attribute: Attribute, isRead: boolean): Inference<false> {
  const evidence = isRead
    ? "the create and the read both take this query parameter, so it helps to identify the object"
    : "the create takes this query parameter and no update does, and its name does not describe the act of creating";
  const confidence = isRead ? "likely" : "guess";
  return { rule: "shaping-parameter", value: false, confidence, evidence, pointer: schemaOf(attribute)?.pointer };
}

export function makeOption({ is }: Attribute): void {
  is.add("CreateOption").add("CreateOnly").add("NeverRead");
  for (const trait of ["Immutable", "UpdateOnly", "ClearedIfOmitted", "Nullable"] as const) is.delete(trait);
}
