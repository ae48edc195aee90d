// Somebody will apply an example as it stands, so it must not send mail or events to a stranger's host.

const RESERVED = /(^|\.)(example\.(com|net|org)|example|test|invalid|localhost)$/i;
const AFTER_SCHEME_OR_NAME = /(:\/\/|@)(?:[^/\s@]+@)?((?:[\w-]+\.)+[a-z]{2,})\b/gi;
/** A dotted name is as often a file or a property, so by itself it is a host only with a well-known ending. */
const BARE =
  /(?<![\w@/-]|\w\.)(?:[\w-]+\.)+(?:com|net|org|io|ai|co|dev|app|cloud|biz|edu|gov|tld|xyz|us|uk|de|fr|eu|nl|ch|jp|au|br|tv)(?![\w-]|\.\w)/gi;
const IPV4 = /(?<![\d.])(?:\d{1,3}\.){3}(\d{1,3})(\/\d+)?(?![\d.])/g;
const UNROUTED =
  /^(0\.|10\.|127\.|255\.|172\.(1[6-9]|2\d|3[01])\.|192\.168\.|192\.0\.2\.|198\.51\.100\.|203\.0\.113\.)/;

/** The text, with its hosts and addresses moved to those that are reserved for documentation. */
export function withReservedHosts(text: string): string {
  if (!text.includes(".")) return text;
  return text
    .replace(AFTER_SCHEME_OR_NAME, (_, before: string, host: string) => before + reserved(host))
    .replace(BARE, reserved)
    .replace(IPV4, (address, last: string, bits = "") => {
      if (UNROUTED.test(address)) return address;
      return bits && bits !== "/32" ? "203.0.113.0/24" : `203.0.113.${Number(last) % 255 || 10}${bits}`;
    });
}

/** Such a field holds an identifier, as `networking.k8s.io/v1` is, and nobody calls that. */
const NAMES_A_KIND = /(^|_)(type|kind|version|group|class|provider|provisioner|driver|namespace|schema|scope)s?$/;
/** A provider that is given as a URL is no mere identifier. */
const MAY_BE_URL_OF_SERVICE = /(^|_)(provider|provisioner|driver)s?$/;
const URL_HOST = /(:\/\/(?:[^/\s@]+@)?)([\w.-]+)|(\w@)((?:[\w-]+\.)+[a-z][\w-]*|\d+(?:\.\d+){3})/gi;

const NAMES_A_HOST =
  /(^|_)(host|hostname|domain|fqdn|server|endpoint|address|addr|origin|upstream|relay|proxy|gateway|smtp|ldap)(e?s)?$/;
/** A `gateway` or an `address` may have to lie in a private network of the test's own, and these do not. */
const IS_CALLED = /(^|_)(host|hostname|server|endpoint|origin|upstream|relay|proxy|smtp|ldap)s?$/;
const PRIVATE_ADDRESS = /^(?:10\.\d+|172\.(?:1[6-9]|2\d|3[01])|192\.168)\.\d+\.(?=\d+(?:$|:))/;
const DOTTED_NAME = /^(?:[\w-]+\.)+[a-z]{2,}(?=\.?(?:$|[:/]))/;

/** Whether a text is, or starts with, what could be somebody's host, whatever its ending. */
export function mayBeRealHost(text: string, field: string): boolean {
  const [host] = DOTTED_NAME.exec(text) ?? [];
  return host !== undefined && !RESERVED.test(host) && !NAMES_A_KIND.test(field);
}

/** `withReservedHosts` for a value that is sent to a real server, which could also reach a host of its own network. */
export function withHarmlessHosts(text: string, field: string): string {
  if (NAMES_A_KIND.test(field) && !(MAY_BE_URL_OF_SERVICE.test(field) && text.includes("://"))) return text;
  const named = NAMES_A_HOST.test(field) ? text.replace(DOTTED_NAME, reserved) : text;
  const outside = IS_CALLED.test(field) ? named.replace(PRIVATE_ADDRESS, "192.0.2.") : named;
  return withReservedHosts(outside).replace(URL_HOST, (whole, scheme = "", host = "", name = "", domain = "") =>
    RESERVED.test(host + domain) || /^(127\.|192\.0\.2\.|198\.51\.100\.|203\.0\.113\.)/.test(host)
      ? whole
      : `${scheme}${name}example.com`,
  );
}

function reserved(host: string): string {
  const labels = host.split(".");
  return RESERVED.test(host) ? host : `${labels.length > 2 ? `${labels[0]}.` : ""}example.com`;
}
