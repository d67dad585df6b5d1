import { TitleBar } from "../app/TitleBar";
import type { SettingsPage } from "../app/view";

export function Settings({ page }: { page: SettingsPage }) {
  return <TitleBar title="Settings" detail={page} />;
}
