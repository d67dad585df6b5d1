import { useState } from "react";
import { useReins } from "../../app/context";
import { toBase64 } from "../../kit/files";
import { useKept } from "../../pending/hooks";
import { imagesKey } from "./drafts";

const idsIn = (text: string): string[] => text.match(/\S+/g) ?? [];

export type Attachments = ReturnType<typeof useAttachments>;

/**
 * The ids of the images for the next message, of a chat or of one that has yet to start. The host stores each as it
 * is added, and this device remembers them.
 */
export function useAttachments(session: string | null) {
  const { host, report } = useReins();
  const [kept, keep] = useKept<string>(imagesKey(session), "");
  const setImages = (change: (images: string[]) => string[]) => keep((now) => change(idsIn(now)).join(" "));
  const [uploading, setUploading] = useState(0);

  async function sendEach(files: File[], send: (file: File, base64: string) => Promise<void>) {
    setUploading((count) => count + 1);
    for (const file of files)
      await toBase64(file)
        .then((base64) => send(file, base64))
        .catch(report);
    setUploading((count) => count - 1);
  }

  const add = (files: File[]) =>
    sendEach(files, async ({ type }, base64) => {
      const id = await host.call("add_image", { session, image: { media_type: type, base64 } });
      setImages((images) => (images.includes(id) ? images : [...images, id]));
    });

  /** For any other file. `onPath` is told where the host keeps each. */
  const upload = (files: File[], onPath: (path: string) => void) =>
    sendEach(files, async ({ name }, base64) => onPath(await host.call("add_file", { name, base64 })));

  return { session, images: idsIn(kept), setImages, add, upload, uploading: uploading > 0 };
}
