/** Chooses between the screens that stand alone: no host, the first run, and the workspace. */

import "./app.css";
import { Link2Off, Unplug } from "lucide-react";
import { useStore } from "zustand";
import { useCan } from "../host/useCan";
import { Boundary } from "../kit/Boundary";
import { CommandLine } from "../kit/Copy";
import { Empty } from "../kit/Empty";
import { lazyView } from "../kit/lazy";
import { Banners } from "./Banners";
import { useLink, useReins } from "./context";
import { Toasts } from "./Toasts";
import { Workspace } from "./Workspace";

const Onboarding = lazyView(async () => (await import("../onboarding/Onboarding")).Onboarding);
const PairScreen = lazyView(async () => (await import("../devices/PairScreen")).PairScreen);

export function App() {
  const { paired } = useReins().platform;
  const onboarded = useStore(useReins().app, (state) => state?.onboarded);
  // A limited device cannot answer the first run's questions, and need not wait for them.
  const onboards = useCan("finish_onboarding");
  const { status, error } = useLink((link) => link);

  if (status === "refused") {
    return (
      <main className="app">
        {paired ? (
          <PairScreen page={paired} why={error?.message} />
        ) : (
          <Empty icon={Link2Off} title="This link does not open Reins" text={error?.message}>
            <CommandLine command="reins serve" />
          </Empty>
        )}
      </main>
    );
  }
  if (onboarded === undefined) {
    if (status !== "offline") return <Toasts />;
    const cause = error && error.code !== "disconnected" ? error.message : "Start it with this command.";
    return (
      <main className="app">
        <Empty
          icon={Unplug}
          title="The Reins host is not answering"
          text={`${cause} This page keeps trying.`}
        >
          <CommandLine command="reins serve" />
        </Empty>
      </main>
    );
  }
  return (
    <div className="app" data-link={status}>
      <Boundary>{onboarded || !onboards ? <Workspace /> : <Onboarding />}</Boundary>
      <Toasts>
        <Banners />
      </Toasts>
    </div>
  );
}
