/** Turning notifications on and off, for this device. A browser asks its own question at the first click. */

import { Bell } from "lucide-react";
import { useReducer } from "react";
import { useReins } from "../app/context";
import { lazyView } from "../kit/lazy";
import { OnOff } from "../kit/Segmented";
import { Setting } from "../settings/Setting";
import { notifies, NOTIFY } from "./notifications";

const PushSetting = lazyView(async () => (await import("../devices/PushSetting")).PushSetting);
const PushOffer = lazyView(async () => (await import("../devices/PushSetting")).PushOffer);

function useSwitch() {
  const { platform, report } = useReins();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  async function turn(on: boolean) {
    platform.preferences.set(NOTIFY, String(on));
    if (on) await platform.notifier?.ask().catch(report);
    redraw();
  }
  return {
    on: notifies(platform),
    permission: platform.notifier?.permission(),
    turn,
    paired: platform.paired,
  };
}

export function NotificationSetting() {
  const { on, permission, turn, paired } = useSwitch();
  if (paired) return <PushSetting />;
  const text =
    permission === undefined
      ? "This browser cannot show notifications for this page."
      : permission === "denied"
        ? "Your browser blocks them. Allow notifications in its settings for this site, then turn this on."
        : "When an agent needs you or has finished, and you are not looking at it. For this device.";
  return (
    <Setting name="Notifications" text={text}>
      {permission && <OnOff label="Notifications" value={on} onPick={turn} />}
    </Setting>
  );
}

/** Shown until the browser has been asked. */
export function NotificationOffer() {
  const { permission, turn, paired } = useSwitch();
  if (paired) return <PushOffer />;
  return (
    permission === "default" && (
      <button className="button" onClick={() => turn(true)}>
        <Bell />
        Notify me of requests
      </button>
    )
  );
}
