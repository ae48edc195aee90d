import { TextDecoder as StandardDecoder } from "@exodus/bytes/encoding-lite.js";
import { ensureString } from "ensure-string";
import { InputError } from "./errors.js";

/** Reads Windows-1252 rightly, which Node 20's decoder does not, and throws where it would put U+FFFD. */
class StrictDecoder extends StandardDecoder {
  constructor(encoding?: string) {
    super(encoding, { fatal: true });
  }
}

/** The text of a file in UTF-8, UTF-16 with a byte order mark, or Windows-1252. Every input file is read through this. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const refused = (cause: string) => new InputError(`${name} ${cause}. Save it as UTF-8`);
  const nodes = globalThis.TextDecoder;
  let text: string;
  try {
    // The library takes its decoder from the global scope. No other code runs before that is put back.
    globalThis.TextDecoder = StrictDecoder;
    text = ensureString(bytes);
  } catch {
    throw refused("is UTF-16 that is damaged or cut off");
  } finally {
    globalThis.TextDecoder = nodes;
  }
  if (text.includes("\0")) throw refused("is not text, or is compressed, UTF-32 or UTF-16 with no byte order mark");
  // Any bytes pass for Windows-1252, one for each character, but it has no use for these five or for UTF-8's mark.
  const stray = text.length === bytes.length ? text.search(/^ï»¿|[\x81\x8d\x8f\x90\x9d]/) : -1;
  if (stray >= 0) throw refused("mixes encodings, or is none of UTF-8, UTF-16 and Windows-1252");
  return text;
}
