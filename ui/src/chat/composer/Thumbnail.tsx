import "./thumbnail.css";
import { ImageOff } from "lucide-react";
import { useState } from "react";
import { useCall } from "../../host/useCall";
import { Modal } from "../../kit/Modal";

export function Thumbnail({ session, image }: { session: string | null; image: string }) {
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
