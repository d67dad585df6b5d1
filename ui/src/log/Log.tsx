import { TitleBar } from "../app/TitleBar";

export function Log() {
  return <TitleBar title="Decisions" />;
}
