import { GitFork, History, ImageOff } from "lucide-react";
import { useState } from "react";
import type { Message } from "../../generated/host";
import { useCall } from "../../host/useCall";
import { useCan } from "../../host/useCan";
import { ActionMenu } from "../../kit/Menu";
import { Modal } from "../../kit/Modal";
import { useChat } from "../store";

export function UserMessage({ position, message }: { position: number; message: Message }) {
  const { store } = useChat();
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
            <Thumbnail key={index} image={image} />
          ))}
        </div>
      )}
      {message.text && <p dir="auto">{message.text}</p>}
    </div></div>
  );
}

export function Thumbnail({ image }: { image: string }) {
  const { session } = useChat();
  const { value, error } = useCall("read_image", { session, image });
  const [enlarged, setEnlarged] = useState(false);
  const picture = value && (
    <img src={`data:${value.media_type};base64,${value.base64}`} alt="Attached image" />
  );
  return (
    <>
      <button
        type="button"
        className="thumbnail"
        title={error?.message}
        disabled={!value}
        onClick={() => setEnlarged(true)}
      >
        {picture ?? (error && <ImageOff />)}
      </button>
      {enlarged && (
        <Modal title="Attached image" onClose={() => setEnlarged(false)}>
          <div className="enlarged">{picture}</div>
        </Modal>
      )}
    </>
  );
}
