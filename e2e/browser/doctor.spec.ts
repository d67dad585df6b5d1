import { wrap } from "../chat/support.ts";
import { expect } from "../support/index.ts";
import { test } from "./app.ts";

test("the doctor runs from Settings, and says what fails and why", async ({ app, world }) => {
  world.remove(`${world.bin}/claude`);
  wrap(world, "codex", "echo 'unexpected argument' >&2; exit 2");
  await app.openSettings();
  await app.button("Rules").click();
  await app.button("Run the doctor").click();
  const doctor = app.region("Doctor");
  await expect(doctor.getByRole("status")).toContainText("Not every promise holds");
  await expect(doctor).toContainText("Claude was not found");
  await expect(doctor.getByRole("cell", { name: /^Fails/ })).toHaveCount(18);
  await expect(doctor.getByRole("listitem").first()).toContainText("unexpected argument");
});
