import { UserRound } from "lucide-react";
import { DEFAULT_ACCOUNT } from "../generated/host";
import { Picker, type PickerProps } from "../kit/Menu";
import { useAgent } from "./useAgent";

type Props = Omit<PickerProps<string>, "label" | "value" | "options"> & {
  agent: string;
  /** Absent for the agent's usual folder. */
  account: string | undefined;
  label?: string;
};

/** Shows nothing for an agent that has only its usual folder. */
export function AccountPicker({ agent, account, label = "Account", ...rest }: Props) {
  const named = useAgent(agent)?.accounts ?? [];
  if (named.length === 0 && account === undefined) return null;
  const options = [
    { value: DEFAULT_ACCOUNT, label: "Default account", icon: UserRound },
    ...named.map(({ name, sign_in }) => ({
      value: name,
      label: name,
      icon: UserRound,
      description: sign_in === "signed_out" ? "Not signed in." : undefined,
    })),
  ];
  return (
    <Picker {...rest} label={label} value={account ?? DEFAULT_ACCOUNT} options={options}>
      <UserRound />
      <span className="truncate">{account ?? "Default"}</span>
    </Picker>
  );
}
