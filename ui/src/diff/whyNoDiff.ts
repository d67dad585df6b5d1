import type { FileDiff } from "../generated/host";

export function whyNoDiff(diff: FileDiff) {
  switch (diff.type) {
    case "binary":
      return { title: "Binary file", text: "It has no lines to compare." };
    case "too_large":
      return {
        title: "Too large to show",
        text: `The file or its diff is over ${diff.limit_mb} MB. Open it in your editor.`,
      };
    case "text":
    case "no_lines":
      return {
        title: "No lines changed",
        text: "The file is empty, or only its name or permissions differ.",
      };
    case "repository":
      return { title: "A repository of its own", text: "Git does not look at the files inside it." };
  }
}
