import { type Limits, OverBudget } from "./attributes/walk.js";
import type { Attribute, DataSource, Resource } from "./provider-model.js";
import { childrenOf } from "./tree.js";

/** What each resource and each data source may hold. */
export interface Allowance {
  resource: number;
  dataSource: number;
  docLength: number;
}

/** From the most generous to the least. Data sources give way before resources do. */
export const ALLOWANCES: readonly Allowance[] = [
  { resource: 2000, dataSource: 600, docLength: 600 },
  { resource: 2000, dataSource: 200, docLength: 400 },
  { resource: 2000, dataSource: 80, docLength: 200 },
  { resource: 600, dataSource: 40, docLength: 120 },
  { resource: 150, dataSource: 20, docLength: 80 },
  { resource: 40, dataSource: 10, docLength: 40 },
];

/** Keeps the Go compiler's time and memory reasonable. */
const MOST_DECLARED = 60_000;
/** Terraform refuses a schema of more than 64 MiB. */
const MOST_SCHEMA_BYTES = 24 * 1024 * 1024;
const BYTES_PER_ATTRIBUTE = 100;

/** Depths for inputs and for outputs. Outputs are cut first. */
const DEPTHS = [
  [10, 6],
  [10, 4],
  [10, 3],
  [10, 2],
  [10, 1],
  [6, 1],
  [4, 1],
  [3, 1],
  [2, 1],
] as const;

/** An earlier provider may have spelled out more, and each of its attributes needs a field. */
const DEEPER = [
  [20, 20],
  [20, 6],
] as const;

/** Builds one object as fully as its allowance permits. */
export function withinBudget<T>(
  attributes: number,
  docLength: number,
  build: (limits: Limits) => T,
  isAdopted = false,
): T {
  for (const [inputDepth, outputDepth] of isAdopted ? [...DEEPER, ...DEPTHS] : DEPTHS) {
    try {
      return build({ inputDepth, outputDepth, attributes, width: attributes, docLength });
    } catch (error) {
      if (!(error instanceof OverBudget)) throw error;
    }
  }
  // One level, cut to its width, is bounded with no count.
  return build({ inputDepth: 1, outputDepth: 1, attributes: Number.POSITIVE_INFINITY, width: attributes, docLength });
}

/** Sums up a provider's parts as they are built. `add` says whether they still fit. */
export function startTally(): { add(part: Resource | DataSource): boolean } {
  const bytesOf = new Map<string, number>();
  let [declared, bytes] = [0, 0];
  return {
    add(part) {
      const isSource = "arguments" in part;
      const size = sizeOf(isSource ? part.arguments : [], sizeOf(part.attributes));
      if (!isSource) bytesOf.set(part.name, size.bytes);
      declared += size.count;
      // A resource's attributes are in its data source too, and in its lists.
      bytes += size.bytes + (isSource ? (bytesOf.get(part.of ?? "") ?? 0) : size.bytes);
      return declared <= MOST_DECLARED && bytes <= MOST_SCHEMA_BYTES;
    },
  };
}

function sizeOf(attributes: readonly Attribute[], size = { count: 0, bytes: 0 }): { count: number; bytes: number } {
  for (const attribute of attributes) {
    const { name, doc, enum: values } = attribute;
    size.count++;
    size.bytes += BYTES_PER_ATTRIBUTE + name.length;
    if (doc) size.bytes += Buffer.byteLength(doc);
    if (values) size.bytes += Buffer.byteLength(values.join(", "));
    const fields = childrenOf(attribute);
    if (fields.length > 0) sizeOf(fields, size);
  }
  return size;
}
