// Finds the few that are at fault among many, in far fewer tries than one for each.

/** A try that failed. `named` are those that the refusal speaks of, which may be wrong. */
export interface Fault<T> {
  named?: readonly T[];
}

/**
 * Gives the items that fail by themselves. `attempt` tries some beside all that it has passed so far, and gives nothing
 * if they pass. Each item ends in a try that passed, or in one of its own that failed.
 */
export async function findFaulty<T>(
  items: readonly T[],
  attempt: (some: readonly T[]) => Promise<Fault<T> | undefined>,
): Promise<T[]> {
  const sift = async (group: readonly T[], known?: Fault<T>): Promise<T[]> => {
    const fault = group.length > 1 && known ? known : group.length > 0 ? await attempt(group) : undefined;
    if (!fault) return [];
    if (group.length === 1) return [...group];
    const named = group.filter((one) => fault.named?.includes(one));
    const suspects = named.length > 0 && named.length < group.length ? named : group.slice(group.length >> 1);
    const faulty = await sift(group.filter((one) => !suspects.includes(one)));
    // If the others pass, the fault is among the suspects, and to try them together would show nothing new.
    return [...faulty, ...(await sift(suspects, faulty.length === 0 ? {} : undefined))];
  };
  return sift(items);
}
