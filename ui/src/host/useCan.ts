/** What this client may ask of its host. A limited device, or an older host, has fewer commands. */

import { useLink } from "../app/context";
import type { CommandName } from "../platform/types";
import type { Link } from "./connection";

/** The same outside a view: `can(host.link.getState(), "save_draft")`. */
export const can = ({ info }: Link, command: CommandName) => info?.capabilities.includes(command) ?? false;

export const useCan = (command: CommandName) => useLink((link) => can(link, command));
