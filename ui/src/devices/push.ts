/** This browser's push subscription, and handing it to the host. */

import type { Reins } from "../app/context";

const PUSH = "push";
const REFUSED = "push-refused";

export const hasPush = () => "serviceWorker" in navigator && "PushManager" in window;

export const pushes = ({ platform }: Reins) =>
  hasPush() && platform.preferences.get(PUSH) === "true" && Notification.permission === "granted";

/** Whether push is on, and was getting through when the page was opened. */
export const getsPush = (reins: Reins) => pushes(reins) && reins.platform.preferences.get(REFUSED) !== "true";

/** To be called from a click. */
export async function startPush(reins: Reins) {
  if ((await Notification.requestPermission()) !== "granted") return;
  await subscribe(reins);
  reins.platform.preferences.set(PUSH, "true");
}

export async function stopPush({ host, platform }: Reins) {
  await host.call("set_push_target", { target: null });
  platform.preferences.set(PUSH, "false");
  const registration = await navigator.serviceWorker.getRegistration();
  await registration?.unregister();
}

/** Also on every visit, since a browser may have replaced its subscription. */
export async function subscribe({ host, platform }: Reins) {
  const { push_key, device } = await host.call("get_own_device", {});
  platform.preferences.set(REFUSED, String(!!device.push_problem));
  await navigator.serviceWorker.register("/sw.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const ask = () => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: push_key });
  const subscription = await ask().catch(async (error: Error) => {
    if (error.name !== "InvalidStateError") throw error;
    // It is bound to the key of another profile that was served at this address.
    await (await pushManager.getSubscription())?.unsubscribe();
    return ask();
  });
  const { endpoint = "", keys: { p256dh = "", auth = "" } = {} } = subscription.toJSON();
  await host.call("set_push_target", { target: { endpoint, p256dh, auth } });
}
