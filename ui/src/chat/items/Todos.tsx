import { Circle, CircleArrowRight, CircleCheck, ListTodo, type LucideIcon } from "lucide-react";
import type { Todo, TodoStatus } from "../../generated/host";

const MARKS: Record<TodoStatus, { icon: LucideIcon; label: string }> = {
  pending: { icon: Circle, label: "To do" },
  active: { icon: CircleArrowRight, label: "In progress" },
  done: { icon: CircleCheck, label: "Done" },
};

export function Todos({ todos }: { todos: Todo[] }) {
  return (
    <section className="card panel" aria-label="To-do list">
      <h2>
        <ListTodo /> To-do
        <span className="muted">
          {todos.filter(({ status }) => status === "done").length} of {todos.length} done
        </span>
      </h2>
      <ul className="todos">
        {todos.map(({ text, status }, index) => {
          const { icon: Icon, label } = MARKS[status];
          return (
            <li key={index} data-status={status}>
              <Icon aria-hidden={false} role="img" aria-label={label} />
              {text}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
