import { useState } from "react";
import type { Image } from "../generated/host";

/** An image file on a chequered ground, with its size in pixels. */
export function Picture({ image, name }: { image: Image; name: string }) {
  const [size, setSize] = useState("");
  return (
    <figure className="picture">
      <img
        src={`data:${image.media_type};base64,${image.base64}`}
        alt={name}
        onLoad={({ currentTarget: it }) => setSize(`${it.naturalWidth} × ${it.naturalHeight}`)}
        onError={() => setSize("The image is damaged")}
      />
      <figcaption className="muted">
        {name} · {size}
      </figcaption>
    </figure>
  );
}
