import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { toHostError } from "../host/errors";
import { Empty } from "./Empty";

/** Keeps a view that fails to load or draw from taking the rest of the window with it. */
export class Boundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { cause?: string }> {
  state: { cause?: string } = {};

  static getDerivedStateFromError(thrown: unknown) {
    return { cause: toHostError(thrown).message };
  }

  render() {
    if (this.state.cause === undefined) return this.props.children;
    return (
      this.props.fallback ?? (
        <Empty
          icon={CircleAlert}
          title="This view could not be shown"
          text={`Your sessions are not affected. ${this.state.cause}`}
        >
          <button className="button" onClick={() => location.reload()}>
            Reload
          </button>
        </Empty>
      )
    );
  }
}
