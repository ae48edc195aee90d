import { JSONPointer } from "json-p3";

/**
 * A pointer is `#/a/b` in the main file and `dir/file.yaml#/a/b` in another.
 * A bundled document keeps those other files whole, by name, under `bundledFiles`.
 */
export const bundledFiles = "x-tfsmith-bundled-files";
/** Why each file that is missing from `bundledFiles` could not be read. */
export const bundledFailures = "x-tfsmith-bundled-failures";

export function childPointer(pointer: string, key: string | number): string {
  // This runs for every node of a spec, and few keys have anything to escape.
  return typeof key === "string" && /[~/]/.test(key) ? pointer + JSONPointer.encode([key]) : `${pointer}/${key}`;
}

export function splitPointer(pointer: string): { file: string; keys: string[] } {
  const mark = pointer.indexOf("#");
  if (mark < 0) return { file: pointer, keys: [] };
  const path = pointer.slice(pointer[mark + 1] === "/" ? mark + 2 : mark + 1);
  return { file: pointer.slice(0, mark), keys: path ? new JSONPointer(`/${path}`).tokens : [] };
}

/** Many specs leave a `%` in a `$ref` unescaped. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The name of the schema at a pointer: its component's, or its file's. */
export function schemaName(pointer: string): string | undefined {
  if (pointer.startsWith("#/") && !/\/(schemas|definitions|\$defs)\/[^/]*$/.test(pointer)) return undefined;
  const { file, keys } = splitPointer(pointer);
  if (keys.length === 0) return /([^/]+?)(\.(json|ya?ml))?(\?.*)?$/i.exec(file)?.[1];
  if (file && keys.length === 1) return keys[0];
  const named = ["schemas", "definitions", "$defs"].includes(keys.at(-2) ?? "") && keys.at(-3) !== "properties";
  return named ? keys.at(-1) : undefined;
}
