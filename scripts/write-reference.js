// Writes the two files that are derived from the schema of tfsmith.yaml. Run "npm run build" first.
import { writeFileSync } from "node:fs";
import { configJsonSchema } from "../dist/decide/new-config.js";
import { referenceText } from "../dist/decide/reference.js";

writeFileSync(new URL("../schema/tfsmith.schema.json", import.meta.url), configJsonSchema());
writeFileSync(new URL("../docs/reference.md", import.meta.url), referenceText());
