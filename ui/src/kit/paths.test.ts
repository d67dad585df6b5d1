import { expect, test } from "vitest";
import { shortPath } from "./paths";

test.each([
  ["/home/me/shop/src/a.ts", "src/a.ts"],
  ["/home/me/shop-secrets/a.ts", "~/shop-secrets/a.ts"],
  ["/home/me/shop", "~/shop"],
  ["/home/meg/a.ts", "/home/meg/a.ts"],
])("%s reads as %s", (path, short) => expect(shortPath(path, "/home/me/shop", "/home/me")).toBe(short));
