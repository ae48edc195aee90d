// Writes the two files that are derived from the schema of tfsmith.yaml. Run "npm run build" first.
import { writeFileSync } from "node:fs";
import { configJsonSchema, referenceText } from "../dist/reference.js";

writeFileSync(new URL("../schema/tfsmith.schema.json", import.meta.url), configJsonSchema());
writeFileSync(new URL("../docs/reference.md", import.meta.url), referenceText());
