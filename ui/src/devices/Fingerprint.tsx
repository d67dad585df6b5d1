import type { DeviceEndpoint } from "../generated/host";

/** What to compare with the certificate that a device is shown. */
export function Fingerprint({ entrance: { generated, fingerprint } }: { entrance: DeviceEndpoint }) {
  return (
    <span className="fingerprint muted">
      {generated
        ? "Reins made its own certificate, so the browser warns of it, and installing and push need a trusted one. Check its SHA-256:"
        : "Your own, with the SHA-256"}
      <code>{fingerprint?.replaceAll(":", " ")}</code>
    </span>
  );
}
