/** The one place that knows which platform this is. */

import { isTauri } from "@tauri-apps/api/core";
import { browserPlatform } from "./browser";
import { desktopPlatform } from "./desktop";
import type { Platform } from "./types";

export async function openPlatform(): Promise<Platform> {
  return isTauri() ? desktopPlatform() : browserPlatform();
}
