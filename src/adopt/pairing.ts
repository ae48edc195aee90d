// Decides which object each old type stands for. A wrong pair would point old state at another object, so a doubt is a question.
import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config-schema.js";
import { settingAt } from "../config/setting-at.js";
import { compareText } from "../shared/order.js";
import type { Choice, Question } from "../shared/question.js";
import type { Offer, Section } from "./candidates.js";
import type { Likeness } from "./likeness.js";
import { typeTermsOf } from "./names.js";
import type { OldType } from "./old-provider.js";

export interface Pair {
  section: Section;
  old: OldType;
  /** The other old types with the same schema that stand for the object. */
  aliases: OldType[];
  offer: Offer;
  /** Words that can follow "because". */
  evidence: string;
}

export interface Unpaired {
  section: Section;
  old: OldType;
  /** The object that it would stand for, if the spec has one. */
  key?: string;
  /** A whole sentence. */
  reason: string;
}

export interface Pairing {
  pairs: Pair[];
  unpaired: Unpaired[];
  questions: Question[];
}

/** The least likeness for a pair to be made unasked, to be recommended, and to be asked about at all. */
const [SURE, LIKELY, POSSIBLE] = [0.8, 0.68, 0.58];
/** How far a pair must be ahead of its nearest rival to be made unasked, and to be recommended. */
const [CLEAR, AHEAD] = [0.08, 0.025];

const UNLIKE = "Nothing in the spec is like it.";

const addressOf = (section: Section, name: string) => (section === "resources" ? name : `data.${name}`);

export function pairTypes(
  section: Section,
  rankings: ReadonlyMap<OldType, Likeness<Offer>[]>,
  offers: readonly Offer[],
  config: Config,
): Pairing {
  const pairs = statedPairs(section, rankings, offers, config);
  const result: Pairing = { pairs, unpaired: [], questions: [] };
  const isPaired = (old: OldType) => pairs.some((pair) => pair.old === old || pair.aliases.includes(old));
  const isAnswered = ({ name }: OldType) => Object.hasOwn(config.takeover ?? {}, addressOf(section, name));
  const holderOf = (offer: Offer) => pairs.find((pair) => pair.offer === offer);
  const asked = new Set<Offer>();

  // Of two names for one type, the one with a version comes first.
  const scoreOf = (old: OldType) => rankings.get(old)?.[0]?.score ?? 0;
  const open = [...rankings.keys()].filter((old) => !isPaired(old));
  open.sort((a, b) => scoreOf(b) - scoreOf(a) || compareText(b.name, a.name));

  for (const old of open) {
    const [best, ...others] = rankings.get(old) ?? [];
    const leave = (reason: string, key?: string) => result.unpaired.push({ section, old, key, reason });
    const isLikely = best !== undefined && best.score >= LIKELY && !best.objection;
    // A resource has state to lose, so a faint likeness is worth a question.
    const isWorthAsking = isLikely || best?.names === "same" || (section === "resources" && scoreOf(old) >= POSSIBLE);
    if (!best || !isWorthAsking) {
      leave(UNLIKE);
      continue;
    }
    const { candidate: offer, evidence, names } = best;
    const holder = holderOf(offer);
    const obstacle = holder ? `stands for ${holder.old.name}, whose schema is another` : offer.obstacle;
    if (holder && offer.section === section && !isAnswered(old) && isAliasOf(holder.old, old)) holder.aliases.push(old);
    else if (obstacle && isLikely) leave(`It is like ${offer.key}, which ${obstacle}.`, offer.key);
    else if (obstacle) leave(UNLIKE);
    else if (isAnswered(old)) leave(`It is somewhat like ${offer.key}, and tfsmith.yaml leaves it unpaired.`);
    // Another type that wants the object waits for the answer.
    else if (!asked.has(offer)) {
      const rivals = others.filter(({ candidate }) => !holderOf(candidate));
      const suitors = open.filter(
        (other) => other !== old && !isPaired(other) && !isAnswered(other) && !isVersionOf(old, other),
      );
      const contested = suitors.flatMap((other) => {
        const [theirs] = rankings.get(other) ?? [];
        return theirs?.candidate === offer ? { name: other.name, score: theirs.score } : [];
      });
      const lead = best.score - Math.max(0, ...[...rivals, ...contested].map(({ score }) => score));
      if (best.score >= SURE && lead >= (names === "same" ? AHEAD : CLEAR) && isLikely && names !== "stray")
        pairs.push({ section, old, aliases: [], offer, evidence });
      else {
        const choices = [best, ...rivals.filter((one) => one.score >= POSSIBLE && !one.candidate.obstacle).slice(0, 2)];
        const isRecommended = isLikely && lead >= AHEAD;
        const alike = contested.filter(({ score }) => best.score - score < CLEAR).map(({ name }) => name);
        result.questions.push(questionOf(section, old, choices, alike, isRecommended));
        asked.add(offer);
      }
    }
  }
  return result;
}

/** To give an object an old type's name in `tfsmith.yaml` is to pair them. */
function statedPairs(
  section: Section,
  rankings: ReadonlyMap<OldType, Likeness<Offer>[]>,
  offers: readonly Offer[],
  config: Config,
): Pair[] {
  const olds = [...rankings.keys()];
  return offers.flatMap((offer) => {
    const { aliases = [], exclude } = config[offer.section]?.[offer.key] ?? {};
    const old = olds.find(({ name }) => name === settingAt(config, offer.namedAt));
    if (!old || exclude) return [];
    const evidence =
      rankings.get(old)?.find(({ candidate }) => candidate === offer)?.evidence ?? "tfsmith.yaml says so";
    return {
      section,
      old,
      aliases: olds.filter((one) => offer.section === section && aliases.includes(one.name)),
      offer,
      evidence,
    };
  });
}

const isVersionOf = (one: OldType, other: OldType) =>
  typeTermsOf(one.name).join("") === typeTermsOf(other.name).join("");

/** One declaration serves both only if they are the same in all but a version in the name. */
const isAliasOf = (one: OldType, other: OldType) =>
  isVersionOf(one, other) && one.version === other.version && isDeepStrictEqual(one.attributes, other.attributes);

function questionOf(
  section: Section,
  { name }: OldType,
  likely: readonly Likeness<Offer>[],
  alike: readonly string[],
  isRecommended: boolean,
): Question {
  const address = addressOf(section, name);
  const effect = section === "resources" ? "Its state is read, changed and destroyed as what" : "It reads what";
  const choices = likely.map(
    ({ candidate: { key, operation, namedAt } }): Choice => ({
      value: key,
      effect: `${effect} ${operation.id} ${section === "resources" ? "makes" : "gives"}.`,
      settings: [{ path: namedAt, value: name }],
    }),
  );
  const none: Choice = {
    value: "none of them",
    effect: "It is not taken over.",
    settings: [{ path: ["takeover", address], value: "pending" }],
  };
  return {
    id: `pair:${address}`,
    kind: "pair",
    text: `Which of the API's objects does the old ${section === "resources" ? "resource" : "data source"} ${name} stand for?`,
    evidence: [
      ...likely.map(
        ({ candidate, evidence, objection }) =>
          `${candidate.key}: ${evidence}${objection ? `, but ${objection}` : ""}.`,
      ),
      ...alike.map((other) => `The old ${other} is about as like ${likely[0]?.candidate.key}.`),
    ],
    resources: [address],
    choices: [...choices, none],
    recommended: (isRecommended && choices[0]?.value) || none.value,
  };
}
