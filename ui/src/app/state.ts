/** The host's state, as its events keep it current. */

import type { AppEvent, AppState } from "../generated/host";

export function applyAppEvent(state: AppState, event: AppEvent): AppState {
  switch (event.type) {
    case "snapshot":
      return event.state;
    case "onboarded":
      return { ...state, onboarded: true };
    case "settings":
      return { ...state, settings: event.settings };
    case "agents":
      return { ...state, agents: event.agents };
    case "projects":
      return { ...state, projects: event.projects };
    case "task": {
      const index = state.tasks.findIndex(({ id }) => id === event.task.id);
      return {
        ...state,
        tasks: index < 0 ? [event.task, ...state.tasks] : state.tasks.with(index, event.task),
      };
    }
    case "task_deleted":
      return { ...state, tasks: state.tasks.filter(({ id }) => id !== event.task) };
    case "session": {
      const index = state.sessions.findIndex(({ id }) => id === event.session.id);
      const sessions =
        index < 0 ? [event.session, ...state.sessions] : state.sessions.with(index, event.session);
      return { ...state, sessions };
    }
    case "session_removed":
      return { ...state, sessions: state.sessions.filter(({ id }) => id !== event.session) };
    default:
      // A newer host may say more than this build knows.
      event satisfies never;
      return state;
  }
}
