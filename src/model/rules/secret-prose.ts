// What a description says of a field's own value, as opposed to the secrets that it mentions.
import type { Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { type Evidence, quoting, sentencesOf } from "./evidence.js";

/** Where the phrase that names the value ends: "The private key | of the pair", but "The name | of the secret". */
const END_OF_SUBJECT =
  /\s(?:for|of|to|in|on|at|by|from|with|within|as|if|when|where|that|which|used|associated|generated|issued|is|will|can|must|should|you)\b|[,:;(]|\.?$/i;
const NAMES_SECRET =
  /\b(secret|password|passphrase|(private|secret|api|sdk|signing|stream|pre-?shared)( [a-z]+)? key|(access|auth\w*|bearer|api|refresh) token|key credential)( value| string)?$/i;
/** A subject that starts so tells what the field does, and not what it holds. */
const IS_NO_NOUN = /^(whether|if|when|set|use|require|allow|enable|disable|hide|show|include|which|how|who|where)s?\b/i;
const POINTS_ELSEWHERE = /\b(public|name[sd]?|ids?|identif\w+|references?|arn|path|select|prefix|last \w+)\b/i;

const SELF = "(?:(?:this|the|its) (?:field|value|property|attribute|key|token|code|string|url|secret)|this|it)";
const SAYS_HIDDEN = new RegExp(
  [
    String.raw`^\W*(sensitive|secret|confidential)\W*$`,
    String.raw`\((sensitive|secret)\)`,
    String.raw`\b${SELF} (is|are|will be|contains|holds) (considered |treated as |stored |always )?(an? )?(sensitive|secret|confidential|encrypted|redacted|masked|obfuscated)\b(?! (to|by case))`,
    String.raw`\b(keep ${SELF}|be kept) (a )?(secret|confidential|private|safe|secure)\b`,
    String.raw`\btreat(ed)?( ${SELF})? (as|like) (you would )?an? (secret|password|credential)\b`,
    String.raw`\b(shown|displayed|visible|revealed|returned) (only )?once\b(?! (the|it|a|an|you)\b)`,
    String.raw`\bthis (key|token) is used [^.]{0,80}\bto authenticate\b`,
    String.raw`\b(not|never) be (shown|displayed|revealed|retrieved) again\b`,
  ].join("|"),
  "i",
);
const DENIES = /\b(not|no|never|nor|isn't|needn't|whether)\b|\bnon-?$/i;

/** The words with which a description says that the value is a secret. */
export const saysSecret = memoizeWeakly((schema: Schema): Evidence | undefined => {
  const sentences = sentencesOf(schema);
  for (const sentence of sentences) {
    const said = SAYS_HIDDEN.exec(sentence);
    if (said && !DENIES.test(sentence.slice(0, said.index))) return quoting(said[0], schema);
  }
  const first = sentences.find((one) => !/^(optional|required|output only|input only|immutable)\.$/i.test(one)) ?? "";
  const subject = first.slice(0, first.search(END_OF_SUBJECT));
  const isSecret = NAMES_SECRET.test(subject) && !IS_NO_NOUN.test(subject) && !DENIES.test(subject);
  return isSecret && !POINTS_ELSEWHERE.test(first) ? quoting(subject, schema) : undefined;
});
