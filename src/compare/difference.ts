/** One difference, in words that follow its subject. */
export interface Difference {
  kind: string;
  breaking: boolean;
  safety?: "correction";
  behaviour?: true;
  /** The part of the subject that it is about, such as one of its calls. */
  part?: string;
  says: string;
  /** What a user has to do about a breaking one. */
  remedy?: string;
}

export const breaking = (kind: string, says: string, remedy: string): Difference => ({
  kind,
  breaking: true,
  says,
  remedy,
});
export const corrected = (kind: string, says: string, advice: string): Difference => ({
  kind,
  breaking: false,
  safety: "correction",
  says: `${says}. ${advice.replace(/\.$/, "")}`,
});
export const compatible = (kind: string, says: string): Difference => ({ kind, breaking: false, says });
export const behaves = (kind: string, says: string): Difference => ({ ...compatible(kind, says), behaviour: true });

/** Something that a part of a provider may do. It gives true, or the text that ends the phrase, if it does. */
export type Aspect<Part> = [kind: string, phrase: string, of: (part: Part) => string | boolean | undefined];

/** A difference for each aspect that has changed. */
export function inAspects<Part>(aspects: readonly Aspect<Part>[], was: Part, now: Part): Difference[] {
  return aspects.flatMap(([kind, phrase, of]) => {
    const [before, after] = [of(was) || false, of(now) || false];
    if (before === after) return [];
    const says = (adverb: string, value: string | boolean) =>
      phrase.replace(/^(is )?/, `$1${adverb} `) + (value === true ? "" : ` ${value}`);
    return behaves(
      kind,
      after ? says("now", after) + (before ? `, instead of ${before}` : "") : says("no longer", before),
    );
  });
}

/** Names as code in a sentence. For none it is empty. */
export const quoted = (names: readonly string[] = []) => names.map((name) => `\`${name}\``).join(", ");

/** A place in a JSON document as `tfsmith.yaml` writes it. For the top of the document it is empty. */
export const dotted = (place: readonly string[] = []) => (place.length > 0 ? quoted([place.join(".")]) : "");
