import { GitFork, History } from "lucide-react";
import type { Message } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { ActionMenu } from "../../kit/Menu";
import { Thumbnail } from "../composer/Thumbnail";
import { useChat } from "../store";

export function UserMessage({ position, message }: { position: number; message: Message }) {
  const { store, session } = useChat();
  const rewinds = useCan("rewind_session");
  const open = (type: "rewind" | "fork") => () =>
    store.setState({ dialog: { type, before: { type: "item", position } } });
  return (
    <div className="user-row reveals">
      {rewinds && (
        <span className="revealed">
          <ActionMenu
            label="Rewind or fork"
            icon={History}
            actions={[
              { label: "Rewind to before this…", icon: History, run: open("rewind") },
              { label: "Fork from before this…", icon: GitFork, run: open("fork") },
            ]}
          />
        </span>
      )}
      <div className="user-message">
        {message.images.length > 0 && (
          <div className="thumbnails">
            {message.images.map((image, index) => (
              <Thumbnail key={index} session={session} image={image} />
            ))}
          </div>
        )}
        {message.text && <p dir="auto">{message.text}</p>}
      </div>
    </div>
  );
}
