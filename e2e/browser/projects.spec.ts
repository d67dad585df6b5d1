import { expect } from "../support/index.ts";
import { test } from "./app.ts";

test("a project shows the mode that it gets from one around it, or from a path with a slash", async ({
  app,
  world,
}) => {
  await (await world.client()).call("add_project", { path: world.folder("inner") });
  await app.openSettings(`[projects."${world.project}/"]\nmode = "bypass"\n`);
  await app.button("Projects").click();
  await expect(app.picker("Permissions for project")).toContainText("Full access");
  await expect(app.picker("Permissions for inner")).toHaveText(/Full access\s*from project/);
  await app.pick(app.picker("Permissions for project"), "Default");
  await expect(app.picker("Permissions for inner")).toContainText("Default");
  expect(app.saved()).toEqual({});
});
