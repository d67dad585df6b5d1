import { useState } from "react";
import { useReins } from "../../app/context";
import { useKept } from "../../pending/hooks";
import { imagesKey } from "./drafts";

/** The host has the real, lower limit. This one only keeps a huge file from being read into the page. */
const LARGEST_READ = 32 << 20;

const idsIn = (text: string): string[] => text.match(/\S+/g) ?? [];

function toBase64(file: File) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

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

  async function add(files: File[]) {
    setUploading((count) => count + 1);
    for (const file of files) {
      try {
        if (file.size > LARGEST_READ)
          throw new Error(`${file.name} is too large to attach. Mention it with @ instead.`);
        const id = await host.call("add_image", {
          session,
          image: { media_type: file.type, base64: await toBase64(file) },
        });
        setImages((images) => (images.includes(id) ? images : [...images, id]));
      } catch (thrown) {
        report(thrown);
      }
    }
    setUploading((count) => count - 1);
  }

  return { session, images: idsIn(kept), setImages, add, uploading: uploading > 0 };
}
