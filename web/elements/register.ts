import { Trainer } from "./trainer/trainer.ts";
import "./controls/controls.ts";
import "./curves/curves.ts";
import "./network/network.ts";
import "./boundary/boundary.ts";
import { watchForViews } from "./markup/watch.ts";

// When a page loads two copies, all the tags must come from the one that defined the trainer.
if (customElements.get("netling-trainer") === Trainer) watchForViews(document);
