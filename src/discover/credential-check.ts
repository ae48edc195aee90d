import type { Operation, Spec } from "../load/spec.js";
import { CALLER, flat, isPlural } from "../vocabulary/words.js";
import type { Discovery } from "./findings.js";
import { whyActs } from "./hazards/acting.js";
import { isVersion, segmentsOf } from "./routes.js";

const PUBLIC = /health|version|ping|status|licen[sc]e|template|public|docs|error|metrics|search/i;

/** A read with no parameters that needs credentials: of the caller itself, or else of a list at the top of the API. */
export function credentialCheckOf(spec: Spec): Pick<Discovery, "credentialCheck" | "refusedCheck"> {
  const fitting = checksOf(spec);
  const [first] = fitting;
  const reason = first && whyActs(spec, first);
  return {
    credentialCheck: fitting.find((operation) => !whyActs(spec, operation)),
    refusedCheck: reason ? { operation: first.id, reason } : undefined,
  };
}

function checksOf(spec: Spec): Operation[] {
  const declaresSecurity = spec.operations.some(({ security }) => security.length > 0);
  const nameOf = (operation: Operation) =>
    segmentsOf(operation)
      .map(({ shape }) => shape)
      .filter((shape) => !isVersion(shape));
  const isHome = (servers: Operation["servers"]) => !servers || servers[0]?.url === spec.servers[0]?.url;
  const reads = spec.operations
    .filter(({ method, parameters, deprecated, broken, servers, security }) => {
      if (method !== "GET") return false;
      const isOpen = declaresSecurity && (security.length === 0 || security.some((schemes) => schemes.length === 0));
      const needsInput = parameters.some(
        (parameter) => parameter.required && (parameter.in !== "header" || parameter.schema.default === undefined),
      );
      return !deprecated && !broken && isHome(servers) && !isOpen && !needsInput;
    })
    .sort((a, b) => nameOf(a).length - nameOf(b).length);
  const own = reads.filter((operation) => CALLER.test(nameOf(operation).map(flat).join("")));
  const isList = (operation: Operation) =>
    nameOf(operation).length <= 2 && isPlural(nameOf(operation).at(-1) ?? "") && !PUBLIC.test(operation.path);
  return spec.securitySchemes.length === 0 ? own : [...own, ...reads.filter(isList)];
}
