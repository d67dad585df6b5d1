/** Writes a Brotli copy of each built file to `packed`, which the host embeds. The desktop app packs `dist` itself. */

import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import type { Plugin } from "vite";

const compress = promisify(brotliCompress);

export const pack = (): Plugin => ({
  name: "pack",
  async writeBundle({ dir = "dist" }) {
    const packed = join(dir, "../packed");
    await rm(packed, { recursive: true, force: true });
    const entries = await readdir(dir, { recursive: true, withFileTypes: true });
    const files = entries
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name));
    await Promise.all(
      files.map(async (file) => {
        const target = join(packed, relative(dir, file));
        await mkdir(dirname(target), { recursive: true });
        await writeFile(target, await compress(await readFile(file)));
      }),
    );
  },
});
