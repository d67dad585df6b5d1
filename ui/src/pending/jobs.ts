/** The kinds of job that wait in the outbox. A job is plain data, since it must outlive the page. */

import type { Params } from "../platform/types";
import type { Kept } from "./kept";
import type { Performer } from "./outbox";

export type Job =
  | { type: "answer"; params: Params<"answer_request"> }
  | {
      /** Text for an agent that is there, or for a new one. */
      type: "tell";
      to: { session: string } | Omit<Params<"create_session">, "prompt">;
      text: string;
      /** The outcome's text. */
      done: string;
      /** The items of a kept list that leave it once the host has the text. */
      clears?: { key: string; ids: (string | number)[] };
    };

export function createPerformer(kept: Kept): Performer {
  return {
    async perform(job, call) {
      switch (job.type) {
        case "answer":
          return void (await call("answer_request", job.params));
        case "tell": {
          const { to, text, done, clears } = job;
          if ("session" in to) await call("tell_agent", { ...to, text });
          else await call("create_session", { ...to, prompt: text });
          if (clears)
            kept.set<{ id: string | number }[]>(clears.key, [], (all) =>
              all.filter(({ id }) => !clears.ids.includes(id)),
            );
          return { text: done };
        }
      }
    },
    giveBack: () => undefined,
  };
}
