import { expect, test } from "vitest";
import { goPattern } from "../../src/model/schemas/scalars.js";

test.each([
  ["/^[a-z]+$/", "^[a-z]+$"],
  ["/^[a-z]+$/i", "(?i)^[a-z]+$"],
  ["/^[a-z]+$/gu", "^[a-z]+$"],
  ["/[a-z]+/i", "(?i)[a-z]+"],
  ["/[a-z/]+$/", "[a-z/]+$"],
  ["/\\A[a-z]+\\z/", "\\A[a-z]+\\z"],
  ["/^ [a-z]+ $/x", undefined],
  ["/users/", "/users/"],
  ["/users/keys", "/users/keys"],
  ["/users/[a-z]+/i", "/users/[a-z]+/i"],
])("the pattern %s is %s in Go", (pattern, wanted) => expect(goPattern(pattern)).toBe(wanted));
