import "./styles/index.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { ReinsContext } from "./app/context";
import { keepFocus } from "./app/focus";
import { followTheme } from "./app/theme";
import { HostsContext } from "./hosts/context";
import { createHosts } from "./hosts/store";
import { guardClicks } from "./kit/clickGuard";
import { followHistory } from "./app/history";
import { followKeyboard } from "./phone/viewport";
import { openPlatform } from "./platform";
import { addFonts } from "./styles/fonts";

async function start(root: HTMLElement) {
  addFonts();
  const hosts = createHosts(await openPlatform());
  const reins = hosts.getState().own;
  // History entries do not name a host, so a window that can show several hosts does not use them.
  if (!reins.platform.hosts) followHistory(reins);
  followKeyboard();
  keepFocus(root);
  guardClicks();
  followTheme(reins.localSettings);
  const retry = () => hosts.getState().all.forEach(({ host }) => host.retryNow());
  addEventListener("focus", retry);
  addEventListener("online", retry);
  addEventListener("pagehide", ({ persisted }) => {
    if (!persisted) hosts.getState().all.forEach(({ work }) => work.leave());
  });
  // A file dropped beside the composer would otherwise replace the page.
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }
  createRoot(root).render(
    <HostsContext value={hosts}>
      <ReinsContext value={reins}>
        <App />
      </ReinsContext>
    </HostsContext>,
  );
}

const root = document.getElementById("root");
if (root) void start(root);
