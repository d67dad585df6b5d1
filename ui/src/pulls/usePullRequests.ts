/** Tells the host when somebody is looking, so that it reads pull requests, and announces checks that have ended. */

import { useEffect } from "react";
import { useReins, type Reins } from "../app/context";
import { alertHere } from "../devices/alert";
import { getsPush } from "../devices/push";
import type { Task } from "../generated/host";
import { can } from "../host/useCan";
import { notifies, NOTIFY } from "../inbox/notifications";

/** This only spares the link. The host decides how often GitHub is asked. */
const REPEAT_MS = 30_000;
/** Time for a window that has the focus to claim the news first, and so keep the others quiet. */
const HEAD_START_MS = 500;

function announce(reins: Reins, { id, name, pull_request: pull }: Task) {
  const { host, platform, work, show } = reins;
  if (!pull?.checks) return;
  const text = `${pull.checks.summary} on #${pull.number}.`;
  const open = async () => void show({ type: "space", id });
  const claim = () => host.call("claim_checks", { task: id }).catch(() => false);
  const tone = pull.checks.failed > 0 ? "conflict" : undefined;
  work.finish({ key: `checks ${id}`, about: name }, { text, tone, next: { label: "Show", run: open } });

  async function notify() {
    if (notifies(platform) && (await claim())) platform.notifier?.show(name, text, open);
  }
  if (platform.paired) {
    if (!getsPush(reins) && platform.preferences.get(NOTIFY) !== "false") alertHere().catch(console.warn);
  } else if (document.hasFocus()) void claim();
  else setTimeout(() => notify().catch(console.warn), HEAD_START_MS);
}

export function usePullRequests() {
  const reins = useReins();
  useEffect(() => {
    const { host, app, work } = reins;
    let said = -Infinity;
    function look() {
      const link = host.link.getState();
      const hasTasks = app.getState()?.tasks.some(({ state }) => state !== "removed");
      if (!hasTasks || document.hidden || link.status !== "online" || !can(link, "refresh_pull_requests"))
        return;
      said = Date.now();
      // A failure shows in each pull request.
      host.call("refresh_pull_requests", {}).catch(() => undefined);
    }
    const stop = new AbortController();
    const options = { signal: stop.signal, capture: true, passive: true };
    for (const type of ["focus", "visibilitychange", "keydown", "pointerdown"])
      addEventListener(type, () => Date.now() - said > REPEAT_MS && look(), options);
    look();

    const stops = [
      host.link.subscribe(({ status }, before) => status !== before.status && look()),
      app.subscribe((now, before) => {
        if (!now || now.tasks === before?.tasks) return;
        if (now.tasks.length !== before?.tasks.length) look();
        for (const task of now.tasks.filter(({ pull_request }) => pull_request)) {
          const earlier = before?.tasks.find(({ id }) => id === task.id);
          const finished = task.pull_request?.checks?.finished;
          if (!finished || task.pull_request?.state === "merged") work.dismiss(`checks ${task.id}`);
          else if (earlier && finished !== earlier.pull_request?.checks?.finished) announce(reins, task);
        }
      }),
    ];
    return () => [() => stop.abort(), ...stops].forEach((stop) => stop());
  }, [reins]);
}
