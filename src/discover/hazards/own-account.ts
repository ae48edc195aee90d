// The account that the provider logs in with was there first, so no destroy may close it.
import { CALLER, flat } from "../../vocabulary/words.js";
import type { ApiObject, Step } from "../findings.js";
import { purposeOf } from "../purpose.js";
import { isFixed, segmentsOf } from "../routes.js";

const SAYS_CLOSE =
  /^(delete|remove|close|deactivate)s? ((the|my|your|own|current|authenticated) )*(user|account|organi[sz]ation)( account)?\.?$/;

/** Why a singleton's delete does more than put its settings back, as a whole sentence. */
export function whyClosesAccount({ kind }: ApiObject, { operation }: Step): string | undefined {
  const segments = segmentsOf(operation);
  if (kind !== "singleton" || !segments.every(isFixed)) return undefined;
  const names = segments.map(({ shape }) => flat(shape));
  const isCaller = [1, 2].some((count) => CALLER.test(names.slice(-count).join("")));
  return isCaller || SAYS_CLOSE.test(purposeOf(operation))
    ? `${operation.id} could close the account that the provider logs in with, which Terraform did not create.`
    : undefined;
}
