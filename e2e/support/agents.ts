// The pinned agent CLIs, and the files that point them at the scripted model and past their first-run screens.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { stringify } from "smol-toml";
import { REPOSITORY } from "./programs.ts";

export const AGENTS = ["claude", "codex"] as const;
export type AgentId = (typeof AGENTS)[number];

const KEY = "sk-dummy-key-for-the-scripted-model";

/** The native program, which the npm packages keep in a package for each platform. */
export function pinned(agent: AgentId) {
  const packages = join(REPOSITORY, "e2e/node_modules");
  const platform = `${process.platform}-${process.arch}`;
  if (agent === "claude") return join(packages, `@anthropic-ai/claude-code-${platform}/claude`);
  const vendor = join(packages, `@openai/codex-${platform}/vendor`);
  return join(vendor, readdirSync(vendor)[0], "bin/codex");
}

type Table = Record<string, unknown>;

export class Agents {
  /** What each shows in a terminal once it takes input. */
  readonly ready = { claude: /(mode|edits|permissions) on/, codex: /for shortcuts/ };
  #extra: Record<AgentId, Table> = { claude: {}, codex: {} };
  #trusted: string[];
  #written = new Map<string, string | null>();

  constructor(
    private home: string,
    private project: string,
    private modelUrl: string,
  ) {
    this.#trusted = [project];
    this.#seed();
  }

  /** Without ANTHROPIC_API_KEY, Claude Code is signed out. */
  environment() {
    return {
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_BASE_URL: this.modelUrl,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    };
  }

  /** Sets top-level keys in the user's ~/.claude/settings.json or ~/.codex/config.toml. `undefined` removes one. */
  configure(agent: AgentId, settings: Table) {
    Object.assign(this.#extra[agent], settings);
    this.#seed();
  }

  /** Sets all the folders that both agents trust. At first that is the project; with none, terminals ask. */
  trustOnly(...folders: string[]) {
    this.#trusted = folders;
    this.#seed();
  }

  /** Copies the agent's settings, as they are now, to the folder of a named account, and gives its path. */
  addAccount(agent: AgentId, name: string) {
    const folder = join(this.home, "accounts", `${agent}-${name}`);
    const files = agent === "claude" ? [".claude.json", ".claude/settings.json"] : [".codex/config.toml"];
    for (const file of files) cpSync(join(this.home, file), join(folder, basename(file)));
    return folder;
  }

  /** Takes the settings files as they are now to be the test's own doing. */
  remember() {
    this.#written = this.#read();
  }

  /** Fails if a settings file was written, made or removed by anything but `configure` or `world.write`. */
  expectSettingsUnchanged() {
    expect(Object.fromEntries(this.#read())).toEqual(Object.fromEntries(this.#written));
  }

  /** Notes a write by the test, if it was to a settings file. */
  wrote(path: string, text: string) {
    if (this.#written.has(path)) this.#written.set(path, text);
  }

  #read() {
    const names = [
      ".claude/settings.json",
      ".claude/settings.local.json",
      ".codex/config.toml",
      ".codex/hooks.json",
      ".codex/rules/default.rules",
      ".gemini/settings.json",
      ".config/opencode/opencode.json",
      ".qwen/settings.json",
      ".copilot/settings.json",
    ];
    const paths = [this.home, this.project].flatMap((folder) => names.map((name) => join(folder, name)));
    return new Map(paths.map((path) => [path, existsSync(path) ? readFileSync(path, "utf8") : null]));
  }

  #seed() {
    const projects = (trust: Table) => Object.fromEntries(this.#trusted.map((folder) => [folder, trust]));
    const files = {
      ".claude.json": JSON.stringify({
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
        projects: projects({ hasTrustDialogAccepted: true }),
      }),
      ".claude/settings.json": JSON.stringify({
        skipDangerousModePermissionPrompt: true,
        ...this.#extra.claude,
      }),
      ".codex/config.toml": stringify({
        model_provider: "scripted",
        model_providers: {
          scripted: {
            name: "Scripted",
            base_url: `${this.modelUrl}/v1`,
            request_max_retries: 0,
            stream_max_retries: 0,
          },
        },
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        features: { apps: false, plugins: false, shell_snapshot: false },
        tui: { animations: false, show_tooltips: false, screen_reader_detection_done: true },
        projects: projects({ trust_level: "trusted" }),
        ...this.#extra.codex,
      }),
    };
    for (const [name, text] of Object.entries(files)) {
      const path = join(this.home, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    this.remember();
  }
}
