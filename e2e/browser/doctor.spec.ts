import { wrap } from "../chat/support.ts";
import { expect } from "../support/index.ts";
import { test } from "./app.ts";

test("the doctor runs from Settings, and keeps its report of what fails and why", async ({
  app,
  page,
  world,
}) => {
  world.remove(`${world.bin}/claude`);
  wrap(world, "codex", "echo 'unexpected argument' >&2; exit 2");
  await app.openSettings();
  await app.button("Rules").click();
  await app.button("Run the doctor").click();
  await app.button("General").click();
  await expect(page.getByRole("alert")).toContainText("Doctor: Its report is in Settings");
  await page.reload();
  await app.button("Rules").click();
  const doctor = app.region("Doctor");
  await expect(doctor.getByRole("status")).toContainText("Not every promise holds");
  await expect(doctor).toContainText("Claude was not found");
  await expect(doctor.getByRole("cell", { name: /^Fails/ })).toHaveCount(24);
  await expect(doctor.getByRole("listitem").first()).toContainText("unexpected argument");
});
