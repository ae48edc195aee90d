import { InputError } from "../shared/errors.js";

/** What a provider is called, in Terraform and in Go. */
export interface Identity {
  name: string;
  namespace: string;
  module: string;
}

const DEFAULT_NAMESPACE = "local";
const FILLER =
  /^(the|an?|for|of|apis?|rest|restful|http|json|web|open|openapi|swagger|public|official|spec|specification|docs?|documentation|reference|definition|terraform|provider|v?\d+)$/;
const GENERIC = /^(services?|server|engine|platform|management|admin|client|core|authoritative|backend)$/;

/** The first words of the title that say whose API it is: "Acme Cloud REST API v2" gives `acmecloud`. */
export function nameFromTitle(title: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}|['’]s\b|\//gu, "")
    .toLowerCase()
    .replace(/\s[-–—|]\s|[:(,]/g, " api ")
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  const start = words.findIndex((word) => !FILLER.test(word) && /[a-z]/.test(word));
  const [first, second = ""] = start < 0 ? [] : words.slice(start);
  if (!first) return "api";
  const isPart = !FILLER.test(second) && !GENERIC.test(second) && first.length + second.length <= 16;
  const name = `${first}${isPart ? second : ""}`.slice(0, 32);
  return name.replace(/^1(?=[a-z])/, "one").replace(/^\d+/, "");
}

export function identityOf(name: string, namespace = DEFAULT_NAMESPACE, module?: string): Identity {
  const project = `terraform-provider-${name}`;
  const hosted = namespace === DEFAULT_NAMESPACE ? project : `github.com/${namespace}/${project}`;
  return { name, namespace, module: module ?? hosted };
}

const RULES: Record<keyof Identity, [RegExp, string]> = {
  name: [/^[a-z][a-z0-9]*$/, "lower case letters and digits, starting with a letter"],
  namespace: [/^[a-z0-9]+(-[a-z0-9]+)*$/i, "letters and digits, with single hyphens between them"],
  module: [/^\w([\w.~-]*[\w~-])?(\/[\w~-]([\w.~-]*[\w~-])?)*$/, "a Go module path, such as example.com/acme/provider"],
};

export function faultOf(part: keyof Identity, value: string): string | undefined {
  const [pattern, rule] = RULES[part];
  return pattern.test(value) ? undefined : `The ${part} must be ${rule}.`;
}

export function checkIdentity(given: Partial<Identity>): void {
  for (const part of ["name", "namespace", "module"] as const) {
    const value = given[part];
    const fault = value === undefined ? undefined : faultOf(part, value);
    if (fault) throw new InputError(`${fault} ${JSON.stringify(value)} is not.`);
  }
}
