import type { Platform, RemoteHost } from "../platform/types";

/** A preference about one folder or session has it in its key, and means nothing on another machine. */
const isAboutOneThing = (key: string) => /\W/.test(key);

/** The platform as the views of a remote host see it. */
export function platformFor(platform: Platform, remote: RemoteHost, layout: Platform["layout"]): Platform {
  const { preferences, notifier } = platform;
  const own = (key: string) => (isAboutOneThing(key) ? `${remote.name} ${key}` : key);
  return {
    ...platform,
    remote,
    layout,
    transport: remote.transport,
    preferences: {
      ...preferences,
      get: (key) => preferences.get(own(key)),
      set: (key, value) => preferences.set(own(key), value),
    },
    notifier: notifier && {
      ...notifier,
      show: (title, ...rest) => notifier.show(`${remote.name} · ${title}`, ...rest),
    },
    // The system's dialog would show this machine's folders.
    pickFolder: undefined,
  };
}
