import { useEffect, useState } from "react";
import { useReins } from "../../app/context";

/** The host has the real, lower limit. This one only keeps a huge file from being read into the page. */
const LARGEST_READ = 32 << 20;

function toBase64(file: File) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** The ids of the images for the next message. The host stores each as it is added, and this device remembers them. */
export function useAttachments(session: string) {
  const {
    host,
    platform: { preferences },
    report,
  } = useReins();
  const key = `images.${session}`;
  const [images, setImages] = useState<string[]>(() => preferences.get(key)?.match(/\S+/g) ?? []);
  useEffect(() => {
    if (images.join(" ") !== (preferences.get(key) ?? "")) preferences.set(key, images.join(" "));
  }, [preferences, key, images]);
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

  return { images, setImages, add, uploading: uploading > 0 };
}
