import { z } from "zod";
import { isPattern, matcher } from "./patterns.js";

const fate = z.enum(["pending", "old_code", "generated", "hook", "given_up"]);

export const takeoverSchema = z.record(z.string(), fate);

/** What becomes of a part of an adopted provider. */
export type Fate = z.output<typeof fate>;

/** Whether an address is that of a whole type, and not of an attribute or an argument. */
export function isTypeAddress(address: string): boolean {
  return /^((data|ephemeral|action|function)\.)?[^.]+$/.test(address);
}

/**
 * An address is a resource's name or `data.NAME`, perhaps with an attribute's path, or `provider.ARGUMENT`.
 * Its own entry wins over patterns, and a later pattern over an earlier one.
 */
export function fateOf({ takeover = {} }: { takeover?: Record<string, Fate> }, address: string): Fate {
  const entries = Object.entries(takeover);
  const entry =
    entries.find(([written]) => written === address) ??
    entries.findLast(([written]) => isPattern(written) && matcher(written)(address));
  return entry?.[1] ?? "pending";
}
