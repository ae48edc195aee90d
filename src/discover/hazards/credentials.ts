// A plan opens an ephemeral resource, so the call must leave every credential that is in use as it is.
import type { Operation, Spec } from "../../load/spec.js";
import { flat, isPlural, words } from "../../vocabulary/words.js";
import { listIn, objectIn } from "../bodies/envelopes.js";
import { fieldList, fieldNamed } from "../bodies/fields.js";
import { purposeOf } from "../purpose.js";
import { endsInParameter, itemsBelow, nounOf, routesOf } from "../routes.js";
import { saysCreate } from "../rules/updates.js";

const REPLACES =
  /\b(re-?generat|rotat|reset|renew|refresh|revok|roll|recycl|re-?issu|replac|overwrit|invalidat|updat|chang)|\bsets?\b/;
const ENDS_OTHERS =
  /\b(invalidat|revok|replac|overwrit|expir)\w* (the |any |all |your )?(old|previous|existing|current|other)|\b(old|previous|existing|current) [\w ]{0,30}(invalid|revoked|replaced|overwritten|no longer|stop)/i;
const SHORT_LIVED = /^(token|session|credentials?|kubeconfig)$/;

/** Why a POST that gives a credential may replace the one in use, as a whole sentence. */
export function whyReplaces(spec: Spec, post: Operation): string | undefined {
  const isSafe = !saysReplace(post) && standsBeside(spec, post);
  return isSafe ? undefined : replacesCredential(post);
}

export const replacesCredential = ({ id }: Operation): string =>
  `${id} may replace a credential that is in use, and a plan must change nothing.`;

export function saysReplace(post: Operation): boolean {
  const said = `${purposeOf(post)} ${words(post.operationId ?? "").join(" ")}`.replace(/refresh[ _-]token/g, "");
  return REPLACES.test(said) || ENDS_OTHERS.test(post.description ?? "");
}

function standsBeside(spec: Spec, post: Operation): boolean {
  const routes = routesOf(spec);
  const { segments, methods } = routes.of(post);
  const noun = nounOf(segments);
  // `listKeys` is a read, sent as a POST.
  if (/^(get|list|show|read|retrieve|fetch)$/.test(words(noun)[0] ?? "")) return true;
  const read = methods.get("GET");
  if (endsInParameter(segments) || (read && !listIn(read))) return false;

  const answer = objectIn(post)?.schema;
  const hasOthers = read !== undefined || itemsBelow(routes, segments).length > 0;
  if (isPlural(noun) && (hasOthers || fieldNamed(answer, "id") !== undefined)) return true;
  const fields = fieldList(answer).flatMap((field) => [field, ...fieldList(field.schema)]);
  const expires = fields.some(({ name }) => /^expir|^ttl$|^validuntil$|expir(es|y|ation)/.test(flat(name)));
  if (isPlural(noun)) return expires || (saysCreate(post) && !/credentials$/i.test(noun));
  // A call with no parent signs the caller in. One on an object that has an address to set or delete is its only one.
  const isOnly = methods.has("PUT") || methods.has("DELETE") || /\bnew\b/.test(purposeOf(post));
  const signsIn =
    !post.path.includes("{") &&
    !methods.has("PUT") &&
    /\b(oauth\d?|auth|authentication|log ?in|sign ?in|session)\b/.test(
      `${words(post.path).join(" ")} ${purposeOf(post)}`,
    );
  return SHORT_LIVED.test(words(noun).at(-1) ?? "") && (signsIn || (expires && !isOnly));
}
