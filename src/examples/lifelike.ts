// Values that a person might give a field, going by its name. Each list has the likeliest first.
import { createHash } from "node:crypto";
import pluralize from "pluralize";
import { wordsOf } from "../model/spelling.js";
import { memoize } from "../shared/memoize.js";

type Table<T> = [RegExp, ...T[]][];

/** A pattern for the last words of a name. */
const ending = (words: string): RegExp => new RegExp(`(^|_)(${words})$`);

const COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8";
const SSH_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGx0b3JlZnJvbnQgZGVwbG95IGtleSwgZXhhbXBs deploy@example.com";

/** What an object of each kind is called. */
const NAMES: Table<string> = [
  [ending("user|member|collaborator|assignee|reviewer|login|contact|follower"), "deploy-bot", "release-bot"],
  [ending("org|organi[sz]ation|owner|workspace|tenant|account|company|customer|realm|enterprise"), "acme"],
  [ending("team"), "platform"],
  [ending("resource_group|namespace|environment|env|stage|cluster"), "production", "staging"],
  [ending("group|department"), "engineering"],
  [ending("role"), "editor", "viewer"],
  [ending("repo|repository|project|app|application|product|client|service"), "storefront", "checkout"],
  [ending("branch|ref|base"), "main", "develop"],
  [ending("head"), "new-checkout"],
  [ending("label"), "needs-review", "urgent"],
  [ending("release|milestone|version"), "v1.0.0", "v1.1.0"],
  [ending("tag"), "production", "staging"],
  [ending("domain|zone"), "example.com", "example.org"],
  [ending("record"), "www"],
  [ending("issue|ticket|incident|pull|pull_request"), "Checkout fails on an empty cart"],
  [ending("topic|queue|channel|stream|subscription|table|database|db|schema"), "orders", "invoices"],
  [ending("variable|secret|property"), "LOG_LEVEL", "log_level"],
  [ending("flag|feature"), "new-checkout"],
  [ending("server|host|node|device|machine|vm"), "web-1", "web-2"],
  [ending("key|token|credential"), "deploy-pipeline"],
  [ending("header"), "X-Request-Source"],
];

const TEXTS: Table<string> = [
  [ending("e?mail(_address)?"), "ops@example.com", "billing@example.com"],
  [ending("(redirect|callback)_ur[il]"), "https://app.example.com/callback"],
  [ending("(avatar|icon|logo|image)_ur[il]"), "https://www.example.com/logo.png"],
  [ending("website|homepage|blog"), "https://www.example.com"],
  [ending("url|uri|link|endpoint|href|issuer|origin"), "https://app.example.com", "https://api.example.com"],
  [ending("domain(_name)?"), "example.com", "example.org"],
  [ending("host|host_?name|fqdn|dns_name|sni|nameserver"), "app.example.com", "api.example.com"],
  [ending("cidr(_block)?|ip_range|subnet"), "10.0.1.0/24", "10.0.2.0/24"],
  [ending("ipv6(_address)?"), "2001:db8::10", "2001:db8::11"],
  [ending("mac(_address)?"), "00:00:5e:00:53:01"],
  [ending("ip(v4)?(_address)?|allow_?list"), "203.0.113.10", "203.0.113.11"],
  [ending("phone(_number)?|mobile"), "+12025550143", "+12025550178"],
  [ending("colou?r"), "1f6feb", "#1f6feb"],
  [ending("image"), "registry.example.com/storefront:1.0.0"],
  [ending("sha|commit(_id)?|revision|hash"), COMMIT],
  [ending("gpg_key|pgp_key"), "-----BEGIN PGP PUBLIC KEY BLOCK-----\n...\n-----END PGP PUBLIC KEY BLOCK-----\n"],
  [ending("public_key|ssh_key"), SSH_KEY],
  [ending("tag_name"), "v1.0.0"],
  [ending("prefix_?len(gth)?"), "24"],
  [ending("cert|certificate|pem"), "-----BEGIN CERTIFICATE-----\n...\n-----END CERTIFICATE-----\n"],
  [ending("user_?name|login|login_name"), "deploy-bot", "release-bot"],
  [ending("(first|given)_name"), "Deploy"],
  [ending("(last|family)_name|surname"), "Bot"],
  [ending("description|desc|comment|note|summary|reason"), "Managed by Terraform"],
  [ending("body|message|text|content|subject"), "Scheduled maintenance starts at 22:00 UTC."],
  [ending("time_?zone|tz"), "Europe/Berlin", "UTC"],
  [ending("locale|language|lang"), "en", "en-US"],
  [ending("country(_code)?"), "US"],
  [ending("currency(_code)?"), "USD"],
  [ending("city"), "Portland"],
  [ending("street"), "100 Main Street"],
  [ending("(postal|zip)(_code)?"), "97201"],
  [ending("availability_zone"), "us-east-1a", "us-east-1b"],
  [ending("region|location"), "us-east1", "eu-west1"],
  [ending("cron|schedule"), "0 3 * * *"],
  [ending("(content|mime|media)_type"), "application/json"],
  [ending("method"), "POST", "GET"],
  [ending("protocol|scheme"), "https"],
  [ending("file_?name|file_?path|file"), "README.md"],
  [ending("path|directory|folder"), "/reports", "reports"],
  [ending("pattern|glob"), "release-*"],
  [ending("version"), "1.0.0", "1"],
  [ending("timeout|interval|duration|ttl|period|delay"), "60s", "60"],
  [ending("date"), "2035-01-02"],
  [ending("port"), "443"],
  [ending("event"), "push"],
  [ending("permission|access|scope"), "read", "write"],
  [ending("tags?|labels?|topic"), "production", "storefront"],
  [ending("value"), "info", "debug"],
  [ending("query|q|search|keyword"), "storefront"],
];

const NUMBERS: Table<number> = [
  [ending("port"), 443],
  [ending("ttl|lifespan|lifetime|max_age|expires_in"), 3600],
  [ending("ms|millis|milliseconds"), 5000],
  [ending("timeout|interval|seconds|duration|period|delay|days|minutes"), 30],
  [ending("percent|percentage|weight|threshold"), 50],
  [ending("size|gb|priority|limit|quota|capacity"), 10],
  [ending("count|replicas|retries|attempts|nodes"), 3],
  [ending("status(_code)?"), 200],
  [ending("year"), 2035],
];

const LAST_RESORTS = [
  ...["storefront", "storefrontui", "storefrontdb", "web", "api", "STOREFRONT", "WEB", "42", "US"],
  ...["example.com", "203.0.113.10", "ops@example.com", "https://app.example.com", "/reports"],
];

const BY_FORMAT: Record<string, string[]> = {
  email: ["ops@example.com", "billing@example.com"],
  uri: ["https://app.example.com", "https://api.example.com"],
  hostname: ["app.example.com", "api.example.com"],
};

export const NAMING = /^(name|title|label|slug|key|alias|handle|identifier|(display|friendly|full|short|unique)_name)$/;

export const singular = memoize((name) => pluralize.singular(wordsOf(name)));

const lookUp = <T>(table: Table<T>, words: string) => (table.find(([hint]) => hint.test(words))?.slice(1) ?? []) as T[];
const textsByName = memoize((words) => lookUp(TEXTS, words));
const namesOfKind = memoize((kind) => lookUp(NAMES, kind));

export const numbersFor = memoize((words) => lookUp(NUMBERS, words));

/** Whether the name alone says what the text is like. */
export const isTelling = (words: string): boolean => textsByName(words).length > 0;

/** The same digits for each kind of object, and others for another, so that the parts of an import ID differ. */
const digitsOf = memoize((kind) => createHash("sha256").update(kind).digest("hex"));

function uuidOf(digits: string): string {
  return digits.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

export function numericIdsFor(words: string, kind: string): number[] {
  const isId = /(^|_)(id|pk|number|index)$/.test(words);
  return isId ? [100 + (Number.parseInt(digitsOf(`${kind} ${words}`).slice(0, 6), 16) % 900)] : [];
}

/** Texts for a field of an object of some kind. Both are in snake_case and singular. */
export function textsFor(words: string, kind: string, format = ""): string[] {
  const ofFormat = Object.hasOwn(BY_FORMAT, format) ? (BY_FORMAT[format] ?? []) : [];
  const isHook = /^(ur[il]|target_url|endpoint)$/.test(words) && /hook|subscription|notification/.test(kind);
  if (isHook) return ["https://hooks.example.com/events", ...ofFormat];
  if (words === "key" && /(^|_)(deploy|public)_key$/.test(kind)) return [SSH_KEY];

  // In team_name and team_slug, it is the team that has the name.
  const isOwn = NAMING.test(words) || (words === "username" && /(^|_)(org|organi[sz]ation)$/.test(kind));
  const isId = /(^|_)(u?u?id|guid)$/.test(words);
  const subject = words.replace(/(?<=.)(_?name|_slug|_key|_title|_u?u?id|_id_or_name)$/, "");
  const named = isOwn || /^(u?u?id|guid)$/.test(words) ? kind : singular(subject);
  if (format === "uuid" || /(^|_)[ug]uid$/.test(words)) return [uuidOf(digitsOf(named)), uuidOf(digitsOf(words))];

  const last = named.split("_").at(-1);
  const names = [...namesOfKind(named), `storefront-${last}`, `checkout-${last}`];
  const isTitle = /(^|_)(title|(display|friendly|full)_name)$/.test(words);
  const isPlace = isId && named !== kind && /^(project|location|region)$/.test(named);
  const plain = [
    ...(isOwn ? [] : textsByName(isPlace ? named : words)),
    ...(isTitle ? names.map(asTitle) : []),
    ...(isId && !isPlace ? [digitsOf(named).slice(0, 12), String(numericIdsFor("id", named)[0])] : []),
    ...names,
  ];
  // The rest is for a field whose pattern or length refuses all of those.
  const spellings = names.flatMap((name) => [name.replace(/\W/g, "_"), name.replace(/\W/g, "")]);
  return [...plain, ...ofFormat, ...spellings, ...spellings.map((name) => name.toUpperCase()), ...LAST_RESORTS];
}

function asTitle(name: string): string {
  return /^v?\d|\./.test(name) ? name : name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
}
