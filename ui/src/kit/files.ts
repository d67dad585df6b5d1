/** Files that the person pastes or drops. */

/** The host has the real, lower limit. This one only keeps a huge file from being read into the page. */
const LARGEST_READ = 32 << 20;

export function toBase64(file: File) {
  return new Promise<string>((resolve, reject) => {
    if (file.size > LARGEST_READ)
      return reject(new Error(`${file.name} is too large to attach. Mention it with @ instead.`));
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Name a folder with @ instead.`));
    reader.readAsDataURL(file);
  });
}
