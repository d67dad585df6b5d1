/** What a page can do for attention with no service worker and no permission: vibrate, and play a short tone. */

import { createStore } from "zustand";

export const canAlert = createStore(() => false);
let audio: AudioContext | undefined;

/** A page may make sound only once it has been touched. Returns a function that stops waiting for that. */
export function prepareAlerts() {
  const prepare = () => {
    audio ??= new AudioContext();
    canAlert.setState(true);
  };
  addEventListener("click", prepare, { once: true, capture: true });
  return () => removeEventListener("click", prepare, { capture: true });
}

export async function alertHere() {
  if (!audio) return;
  // Safari has no vibration.
  if ("vibrate" in navigator) navigator.vibrate([120, 60, 120]);
  const context = audio;
  await context.resume();
  const tone = new OscillatorNode(context, { frequency: 880 });
  const volume = new GainNode(context, { gain: 0.2 });
  const end = context.currentTime + 0.4;
  volume.gain.exponentialRampToValueAtTime(0.001, end);
  tone.connect(volume).connect(context.destination);
  tone.onended = () => void context.suspend();
  tone.start();
  tone.stop(end);
}
