/** The table of settings pages, and which of them this device is offered. */

import "./settings.css";
import { Info } from "lucide-react";
import { useState, type ComponentType } from "react";
import { flushSync } from "react-dom";
import { useApp, useReins } from "../app/context";
import { TitleBar } from "../app/TitleBar";
import type { SettingsPage } from "../app/view";
import { DevicesPage } from "../devices/DevicesPage";
import { useCan } from "../host/useCan";
import { HostsPage } from "../hosts/HostsPage";
import { lazyValue } from "../kit/lazy";
import { Limited } from "../kit/Limited";
import { hasKeyboard } from "../kit/textarea";
import { RulesPage } from "../rules/RulesPage";
import { UsagePage } from "../usage/UsagePage";
import { loadLogic } from "../wasm";
import { ActionsPage } from "./ActionsPage";
import { AgentsPage } from "./agents/AgentsPage";
import { ChatPage } from "./ChatPage";
import { SettingsContext, type Target } from "./context";
import { GeneralPage } from "./GeneralPage";
import { KeyboardPage } from "./KeyboardPage";
import { ProjectsPage } from "./ProjectsPage";

const PAGES: Record<SettingsPage, { label: string; Page: ComponentType }> = {
  agents: { label: "Agents", Page: AgentsPage },
  rules: { label: "Rules", Page: RulesPage },
  chat: { label: "Chat", Page: ChatPage },
  projects: { label: "Projects", Page: ProjectsPage },
  actions: { label: "Saved actions", Page: ActionsPage },
  usage: { label: "Usage", Page: UsagePage },
  devices: { label: "Devices", Page: DevicesPage },
  hosts: { label: "Hosts", Page: HostsPage },
  general: { label: "General", Page: GeneralPage },
  keyboard: { label: "Keyboard", Page: KeyboardPage },
};

const useLogic = lazyValue(loadLogic);

export function Settings({ page }: { page: SettingsPage }) {
  const { show, platform } = useReins();
  const logic = useLogic();
  const warnings = useApp((state) => state.settings.warnings);
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  const changes = useCan("change_settings");
  // These pages are this device's own, and the others are the host's.
  const own: Record<string, boolean> = {
    general: true,
    keyboard: hasKeyboard(),
    hosts: !!platform.hosts,
    devices: true,
  };
  const pages = Object.entries(PAGES).filter(([name]) => own[name] ?? changes);
  const current = pages.find(([name]) => name === page)?.[1] ?? (changes ? PAGES.agents : PAGES.general);
  const openRow = (agent: string) => setOpened((rows) => ({ ...rows, [agent]: true }));
  const closeRow = (agent: string) => setOpened((rows) => ({ ...rows, [agent]: false }));

  function pointAt({ page, agent, control }: Target) {
    flushSync(() => {
      show({ type: "settings", page });
      if (agent) openRow(agent);
    });
    const element = document.getElementById(control);
    // After a click, browsers draw no ring around a button that a script focused.
    element?.setAttribute("data-pointed", "");
    element?.addEventListener("blur", () => element.removeAttribute("data-pointed"), { once: true });
    element?.scrollIntoView({ block: "center" });
    element?.focus();
  }

  return (
    <>
      <TitleBar title="Settings" />
      <div className="settings">
        <nav aria-label="Settings">
          {pages.map(([name, entry]) => (
            <button
              key={name}
              className="nav-item"
              aria-current={entry === current}
              onClick={() => show({ type: "settings", page: name as SettingsPage })}
            >
              {entry.label}
            </button>
          ))}
        </nav>
        <div key={page} className="settings-scroll">
          <div className="settings-page">
            <h2>{current.label}</h2>
            {!changes && <Limited />}
            {warnings.map((warning) => (
              <p key={warning} className="callout" role="status">
                <Info />
                {warning}
              </p>
            ))}
            {logic ? (
              <SettingsContext value={{ logic, opened, openRow, closeRow, pointAt }}>
                <current.Page />
              </SettingsContext>
            ) : (
              <p className="loading">Loading…</p>
            )}
          </div>
        </div>
      </div>
    </>
  );
}
