import { distance } from "fastest-levenshtein";

/** The candidate most like `name`, if one is close enough to be what was meant. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: { candidate: string; score: number } | undefined;
  for (const candidate of candidates) {
    const offered = candidate.toLowerCase();
    const edits = distance(wanted, offered);
    const isTypo = edits <= Math.max(2, wanted.length / 3);
    if (!isTypo && !offered.includes(wanted) && !wanted.includes(offered)) continue;
    const score = edits / Math.max(wanted.length, offered.length, 1);
    if (!best || score < best.score) best = { candidate, score };
  }
  return best?.candidate;
}

const MOST_LISTED = 12;

/** A sentence to follow a complaint about `name`: the nearest candidate, or else those there are. */
export function suggest(name: string, candidates: Iterable<string>): string {
  const all = [...new Set(candidates)];
  const near = nearest(name, all);
  if (near !== undefined) return ` Did you mean "${near}"?`;
  if (all.length === 0) return "";
  if (all.length <= MOST_LISTED) return ` There ${all.length === 1 ? "is" : "are"}: ${all.join(", ")}.`;
  const closest = all.reduce((a, b) => (distance(name, b) < distance(name, a) ? b : a));
  return ` The nearest is "${closest}".`;
}
