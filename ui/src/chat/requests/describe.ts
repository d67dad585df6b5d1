import { CircleHelp, Map as MapIcon } from "lucide-react";
import type { Request } from "../../generated/host";
import { describeAction } from "../items/actions";

/** A request in two lines: what it asks, and what about. */
export function describeRequest(request: Request, short: (path: string) => string) {
  switch (request.type) {
    case "approval":
      return describeAction(request.action, short);
    case "questions": {
      const question = request.questions.length > 1 ? "Some questions for you" : "A question for you";
      return { icon: CircleHelp, question, subject: request.questions[0]?.text ?? "" };
    }
    case "plan_review":
      return { icon: MapIcon, question: "Go ahead with this plan?", subject: "" };
  }
}
