import type { Operation, Parameter } from "../load/spec.js";
import { rememberedFor } from "../remembered.js";
import { isGeneric, type Wanted } from "./keys.js";
import { nounIndex, nounOf, parametersIn, segmentsOf, shapeOf } from "./routes.js";
import { stem } from "./words.js";

/** One value that several operations need, each under a name of its own. */
export interface Slot extends Wanted {
  /** The parameter that carries it in each operation. */
  uses: Map<Operation, string>;
  spansSegments: boolean;
}

/** A parameter's name, made to say whose key it is: `teamid` for `/teams/{id}`. */
export function fullName({ name, noun }: Pick<Wanted, "name" | "noun">): string {
  return isGeneric(name) ? stem(noun) + stem(name) : stem(name);
}

interface Position {
  name: string;
  noun: string;
  /** The path's shape up to the parameter. */
  prefix: string;
}

export const positionsIn = rememberedFor((operation: Operation): readonly Position[] => {
  const segments = segmentsOf(operation);
  const positions = segments.flatMap((segment, at) => {
    const upTo = segments.slice(0, at + 1);
    return segment.parameters.map((name, nth) => ({ name, noun: nounOf(upTo), prefix: `${shapeOf(upTo)} ${nth}` }));
  });
  // A parameter in a format suffix is in no segment.
  const suffix = parametersIn(operation.path).slice(positions.length);
  return [...positions, ...suffix.map((name) => ({ name, noun: "", prefix: name }))];
});

/** The names of the parameters that follow the path's noun: the object's own key. */
export function trailingParameters(operation: Operation): string[] {
  const segments = segmentsOf(operation);
  return segments.slice(nounIndex(segments) + 1).flatMap((segment) => segment.parameters);
}

export function slotFor(operation: Operation, parameter: Parameter, noun: string): Slot {
  const { name, schema, description, extensions } = parameter;
  const spansSegments =
    extensions["x-multi-segment"] === true ||
    extensions["x-ms-skip-url-encoding"] === true ||
    /^\^?\w+\/\[\^\/\]/.test(schema.pattern ?? "");
  return { name, noun, schema, description, spansSegments, uses: new Map([[operation, name]]) };
}

/** The path parameters of some operations. Two are one value if they follow the same path, or else have the same name. */
export function pathSlots(operations: Operation[]): Slot[] {
  const slots: Slot[] = [];
  const byPrefix = new Map<string, Slot>();
  const byName = new Map<string, Slot>();
  for (const operation of new Set(operations)) {
    for (const position of positionsIn(operation)) {
      const parameter = operation.parameters.find((each) => each.in === "path" && each.name === position.name);
      if (!parameter) continue;
      let slot = [byPrefix.get(position.prefix), byName.get(fullName(position))].find(
        (each) => each && (each.uses.get(operation) ?? position.name) === position.name,
      );
      if (!slot) {
        slot = slotFor(operation, parameter, position.noun);
        slots.push(slot);
      }
      slot.uses.set(operation, position.name);
      slot.description ??= parameter.description;
      byPrefix.set(position.prefix, slot);
      byName.set(fullName(position), slot);
    }
  }
  return slots;
}

/** Whether every path parameter of `operation` is one that the others have too. */
export function isAddressedBy(operation: Operation, others: Operation[]): boolean {
  return pathSlots([...others, operation]).every(
    ({ uses }) => !uses.has(operation) || others.some((other) => uses.has(other)),
  );
}
