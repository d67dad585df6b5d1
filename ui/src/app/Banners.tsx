/** Trouble that concerns the whole window. */

import { FileX2, RefreshCw, Unplug } from "lucide-react";
import { VERSION } from "../generated/host";
import { useHosts } from "../hosts/context";
import { HostBanners } from "../hosts/HostState";
import { Banner } from "../kit/Banner";
import { useElapsed } from "../kit/useElapsed";
import { ReinsContext, useApp, useLink, useReins } from "./context";

/** A disconnection shorter than this shows no banner. */
const UNNOTICED_MS = 700;

export function Banners() {
  const offline = useLink((link) => link.status === "offline");
  const version = useLink(({ status, info }) => (status === "online" ? info?.version : undefined));
  const broken = useApp((state) => state.settings.broken);
  const active = useHosts(({ active }) => active);
  return (
    <>
      {offline && <Offline />}
      {version && version !== VERSION && <OtherVersion version={version} />}
      {broken && (
        <Banner key={broken} icon={FileX2} role="alert">
          <strong>The settings file is broken.</strong> {broken}
        </Banner>
      )}
      {active.platform.remote && (
        <ReinsContext key={active.name} value={active}>
          <HostBanners remote={active.platform.remote} />
        </ReinsContext>
      )}
    </>
  );
}

function Offline() {
  const { host } = useReins();
  const cause = useLink(({ error }) => (error?.code === "disconnected" ? undefined : error?.message));
  if (!useElapsed(UNNOTICED_MS)) return null;
  const retry = (
    <button className="button small" onClick={() => host.retryNow()}>
      Try now
    </button>
  );
  return (
    <Banner icon={Unplug} role="status" action={retry}>
      <strong>Offline.</strong> {cause ?? "Reconnecting to the host; what you see may be out of date."}
    </Banner>
  );
}

/** A page comes from its host, so it can only be behind. A window may be the newer of the two. */
function OtherVersion({ version }: { version: string }) {
  const served = !useReins().platform.hosts;
  const reload = (
    <button className="button small" onClick={() => location.reload()}>
      Reload
    </button>
  );
  return (
    <Banner icon={RefreshCw} role="status" action={served && reload}>
      <strong>The host is Reins {version}</strong>, and this is {VERSION}.{" "}
      {served ? (
        "Reload to get its page."
      ) : (
        <>
          Once its agents are done, run <code>reins stop</code> and open Reins again.
        </>
      )}
    </Banner>
  );
}
