/** Notifications on a paired device: push where it can work, the reason where it cannot, and alerts while open. */

import { Bell } from "lucide-react";
import { useReducer, useState } from "react";
import { useStore } from "zustand";
import { useReins } from "../app/context";
import { useCall } from "../host/useCall";
import { NOTIFY } from "../inbox/notifications";
import { OnOff } from "../kit/Segmented";
import { Setting } from "../settings/Setting";
import { canAlert } from "./alert";
import { hasPush, pushes, startPush, stopPush } from "./push";

function usePush() {
  const reins = useReins();
  const [revision, changed] = useReducer((count: number) => count + 1, 0);
  const own = useCall("get_own_device", {}, revision).value;
  const obstacle = own?.generated
    ? "Installing and push need a certificate that this device trusts, and Reins made its own. This page can alert you while it is open."
    : !hasPush()
      ? "This browser has no push here. On an iPhone or iPad, add Reins to the Home Screen and pair it there."
      : Notification.permission === "denied"
        ? "Your browser blocks notifications. Allow them in its settings for this site."
        : undefined;
  const problem = own?.device.push_problem;
  // A subscription that was refused is replaced with a new one.
  const start = problem ? () => stopPush(reins).then(() => startPush(reins)) : startPush;
  const turn = (on: boolean) => (on ? start : stopPush)(reins).catch(reins.report).finally(changed);
  const refusal = problem && `The last push did not arrive. ${problem}`;
  return own && { on: own.device.push && pushes(reins), obstacle, refusal, turn };
}

export function PushSetting() {
  const { preferences } = useReins().platform;
  const push = usePush();
  const [alerts, setAlerts] = useState(preferences.get(NOTIFY) !== "false");
  function turnAlerts(on: boolean) {
    preferences.set(NOTIFY, String(on));
    setAlerts(on);
  }
  return (
    <>
      <Setting
        name="Push notifications"
        text={push?.obstacle ?? push?.refusal ?? "When an agent needs you and you are not at the computer."}
      >
        {push && !push.obstacle && <OnOff label="Push notifications" value={push.on} onPick={push.turn} />}
      </Setting>
      {!push?.on && (
        <Setting name="Alerts while open" text="A tone, and a vibration where the browser has one.">
          <OnOff label="Alerts while open" value={alerts} onPick={turnAlerts} />
        </Setting>
      )}
    </>
  );
}

export function PushOffer() {
  const push = usePush();
  const alerts = useStore(canAlert);
  if (!push || push.on) return null;
  if (push.obstacle) {
    return (
      <>
        <p className="muted">{push.obstacle}</p>
        {/* Any tap lets a page make sound, so this needs no handler. */}
        {!alerts && (
          <button className="button">
            <Bell />
            Alert me while this page is open
          </button>
        )}
      </>
    );
  }
  return (
    <button className="button" onClick={() => push.turn(true)}>
      <Bell />
      Notify me of requests
    </button>
  );
}
