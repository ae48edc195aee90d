import { snakeCase } from "change-case";
import { JSONPointer } from "json-p3";
import type { Place } from "../discover/findings.js";
import { memoize } from "../shared/memoize.js";

const VALID_NAME = /^[a-z_][a-z0-9_]*$/;

export function isValidName(name: string): boolean {
  // Terraform keeps a lone underscore for escaping its own arguments.
  return VALID_NAME.test(name) && name !== "_";
}

/** A valid Terraform name for any text. One that is valid already is kept. */
export const terraformName = memoize((text) => {
  if (isValidName(text)) return text;
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/^\+(?=\d)/, "plus ")
    .replace(/^-(?=\d)/, "minus ")
    .replace(/<$/, " lt")
    .replace(/>$/, " gt")
    .replace(/IPv(?=\d)/g, "Ipv")
    .replace(/OAuth/g, "Oauth")
    .replace(/([A-Z])([A-Z]+)s(?![a-z])/g, (_, first: string, rest: string) => `${first}${rest.toLowerCase()}s`)
    .replace(/[^A-Za-z0-9]+/g, " ");
  const name = snakeCase(plain) || "field";
  return /^\d/.test(name) ? `_${name}` : name;
});

/** A name as lower-case words joined by single underscores, which is what conventions are matched against. */
export const wordsOf = memoize((name) => terraformName(name).split("_").filter(Boolean).join("_"));

/** Equal for all spellings of one name, such as CustomerName and customer_name. */
export const spellingOf = memoize((name) => name.toLowerCase().replace(/[\s_-]/g, ""));

/** A place as the Go declarations write it: a JSON Pointer with no leading slash. */
export function placeText(place: Place): string {
  return place.length === 1 ? segmentText(place[0] as string) : place.map(segmentText).join("/");
}

export const segmentText = memoize((segment) => JSONPointer.encode([segment]).slice(1));

export function samePlace(a: Place, b: Place): boolean {
  return a.length === b.length && a.every((segment, index) => segment === b[index]);
}

/** Spaces that are single already are left alone, since to replace each would copy the text. */
export const collapsed = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, " ").trim();

const ACRONYM =
  /\b(acl|api|ca|cidr|cpu|dns|gpg|html|https?|iam|id|ip|json|jwt|mac|mfa|oidc|otp|saml|sid|smtp|sql|ssh|ssl|sso|tcp|tls|ttl|udp|uri|url|uuid|vlan|vm|vpc|vpn)(?=s?\b)/g;

/** A Terraform name as it would stand in a sentence. */
export const inWords = memoize((name) =>
  collapsed(name.replaceAll("_", " ")).replace(ACRONYM, (word) => word.toUpperCase()),
);
