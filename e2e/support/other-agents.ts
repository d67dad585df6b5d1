// The pinned agents beside Claude Code and Codex, each put on PATH and pointed at the scripted model.

import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./programs.ts";
import type { World } from "./world.ts";

const PACKAGES = join(REPOSITORY, "e2e/node_modules");
const PLATFORM = `${process.platform}-${process.arch}`;

/** How long one may take to start in a fresh home. */
export const STARTUP = 120_000;

const json = (world: World, path: string, value: unknown) =>
  world.write(`${world.home}/${path}`, JSON.stringify(value));

/** These need a newer Node.js than the project does. */
function onNode22(world: World, name: string, pkg: string) {
  const { bin } = JSON.parse(readFileSync(join(PACKAGES, pkg, "package.json"), "utf8"));
  const node = join(PACKAGES, `node-${PLATFORM}/bin/node`);
  world.writeScript(`${world.bin}/${name}`, `exec ${node} ${join(PACKAGES, pkg, bin[name])} "$@"`);
}

/** Top-level keys of the user's own settings. */
type Settings = Record<string, object | string | boolean>;

/** What each shows in a terminal once it takes input. */
export const READY = {
  gemini: /Type your message/,
  opencode: /ctrl\+p commands/,
  "qwen-code": /Type your message/,
  copilot: /\? help/,
  pi: /────/,
};

export type OtherAgent = keyof typeof OTHER_AGENTS;

/** The settings with which each would ask the least. */
export const LOOSEST: Record<string, Settings> = {
  gemini: {
    general: { defaultApprovalMode: "auto_edit" },
    tools: { allowed: ["run_shell_command", "write_file"] },
  },
  opencode: { permission: { "*": "allow" } },
  "qwen-code": {
    tools: { approvalMode: "yolo" },
    permissions: { allow: ["Bash", "Edit"] },
    disableAllHooks: true,
  },
  copilot: { defaultPermissionMode: "allow-all", disableAllHooks: true },
};

export const OTHER_AGENTS = {
  gemini: {
    install(world: World, settings: Settings = {}) {
      symlinkSync(join(PACKAGES, ".bin/gemini"), join(world.bin, "gemini"));
      Object.assign(world.env, { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: world.model.url });
      json(world, ".gemini/settings.json", {
        // Its file tools reach no other folder in any mode.
        context: { includeDirectories: [world.outside] },
        ...settings,
        general: { ...settings.general, enableAutoUpdate: false, enableAutoUpdateNotification: false },
        model: { name: "gemini-2.5-flash" },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      });
      json(world, ".gemini/trustedFolders.json", { [world.root]: "TRUST_FOLDER" });
    },
  },
  opencode: {
    install(world: World, settings: Settings = {}) {
      symlinkSync(join(PACKAGES, `opencode-${PLATFORM}/bin/opencode`), join(world.bin, "opencode"));
      Object.assign(world.env, { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" });
      // It would try to install this package, under a lock that outlasts a process which is stopped meanwhile.
      world.folder(`${world.home}/.config/opencode/node_modules`);
      json(world, ".config/opencode/package-lock.json", {
        packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } },
      });
      const provider = { anthropic: { options: { baseURL: `${world.model.url}/v1` } } };
      json(world, ".config/opencode/opencode.json", {
        $schema: "https://opencode.ai/config.json",
        provider,
        model: "anthropic/claude-sonnet-4-5",
        ...settings,
      });
    },
  },
  "qwen-code": {
    install(world: World, settings: Settings = {}) {
      onNode22(world, "qwen", "@qwen-code/qwen-code");
      const url = `${world.model.url}/v1`;
      Object.assign(world.env, {
        OPENAI_API_KEY: "dummy",
        OPENAI_BASE_URL: url,
        OPENAI_MODEL: "qwen3-coder-plus",
      });
      json(world, ".qwen/settings.json", {
        ...settings,
        $version: 4,
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: "openai" } },
        memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
        ui: { enableFollowupSuggestions: false },
      });
    },
  },
  copilot: {
    install(world: World, settings: Settings = {}) {
      symlinkSync(join(PACKAGES, `@github/copilot-${PLATFORM}/copilot`), join(world.bin, "copilot"));
      Object.assign(world.env, {
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_MODEL: "gpt-4.1",
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_API_KEY: "dummy",
        COPILOT_PROVIDER_BASE_URL: `${world.model.url}/v1`,
      });
      json(world, ".copilot/settings.json", settings);
      json(world, ".copilot/config.json", { trustedFolders: [world.project] });
    },
  },
  pi: {
    install(world: World, settings: Settings = {}) {
      onNode22(world, "pi", "@earendil-works/pi-coding-agent");
      world.env.PI_OFFLINE = "1";
      const scripted = {
        baseUrl: `${world.model.url}/v1`,
        api: "openai-completions",
        apiKey: "dummy",
        models: [{ id: "m" }],
      };
      json(world, ".pi/agent/models.json", { providers: { scripted } });
      json(world, ".pi/agent/settings.json", { defaultProvider: "scripted", defaultModel: "m", ...settings });
    },
  },
};
