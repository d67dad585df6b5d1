import { expect, run } from "../support/index.ts";
import { audit } from "./audit.ts";
import { bottomOf, test } from "./support.ts";

test("the extra keys reach the program, as its cursor mode wants them", async ({ phone, page, world }) => {
  const terminal = await world.terminal();
  await phone.open();
  await phone.openSession("Shell");
  const press = async (...keys: string[]) => {
    for (const key of keys) await phone.button(key).tap();
  };
  /** Has the shell save the next bytes that are typed. */
  async function record(file: string, bytes: number, before = "") {
    await terminal.type(
      `${before}stty raw -echo; echo ${file}-$((1+1)); head -c ${bytes} > ${file}; stty sane; echo ${file}-$((1+2))\r`,
    );
    await expect(phone.screen).toContainText(`${file}-2`);
    return async () => {
      await expect(phone.screen).toContainText(`${file}-3`);
      return world.read(file);
    };
  }

  const plain = "\x1b\t\x1b[Z\x1b[A\x1b[B\x1b[D\x1b[C\x03\n\r\x12r\x1b[1;5Dpasted";
  const first = await record("plain", plain.length);
  await press(
    "Esc",
    "Tab",
    "Shift-Tab",
    "Up",
    "Down",
    "Left",
    "Right",
    "Ctrl-C",
    "New line",
    "Enter",
    "Ctrl",
  );
  await expect(phone.button("Ctrl")).toHaveAttribute("aria-pressed", "true");
  // A touch keyboard gives text, and no key.
  await page.keyboard.insertText("r");
  await page.keyboard.insertText("r");
  await page.evaluate(() => navigator.clipboard.writeText("pasted"));
  await press("Ctrl", "Left", "Paste");
  expect(await first()).toBe(plain);

  const second = await record("application", 6, String.raw`printf '\033[?1h'; `);
  await press("Up", "Left");
  expect(await second()).toBe("\x1bOA\x1bOD");
  await expect(page.locator(".xterm textarea")).toBeFocused();
  const keyboard = await phone.raiseKeyboard();
  expect(await bottomOf(phone.button("Down"))).toBeLessThanOrEqual(keyboard);
});

test("a terminal's text can be selected and copied", async ({ phone, page, world }) => {
  const terminal = await world.terminal();
  await phone.open();
  await phone.openSession("Shell");
  const long = "heron-".repeat(20);
  await terminal.type(`clear; echo ${long}$((6 * 7)); echo egret-$((1 + 1))\r`);
  await expect(phone.screen).toContainText("egret-2");
  await phone.button("Select text").tap();
  await audit(page, "terminal-select");
  await phone.button("Copy", phone.drawer).tap();
  await expect.poll(() => phone.clipboard()).toContain(`${long}42\negret-2`);

  await phone.button("Select text").tap();
  await phone.drawer.locator("pre").evaluate(({ firstChild: text }) => {
    const at = text!.textContent!.indexOf("egret-2");
    getSelection()!.setBaseAndExtent(text!, at, text!, at + 5);
  });
  await phone.button("Copy", phone.drawer).tap();
  await expect.poll(() => phone.clipboard()).toBe("egret");
});

test("a finger scrolls back, and in a full-screen program", async ({ phone, page, world }) => {
  const terminal = await world.terminal();
  await phone.open();
  await phone.openSession("Shell");
  await terminal.type("seq -f row-%g. 500\r");
  await expect(phone.screen).toContainText("row-500.");
  await phone.swipe(page.locator(".terminal-screen"), 200);
  await expect(phone.screen).not.toContainText("row-500.");
  await expect(phone.screen).toContainText("row-");

  await phone.button("Enter").tap();
  await terminal.type(
    String.raw`printf '\033[?1049h'; stty raw; echo full-$((1+1)); head -c 3 > scrolled` + "\r",
  );
  await expect(phone.screen).toContainText("full-2");
  await phone.swipe(page.locator(".terminal-screen"), -60);
  await expect.poll(() => world.read("scrolled")).toBe("\x1b[B");
});

test("a phone gives a terminal's size back, and the desk takes it back by typing", async ({
  phone,
  desk,
  page,
  world,
}) => {
  const terminal = await world.terminal();
  const columns = () => expect.poll(() => terminal.xterm.cols);
  await desk.open();
  await desk.row("Shell").click();
  await columns().toBeGreaterThan(100);
  const wide = terminal.xterm.cols;

  await phone.open();
  await phone.openSession("Shell");
  await columns().toBeLessThan(60);
  await terminal.type("echo narrow-$((1+1))\r");
  await expect(phone.screen).toContainText("narrow-2");
  await page.reload();
  await expect(phone.screen).toContainText("narrow-2");
  await columns().toBeLessThan(60);
  await phone.back();
  await columns().toBe(wide);

  await phone.row("Shell").tap();
  await columns().toBeLessThan(60);
  await terminal.type("echo again-$((1+1))\r");
  await expect(desk.screen).toContainText("again-2");
  await desk.page.keyboard.press("a");
  await columns().toBe(wide);
});

test("an agent in a terminal is approved in the drawer", async ({ phone, page, world }) => {
  world.writeSettings('[permission]\nask = ["Bash(touch *)"]\n');
  await world.model.script(run("touch made"));
  await world.terminal({ agent: "claude", mode: "bypass", prompt: "Go" });
  await phone.open();
  await page.locator(".inbox-session").tap();
  await page.getByRole("button", { name: /^Run this command\?/ }).tap();
  await phone.button("Allow once", phone.drawer).tap();
  await expect.poll(() => world.exists("made")).toBe(true);
});
