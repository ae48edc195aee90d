import type { Operation, Parameter, Schema } from "../../load/spec.js";
import { memoize } from "../../shared/memoize.js";
import { stem } from "../../vocabulary/words.js";
import { inAnyVersion, isFixed, nounIndex, nounOf, parametersIn, segmentsIn, shapeOf } from "../routes.js";
import { isGeneric, offersChoice, type Wanted } from "./keys.js";

/** One value that several operations need, each under a name of its own. */
export interface Slot extends Wanted {
  /** The parameter that carries it in each operation. */
  uses: Map<Operation, string>;
  spansSegments: boolean;
  /** For a parent of the object's own kind, the object's field that names it. */
  field?: string;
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
  fullName: string;
}

export const positionsIn = ({ path }: Operation): readonly Position[] => positionsInPath(path);

const positionsInPath = memoize((path) => {
  const segments = segmentsIn(path);
  const positions: Position[] = [];
  const add = (name: string, noun: string, prefix: string) =>
    positions.push({ name, noun, prefix, fullName: fullName({ name, noun }) });
  segments.forEach((segment, at) => {
    if (isFixed(segment)) return;
    const upTo = segments.slice(0, at + 1);
    let nth = 0;
    for (const name of segment.parameters) add(name, nounOf(upTo), `${shapeOf(inAnyVersion(upTo))} ${nth++}`);
  });
  // A parameter in a format suffix is in no segment.
  for (const name of parametersIn(path).slice(positions.length)) add(name, "", name);
  return positions;
});

/** The names of the parameters that follow the path's noun: the object's own key. */
export const trailingParameters = ({ path }: Operation): readonly string[] => trailingInPath(path);

const trailingInPath = memoize((path) => {
  const segments = segmentsIn(path);
  return segments.slice(nounIndex(segments) + 1).flatMap((segment) => segment.parameters);
});

export function slotFor(operation: Operation, parameter: Parameter, noun: string): Slot {
  const { name, schema, description, extensions } = parameter;
  const spansSegments =
    extensions["x-multi-segment"] === true ||
    extensions["x-ms-skip-url-encoding"] === true ||
    /^\^?\w+\/\[\^\/\]/.test(schema.pattern ?? "");
  return { name, noun, schema, description, spansSegments, uses: new Map<Operation, string>().set(operation, name) };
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
      // `/things/{project}` and `/things/{id}/{project}` start alike, and mean different things by it.
      const standsElsewhere = ({ name }: Slot) =>
        name !== position.name && !isGeneric(name) && parametersIn(operation.path).includes(name);
      let slot = [byPrefix.get(position.prefix), byName.get(position.fullName)].find(
        (each) => each && (each.uses.get(operation) ?? position.name) === position.name && !standsElsewhere(each),
      );
      if (!slot) {
        slot = slotFor(operation, parameter, position.noun);
        slots.push(slot);
      }
      if (isNarrower(parameter, slot.narrowest ?? slot)) slot.narrowest = slotFor(operation, parameter, position.noun);
      // A create may take a name where the read wants an id, and would then make an object that cannot be read.
      if (operation.method === "GET" && parameter.schema.pattern && isAnyText(slot.schema))
        slot.schema = parameter.schema;
      slot.uses.set(operation, position.name);
      slot.description ??= parameter.description;
      byPrefix.set(position.prefix, slot);
      byName.set(position.fullName, slot);
    }
  }
  return slots;
}

const isAnyText = ({ type, pattern, enum: known }: Schema) => type === "string" && !pattern && !known;

function isNarrower({ name, schema }: Parameter, than: Wanted): boolean {
  if (offersChoice(name) || than.schema.type === "integer") return false;
  return offersChoice(than.name) || (schema.type === "integer" && name !== than.name);
}

/** Whether every path parameter of `operation` is one that the others have too. */
export function isAddressedBy(operation: Operation, others: Operation[]): boolean {
  return pathSlots([...others, operation]).every(
    ({ uses }) => !uses.has(operation) || others.some((other) => uses.has(other)),
  );
}
