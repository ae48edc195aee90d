import { expect, test } from "vitest";
import { goPattern } from "../../src/model/schemas/scalars.js";

test.each([
  ["/^[a-z]+$/", "^[a-z]+$"],
  ["/^[a-z]+$/i", "(?i)^[a-z]+$"],
  ["/^[a-z]+$/gu", "^[a-z]+$"],
  ["/users/[a-z]+/i", "/users/[a-z]+/i"],
])("the pattern %s is %s in Go", (pattern, wanted) => expect(goPattern(pattern)).toBe(wanted));
