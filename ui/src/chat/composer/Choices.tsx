/** What the next turn runs with: its mode, model and effort, beside what the chat has used so far. */

import { memo } from "react";
import { AccountPicker } from "../../agents/AccountPicker";
import { useReins } from "../../app/context";
import type { Session } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { SessionMode } from "../../modes/SessionMode";
import { useChatView } from "../store";
import { ModelPickers } from "./ModelPickers";
import { UsageMeter } from "./UsageMeter";

export const Choices = memo(function Choices({ session }: { session: Session }) {
  const { run } = useReins();
  const state = useChatView((view) => view.transcript.state);
  return (
    <div className="choices">
      {session.mode && <SessionMode session={session} mode={session.mode} variant="pill" />}
      {state && (
        <ModelPickers
          {...state}
          choose={(choice) => run("set_chat_model", { session: session.id, choice })}
        />
      )}
      <AccountPicker
        className="account"
        agent={session.agent}
        account={session.account}
        fixed={!useCan("set_chat_account")}
        note="On another account, the agent goes on from this chat's transcript."
        onPick={(account) => run("set_chat_account", { session: session.id, account })}
      />
      {state?.usage && <UsageMeter usage={state.usage} limits={state.limits} />}
    </div>
  );
});
