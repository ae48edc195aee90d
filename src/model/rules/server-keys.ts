// Whether a key that nobody configured is the server's own. No read says who added a key, so the kind of map has to.
import type { Inference } from "../../shared/decision.js";
import type { Attribute } from "../provider-model.js";
import { jsonText } from "../schemas/scalars.js";
import { wordsOf } from "../spelling.js";
import { apiNameOf, byDescription, byName, proseOf, schemaOf, wordsIn } from "./evidence.js";

const SETTINGS =
  /(^|_)(attributes|attrs|conf|config|configs|configuration|settings|options|opts|properties|props|parameters|params|preferences)$/;
/** What people fill with entries of their own, where one more is drift. */
const ENTRIES =
  /(^|_)(labels?|tags?|annotations|metadata|meta|env|envs|environment|vars|variables|headers|data|files|secrets?|credentials?|selectors?|filters?|conditions?|match|map|mappings?|aliases|hosts|routes|rules|args|arguments|values|custom|limits|quotas?)(_|$)/;
/** Where one more entry lets someone in. */
const ACCESS =
  /(^|_)(permissions?|privileges?|roles?|acls?|access|scopes?|grants?|polic(y|ies)|claims?|members?|users|groups|allow\w*|trusted|keys)(_|$)/;
const SAYS_ENTRIES =
  /\b(labels|tags|environment variables|headers|permissions?|privileges|access levels?|user[- ](defined|supplied|provided))\b/i;
const SAYS_ADDED =
  /\b(server|service|system|API) (may |can |will |might )?(also )?adds?\b|\b(keys|entries|defaults) (are|may be|will be) added by the (server|service|system|API)\b/i;
const LEVELS = /"(read|write|admin|owner|allow|deny)"/i;

export function serverKeys(attribute: Attribute): Inference<true> | undefined {
  const { type, elem } = attribute;
  const schema = schemaOf(attribute);
  const rule = "server-keys";
  const said = byDescription(SAYS_ADDED, schema);
  if (said) return { rule, value: true, ...said };
  const words = wordsIn(attribute);
  // An entry that is an object is a thing in itself, as an element of a list is.
  if (elem?.type === "Object" || elem?.elem?.type === "Object" || ENTRIES.test(words) || givesAccess(attribute))
    return undefined;
  if (SETTINGS.test(words))
    return { rule, value: true, ...byName(apiNameOf(attribute), "settings, to which a server adds its own", schema) };
  // Any other free-form value is a document, and any other map of lists says what belongs to whom.
  if (type !== "Map" || elem?.elem || SAYS_ENTRIES.test(proseOf(schema))) return undefined;
  const evidence = "it is a map, and nothing says that it holds labels, variables, permissions or the like";
  return { rule, value: true, confidence: "guess", evidence, pointer: schema?.pointer };
}

function givesAccess(attribute: Attribute): boolean {
  // An example may be JSON in a string.
  const { example } = schemaOf(attribute) ?? {};
  const values = typeof example === "string" ? example : jsonText([example, attribute.elem?.enum]);
  return attribute.path.some((name) => ACCESS.test(wordsOf(name))) || LEVELS.test(values);
}
