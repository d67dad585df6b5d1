import "./styles/index.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { createReins, ReinsContext } from "./app/context";
import { followTheme } from "./app/theme";
import { followHistory } from "./phone/history";
import { followKeyboard } from "./phone/viewport";
import { openPlatform } from "./platform";
import { shareTerminalColours } from "./terminal/colours";

async function start(root: HTMLElement) {
  const reins = createReins(await openPlatform());
  void reins.host.connect();
  followHistory(reins.view);
  followKeyboard();
  followTheme(reins.tastes);
  shareTerminalColours(reins);
  addEventListener("focus", () => reins.host.retryNow());
  addEventListener("online", () => reins.host.retryNow());
  // A file dropped beside the composer would otherwise replace the page.
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }
  createRoot(root).render(
    <ReinsContext value={reins}>
      <App />
    </ReinsContext>,
  );
}

const root = document.getElementById("root");
if (root) void start(root);
