import { ModePicker } from "../modes/ModePicker";
import { controlId, useChange, useSettings } from "./context";
import { Setting } from "./Setting";

export function ChatPage() {
  const { chat_mode } = useSettings();
  const change = useChange();
  return (
    <div className="card">
      <Setting
        name="Permissions for new chats"
        text="Comes before an agent's own setting and Arguments. Chats that already exist keep their mode."
      >
        <ModePicker
          id={controlId("chat")}
          label="Permissions for new chats"
          className="outlined"
          align="end"
          value={chat_mode}
          onPick={(mode) => change({ type: "chat_mode", mode })}
          inherit={{
            label: "Same as Agent Permissions",
            description: "A chat gets the mode that its agent would get in a terminal.",
            onPick: () => change({ type: "chat_mode", mode: null }),
          }}
        />
      </Setting>
    </div>
  );
}
