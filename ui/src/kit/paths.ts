/** The host's paths, shortened for reading. */

/** What follows `folder` in `path`, from its separator on, if `path` is that folder or lies in it. */
function after(folder: string | undefined, path: string) {
  if (!folder || !path.startsWith(folder)) return undefined;
  const rest = path.slice(folder.length);
  return /^([/\\]|$)/.test(rest) ? rest : undefined;
}

export function withTilde(path: string, home: string | undefined) {
  const rest = after(home, path);
  return rest === undefined ? path : `~${rest}`;
}

/** Relative inside the project; anything else keeps a root, so that it is seen to be outside. */
export function shortPath(path: string, project: string, home: string | undefined) {
  return after(project, path)?.slice(1) || withTilde(path, home);
}

/** The folder, with its last separator, and the name after it. */
export function splitPath(path: string): [string, string] {
  const cut = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

/** The name of the project at this path, or else of the folder. */
export const projectName = (projects: { path: string; name: string }[], path: string) =>
  projects.find((project) => project.path === path)?.name ?? (splitPath(path)[1] || path);
