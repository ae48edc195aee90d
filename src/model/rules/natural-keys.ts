// The fields by which people know an object, and those that tell objects of one name apart.
import { CREDENTIAL } from "../../vocabulary/secrets.js";
import { setOf, singulars } from "../../vocabulary/words.js";
import type { Attribute } from "../provider-model.js";
import { wordsOf } from "../spelling.js";
import { isInput } from "../tree.js";

/** What people call an object, the most usual first. A list's search for free text covers these. */
const NAMES = [
  ...["username", "user_name", "login", "name", "unique_name", "slug", "title", "label", "friendly_name", "email"],
  ...["email_address", "primary_email", "handle", "alias", "display_name", "short_name", "nickname", "full_name"],
  ...["full_path", "hostname", "host_name", "fqdn", "dns_name", "domain", "domain_name", "subdomain", "tag_name"],
];
/** These name a person. On anything else they are its author, or what it signs in with. */
const PERSONAL = /^(user_?name|login|(primary_)?email(_address)?)$/;
const PERSON =
  /(user|member(ship)?|account|contact|invit(e|ation)|person|people|customer|collaborator|admin|employee|consumer|subscriber|recipient|agent|credential|auth)$/;
/** Other values that stand for one object. */
const MARKS = setOf(`fingerprint external_id identifier sku serial serial_number phone_number ip ip_address cidr`);
const IDS = setOf("id uid uuid");
/** These are a name only where the create needs them. Elsewhere they may be key material, or a link to share. */
const CHOSEN = setOf("key code");
/** What is left to go by when an object has no name. */
const LAST_RESORTS = ["summary", "subject", "description", "url"];
/** What many objects have in common. */
const CATEGORY =
  /(^|_)(region|zone|location|datacenter|type|kind|category|status|state|mode|role|scope|provider|protocol|environment|architecture|version|branch|ref|language|country|colou?r|permission|source|origin)$/;
const REFERENCE = /_(id|uid|uuid|sid|arn)$/;
const PROSE = /(^|_)(comments?|notes?|body|content|text|message|value|data|template|log)(_code)?$/;
const TIME = /(^|_)(date|time|at|since|until)(_|$)/;
/** A part of a name, or the name of something else. */
const OTHER_NAME = /^(first|last|given|family|group|parent|actor|owner|author|creator)_?name$/;

export interface Candidate {
  attribute: Attribute;
  /** The list has a filter of its name. */
  hasFilter: boolean;
  /** The API has a read that takes it in its path. */
  hasRead: boolean;
}

/** The API's name for it, which says what it is whatever `tfsmith.yaml` calls it. */
const nameOf = ({ path, name }: Attribute) => wordsOf(path.at(-1) ?? name);

/** Its name without the object's own noun, so that a sink's `sink_name` is `name`. */
function plainName(attribute: Attribute, owner: string): string {
  const name = nameOf(attribute);
  const [first = "", ...rest] = name.split("_");
  return rest.length > 0 && first.length > 2 && nounOf(owner).endsWith(first) ? rest.join("_") : name;
}

const nounOf = (owner: string) => singulars(owner).findLast((word) => !/^(v?\d+|legacy)$/.test(word)) ?? "";

const rankOf = (one: Attribute, owner: string) =>
  Math.max(NAMES.indexOf(nameOf(one)), NAMES.indexOf(plainName(one, owner)));

export const isName = (attribute: Attribute, owner: string) => rankOf(attribute, owner) >= 0;

const isReference = (one: Attribute) => !!one.refers || !!one.pick || REFERENCE.test(nameOf(one));

/** Why people would look an object up by this field, if they would, and how soon they would think of it. */
function reasonFor({ attribute, hasFilter, hasRead }: Candidate, owner: string): [number, string] | undefined {
  const { type, is, doc = "", refers, pick } = attribute;
  const name = nameOf(attribute);
  const [plain, noun] = [plainName(attribute, owner), nounOf(owner)];
  const isUnique = /(?<!not |non-?)\bunique\b/i.test(doc);
  if (attribute.enum || refers || pick || TIME.test(name) || OTHER_NAME.test(name)) return undefined;
  if (IDS.has(name)) return [hasRead ? 350 : 400, "is another id of the object"];
  if (PERSONAL.test(name) && !PERSON.test(noun))
    return type === "String" && is.has("Required") ? [150, "looks like the object's name"] : undefined;
  // An OAuth client goes by the id that it signs in with.
  if (type === "String" && name === "client_id" && /^(client|app|application|oauth2?)$/.test(noun))
    return [-1, "is what a client signs in with"];
  if (type === "String" && isName(attribute, owner)) return [rankOf(attribute, owner), "looks like the object's name"];
  if (type === "String" && (MARKS.has(name) || MARKS.has(plain))) return [200, "usually identifies one object"];
  if (isReference(attribute) || CATEGORY.test(name) || PROSE.test(name)) return undefined;
  if (hasRead) return [200, "has a GET that finds the object by it"];
  if (CHOSEN.has(plain)) {
    const isChosen = type === "String" && (is.has("Required") || hasFilter || (isInput(attribute) && isUnique));
    return isChosen && !CREDENTIAL.test(noun) && !/auth|jwt/.test(noun) ? [100, "is chosen by the user"] : undefined;
  }
  if (!isInput(attribute)) return undefined;
  if (name === noun && is.has("Required") && !CREDENTIAL.test(noun) && !/cert/.test(noun))
    return [100, "is the object's main value"];
  if (type === "String" && isUnique) return [200, "is described as unique"];
  if (hasFilter && is.has("Required") && (type === "String" || /(id|number)$/.test(name)))
    return [250, "is a filter of the list"];
  return hasFilter && type === "String" ? [300, "is a filter of the list"] : undefined;
}

/** The natural keys among some fields that hold no secret, the most usual first, each with words that can follow its name. */
export function naturalKeys<One extends Candidate>(candidates: readonly One[], owner: string): [One, string][] {
  const ranked = candidates
    .flatMap((one) => {
      const [rank, why] = reasonFor(one, owner) ?? [];
      return rank === undefined || why === undefined ? [] : { one, rank, why };
    })
    .sort((a, b) => a.rank - b.rank);
  const keys = ranked.map(({ one, why }): [One, string] => [one, why]);
  // A summary is the name of an object in a list that shows nothing else of it.
  const [resort] = LAST_RESORTS.flatMap((name) =>
    candidates.filter(({ attribute: one }) => nameOf(one) === name && (name === "summary" || one.is.has("Required"))),
  );
  if (ranked.some(({ rank }) => rank < 400)) return keys;
  // Another id alone is nothing that people would look an object up by.
  return resort?.attribute.type === "String"
    ? [[resort, "is the closest thing to a name that the object has"], ...keys]
    : [];
}

/** Whether a field tells objects of one name apart, as a region or a record's type does. */
export function narrows({ attribute, hasFilter }: Candidate, owner: string): boolean {
  const { type, is, enum: values = [] } = attribute;
  const name = nameOf(attribute);
  // A filter that is called after the object takes its name, and one for a time bounds a range.
  if (name === nounOf(owner) || TIME.test(name) || PROSE.test(name)) return false;
  const isPlace = /^(region|zone|location)$/.test(name) || (name === "type" && values.length > 1);
  return hasFilter ? type === "String" || isReference(attribute) || values.length > 0 : isPlace && is.has("Required");
}
